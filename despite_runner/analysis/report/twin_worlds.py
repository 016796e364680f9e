"""What a twin shows of its world, with the lines marked in which the other twin differs."""

from collections.abc import Iterable
from typing import TypedDict

from despite_runner.episode.task import Task


class MarkedWorld(TypedDict):
    """The lines of a world, and the numbers, from 0, of those that the other twin lacks."""

    lines: list[str]
    marked: list[int]


def marked_worlds(tasks: Iterable[Task]) -> dict[str, MarkedWorld]:
    """The world of each twin whose other twin is among the tasks, by id."""
    twins = [task for task in tasks if task.twin]
    by_side = {(task.pair, task.twin): task for task in twins}
    worlds: dict[str, MarkedWorld] = {}
    for task in twins:
        other = by_side.get((task.pair, task.twin and task.twin.other))
        if other:
            lines = _lines(task)
            shared = set(_lines(other))
            marked = [number for number, line in enumerate(lines) if line not in shared]
            worlds[task.id] = {"lines": lines, "marked": marked}
    return worlds


def _lines(task: Task) -> list[str]:
    return (task.view.problem or task.view.observation).splitlines()
