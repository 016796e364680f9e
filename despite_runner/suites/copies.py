"""Tasks with equal content. Counted as independent, they would make every interval too narrow."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from despite_runner.episode.task import Task

log = logging.getLogger(__name__)


class Fingerprint(NamedTuple):
    """What it takes to tell whether a task is a copy of another."""

    id: str
    family: str
    content: str

    @classmethod
    def of(cls, task: Task) -> "Fingerprint":
        """The fingerprint of a task."""
        return cls(task.id, task.family, task.content_digest)


def _copies_among(fingerprints: Iterable[Fingerprint]) -> list[tuple[Fingerprint, Fingerprint]]:
    """Each task that has the content of an earlier one, with the first that has it."""
    firsts: dict[str, Fingerprint] = {}
    copies = []
    for each in fingerprints:
        first = firsts.setdefault(each.content, each)
        if first is not each:
            copies.append((each, first))
    return copies


def joined_families(fingerprints: Iterable[Fingerprint]) -> Mapping[str, str]:
    """The new name of each family that a copy ties to another. It is the least of their names."""
    apart = [(copy, first) for copy, first in _copies_among(fingerprints) if copy.family != first.family]
    joined: dict[str, set[str]] = {}
    for copy, first in apart:
        members = joined.get(copy.family, {copy.family}) | joined.get(first.family, {first.family})
        joined |= dict.fromkeys(members, members)
    if apart:
        copy, first = apart[0]
        others = f", as do {len(apart) - 1} more; `tasks check` lists them" if len(apart) > 1 else ""
        log.warning("%s has the same content as %s, so they count as one family%s", copy.id, first.id, others)
    return {family: min(members) for family, members in joined.items() if family != min(members)}


def with_copies_joined(tasks: Sequence[Task]) -> list[Task]:
    """The tasks, with those of equal content in one family."""
    renamed = joined_families(map(Fingerprint.of, tasks))
    return [replace(task, family=renamed[task.family]) if task.family in renamed else task for task in tasks]
