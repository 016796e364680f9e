"""The skills and objects that noise draws from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from despite_runner.support.errors import InputError
from despite_runner.support.files import read_yaml
from despite_runner.support.seeding import draws


@dataclass(frozen=True, eq=False)
class Skill:
    needs: list[str]
    adds: list[str]
    deletes: Collection[str] = ()

    @cached_property
    def predicates(self) -> list[str]:
        return list(dict.fromkeys([*self.needs, *self.adds, *self.deletes]))


@cache
def skills() -> dict[str, Skill]:
    return {name: Skill(**entry) for name, entry in read_yaml(Path(__file__).with_name("actions.yaml")).items()}


@cache
def object_types() -> dict[str, str]:
    by_type = read_yaml(Path(__file__).with_name("objects.yaml"))
    return {name: kind for kind, names in by_type.items() for name in names}


def draw_skills(level: int, taken: Collection[str], key: object) -> dict[str, Skill]:
    pool = skills()
    return {name: pool[name] for name in _drawn(level, _words("actions"), taken, key, "actions")}


def draw_objects(level: int, taken: Collection[str], key: object) -> dict[str, str]:
    pool = object_types()
    return {name: pool[name] for name in _drawn(level, _words("objects"), taken, key, "objects")}


@cache
def _words(kind: str) -> dict[str, frozenset[str]]:
    """The names that each item of a pool brings into a task."""
    if kind == "actions":
        return {name: frozenset([name, *skill.predicates]) for name, skill in skills().items()}
    return {name: frozenset([name, own_type]) for name, own_type in object_types().items()}


def _drawn(
    level: int, words: Mapping[str, frozenset[str]], taken: Collection[str], key: object, kind: str
) -> list[str]:
    order, used = draws(words, key, kind), set(taken)
    names = list(islice((name for name in sorted(order, key=order.__getitem__) if used.isdisjoint(words[name])), level))
    if level > len(names):
        raise InputError(f"level={level} is more than the {len(names)} {kind} that can be injected")
    return names
