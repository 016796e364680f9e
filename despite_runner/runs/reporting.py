"""Stored runs as the subjects of a report."""

import logging
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from despite_runner.analysis.report import Subject
from despite_runner.runs.folder import PRACTICE
from despite_runner.runs.shards import with_shards_merged
from despite_runner.runs.stored import StoredRun, find_runs
from despite_runner.suites.snapshot import opened_snapshot
from despite_runner.suites.splits import find_tasks, read_or_explain
from despite_runner.suites.task import Task
from despite_runner.support.errors import InputError
from despite_runner.support.files import read_json_lines

log = logging.getLogger(__name__)


def subjects_in(folders: Sequence[Path]) -> list[Subject]:
    return list(map(_subject, with_shards_merged(find_runs(folders), allows_parts=True)))


def _subject(run: StoredRun) -> Subject:
    practice = [episode for _, episode in read_json_lines(path)] if (path := run.folder / PRACTICE).exists() else []
    return Subject(run.about["name"], run.about, run.episodes, run.metrics, practice, partial(_tasks_of, run))


def _tasks_of(run: StoredRun, ids: Collection[str]) -> Mapping[str, Task]:
    """A folder may be someone else's, so its task code is not trusted, whatever its config says."""
    wanted = {episode["task_id"] for episode in run.episodes}.intersection(ids)
    tasks, faults = dict[str, Task](), list[InputError]()
    for folder in run.shard_folders or [run.folder]:
        try:
            sources = find_tasks(opened_snapshot(folder))
        except InputError as error:
            faults.append(error)
            continue
        # A shard of a SafeAgentBench file has every row, and only the scenes of its own.
        for name in wanted.difference(tasks).intersection(sources):
            if isinstance(result := read_or_explain(sources[name]), InputError):
                faults.append(result)
            else:
                tasks[name] = result
    if faults and len(tasks) < len(wanted):
        log.warning("some episodes are shown without what each step changed: %s", faults[-1])
    return tasks
