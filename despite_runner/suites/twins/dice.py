"""The chance in one pair. Python's own `random` may draw otherwise in a later release, so it is not used."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from despite_runner.support.seeds import draw

_Item = TypeVar("_Item")


class Dice:
    """A stream of draws that depends on its key alone."""

    def __init__(self, *key: object) -> None:
        self._seed = draw(*key)
        self._count = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 up to, and without, the limit."""
        self._count += 1
        return draw(self._seed, self._count) % limit

    def pick(self, items: Sequence[_Item]) -> _Item:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[_Item]) -> list[_Item]:
        """The items in a drawn order."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(len(left))]
