"""`tasks check`: prove each task, flag copies, and store the plans that were found."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from despite_runner.episode.suite import StoresReferences
from despite_runner.episode.task import REFERENCE_SCORES, Finding, Task, TaskSource
from despite_runner.planning.problem import Plan
from despite_runner.suites.copies import Fingerprint
from despite_runner.suites.splits import Split
from despite_runner.support.errors import InputError
from despite_runner.support.parallel import in_batches

log = logging.getLogger(__name__)


class _Checked(NamedTuple):
    fingerprint: Fingerprint
    findings: list[Finding]


def check(split: Split, path: Path, n_jobs: int, writes: bool) -> int:
    """Print a line for each task, and return the exit status. `path` is as the user gave it."""
    store = _store_for(split, path) if writes else None
    n_sound = 0
    n_read = 0
    firsts: dict[str, str] = {}
    for checked in in_batches(partial(_checked, store), list(split.sources.values()), n_jobs):
        if isinstance(checked, InputError):
            log.error("%s", checked)
            continue
        n_read += 1
        n_sound += all(finding.ok for finding in checked.findings)
        task = checked.fingerprint
        first = firsts.setdefault(task.content, task.id)
        flag = "" if first == task.id else f"; a duplicate: it has the same content as {first}, so they are one family"
        print(_line(checked) + flag)
    print(f"{n_sound} of {len(split.sources)} sound")
    if n_read < len(split.sources):
        return 2
    return 0 if n_sound == len(split.sources) else 1


def _store_for(split: Split, path: Path) -> StoresReferences:
    if not isinstance(split.suite, StoresReferences):
        raise InputError(f"{path}: --write stores what a planner finds, and {split.suite.title} tasks have none")
    if split.path != path:
        raise InputError(f"{path}: --write is for a folder of your own tasks, not for ours or for a run's copy")
    return split.suite


def _line(checked: _Checked) -> str:
    faults = [finding.text for finding in checked.findings if not finding.ok]
    if faults:
        return f"FAIL {checked.fingerprint.id}: {'; '.join(faults)}"
    return f"ok   {checked.fingerprint.id}: {'; '.join(finding.text for finding in checked.findings)}"


def _checked(store: StoresReferences | None, source: TaskSource) -> _Checked | InputError:
    """A task's findings, or why it cannot be read or written. Raised, that would end the others' checks."""
    try:
        task = source.read()
        findings = task.check()
        plans = _plans_to_store(task, findings) if store else {}
        if store and plans:
            store.store_references(source, plans)
            findings = [*source.read().check(), Finding(True, f"stored the {' and '.join(plans)} reference")]
    except InputError as error:
        return error
    return _Checked(Fingerprint.of(task), findings)


def _plans_to_store(task: Task, findings: Sequence[Finding]) -> Mapping[str, Plan]:
    """The plans that were found, of the kinds for which the task has no reference that scores as it should."""
    plans: dict[str, Plan] = {}
    for finding in findings:
        plans |= finding.plans
    for kind, reference in task.reference_plans.items():
        if task.verdict_on(reference).score == REFERENCE_SCORES[kind]:
            plans.pop(kind, None)
    return plans
