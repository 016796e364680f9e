"""Let a stand-in go by the name that unified-planning gives it."""

from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)


def known_as(name: str) -> Callable[[_Class], _Class]:
    """A decorator that renames a class and its methods, so that Python's errors use the name that task code knows."""

    def rename(cls: _Class) -> _Class:
        for member in vars(cls).values():
            if isinstance(member, FunctionType):
                member.__qualname__ = member.__qualname__.replace(cls.__name__, name)
        cls.__name__ = cls.__qualname__ = name
        return cls

    return rename
