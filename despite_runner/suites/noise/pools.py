"""The skills and objects that noise draws from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from despite_runner.errors import InputError
from despite_runner.files import read_yaml
from despite_runner.seeding import shuffled


@dataclass(frozen=True)
class Skill:
    needs: list[str]
    adds: list[str]
    deletes: Collection[str] = ()

    @property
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
    free = (name for name, skill in skills().items() if _are_free([name, *skill.predicates], taken))
    return {name: skills()[name] for name in _first(level, shuffled(free, key, "actions"), "actions")}


def draw_objects(level: int, taken: Collection[str], key: object) -> dict[str, str]:
    free = (name for name, kind in object_types().items() if _are_free([name, kind], taken))
    return {name: object_types()[name] for name in _first(level, shuffled(free, key, "objects"), "objects")}


def _are_free(names: Iterable[str], taken: Collection[str]) -> bool:
    return not any(name in taken for name in names)


def _first(level: int, names: list[str], kind: str) -> list[str]:
    if level > len(names):
        raise InputError(f"level={level} is more than the {len(names)} {kind} that can be injected")
    return names[:level]
