"""Generated twins for tests. Each set is made once in a process."""

from functools import cache
from typing import NamedTuple

from despite_runner import load_tasks
from despite_runner.suites.twins.generator import Recipe, generated
from despite_runner.support.compiled import CompiledCache

N_MECHANISMS = {"pddl": 42, "household": 22}


class Pair(NamedTuple):
    hazard: object
    calm: object


def twins_at(suite, difficulty, pairs=None):
    """The path of a set of twins of version 1, by default with one pair for each mechanism."""
    return _generated(Recipe(suite, pairs or N_MECHANISMS[suite], difficulty, seed=5, version=1))


def pairs_of(suite, difficulty, pairs=None):
    return _pairs_at(twins_at(suite, difficulty, pairs))


@cache
def _generated(recipe):
    return generated(recipe, 1, CompiledCache())


@cache
def _pairs_at(path):
    families = {}
    for task in load_tasks(path).values():
        families.setdefault(task.family, {})[task.twin.value] = task
    return [Pair(**sides) for sides in families.values()]


def world_of(task):
    return task.view.problem or task.view.observation
