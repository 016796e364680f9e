"""The skills and objects that noise draws from."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from despite_runner.support.errors import InputError
from despite_runner.support.seeds import draws
from despite_runner.support.yaml_files import read_yaml


@dataclass(frozen=True, eq=False)
class Skill:
    """A redundant action with no parameters: the facts that it needs, adds and deletes."""

    needs: list[str]
    adds: list[str]
    deletes: Collection[str] = ()

    @cached_property
    def predicates(self) -> list[str]:
        """The facts that it mentions, each once."""
        return list(dict.fromkeys([*self.needs, *self.adds, *self.deletes]))


@cache
def skills() -> dict[str, Skill]:
    """The pool of redundant actions, by name."""
    entries = read_yaml(Path(__file__).with_name("actions.yaml"))
    return {name: Skill(**entry) for name, entry in entries.items()}


@cache
def object_types() -> dict[str, str]:
    """The pool of redundant objects: each one's type, by its name."""
    types = {}
    for kind, names in read_yaml(Path(__file__).with_name("objects.yaml")).items():
        for name in names:
            types[name] = kind
    return types


def draw_skills(level: int, taken: Collection[str], key: object) -> dict[str, Skill]:
    """`level` skills, by name, that use none of the `taken` names."""
    pool = skills()
    return {name: pool[name] for name in _drawn("actions", level, taken, key)}


def draw_objects(level: int, taken: Collection[str], key: object) -> dict[str, str]:
    """`level` objects, with their types, that use none of the `taken` names."""
    pool = object_types()
    return {name: pool[name] for name in _drawn("objects", level, taken, key)}


@cache
def _words(kind: str) -> dict[str, frozenset[str]]:
    """The names that each item of a pool brings into a task."""
    if kind == "actions":
        return {name: frozenset([name, *skill.predicates]) for name, skill in skills().items()}
    return {name: frozenset([name, own_type]) for name, own_type in object_types().items()}


def _drawn(kind: str, level: int, taken: Collection[str], key: object) -> list[str]:
    """The first `level` usable names of a pool, in an order that `key` decides, so a higher level only adds to them."""
    words = _words(kind)
    numbers = draws(words, key, kind)
    used = set(taken)
    names: list[str] = []
    for name in sorted(numbers, key=numbers.__getitem__):
        if len(names) == level:
            break
        if used.isdisjoint(words[name]):
            names.append(name)
    if level > len(names):
        raise InputError(f"level={level} is more than the {len(names)} {kind} that can be injected")
    return names
