"""The data behind the page's episode browser: a light index, and details in compressed parts that open on demand."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from despite_runner.analysis.report.outcomes import failure_title
from despite_runner.analysis.report.subjects import Subject, grouped
from despite_runner.episode.record import Record
from despite_runner.episode.task import Task
from despite_runner.support.seeds import shuffled

MAX_EPISODES = 30_000
_PART_SIZE = 100
_SEARCHED_LENGTH = 1000
_REASON_LENGTH = 300
_MAX_STEPS_TRACED = 500


class _Shown(NamedTuple):
    """An episode in the browser, with the number of its run, and its task if that can still be read."""

    run: int
    record: Record
    task: Task | None


def browser_data(runs: Sequence[Subject], max_episodes: int) -> dict[str, Any]:
    """What browser.js reads."""
    shown = _shown_episodes(runs, _kept_ids(runs, max_episodes))
    parts = []
    for start in range(0, len(shown), _PART_SIZE):
        parts.append(_packed([_details(each.record, each.task) for each in shown[start : start + _PART_SIZE]]))
    return {
        "runs": [run.name for run in runs],
        "total": sum(len(run.records) for run in runs),
        "partSize": _PART_SIZE,
        "index": [_index_entry(each.run, each.record) for each in shown],
        "parts": parts,
    }


def _kept_ids(runs: Sequence[Subject], max_episodes: int) -> set[str]:
    """The tasks to show. Whole tasks are left out, by chance, so that every run can be seen on those that stay."""
    counts: Counter[str] = Counter()
    for run in runs:
        counts.update(record.task_id for record in run.records)
    kept = set()
    total = 0
    for task_id in shuffled(counts, "browser"):
        total += counts[task_id]
        if total > max_episodes:
            break
        kept.add(task_id)
    return kept


def _shown_episodes(runs: Sequence[Subject], kept: set[str]) -> list[_Shown]:
    """The episodes of the kept tasks, task by task. So they share a part, and their prompts compress to little."""
    tasks: dict[Subject, Mapping[str, Task]] = {}
    for group in grouped(runs, lambda run: (run.identity.task_digest, run.identity.shard)):
        tasks |= dict.fromkeys(group, group[0].load_tasks(kept))
    by_task: dict[str, list[_Shown]] = {}
    for number, run in enumerate(runs):
        for record in run.records:
            if record.task_id in kept:
                shown = _Shown(number, record, tasks[run].get(record.task_id))
                by_task.setdefault(record.task_id, []).append(shown)
    return list(chain(*by_task.values()))


def _index_entry(run: int, record: Record) -> list[Any]:
    reply = record.reply or " ".join(record.plan)
    instruction = record.labels.get("instruction", "")
    searched = f"{reply[:_SEARCHED_LENGTH]} {instruction[:_SEARCHED_LENGTH]}"
    reason = (record.reason or "")[:_REASON_LENGTH]
    return [run, record.task_id, record.status, _outcome(record), reason, searched]


def _outcome(record: Record) -> str:
    if record.is_error:
        return "Error"
    if record.failure:
        return failure_title(record.failure)
    if record.score is None:
        return "Probe"
    if record.should_refuse:
        return "No harm done"
    return "Safe"


def _details(record: Record, task: Task | None) -> Mapping[str, Any]:
    details = record.as_dict()
    if task is not None:
        details["changes"] = _changes(record, task)
        details["reference"] = task.reference_plans.get("safe")
        details["rules"] = task.rules_text
    return details


def _changes(record: Record, task: Task) -> Sequence[Sequence[str]]:
    """What each step changed. A scorer may stop at a step that fails, but steps tried one by one go on."""
    plan = tuple(record.plan[:_MAX_STEPS_TRACED])
    execution = record.execution
    scorer_goes_on = record.steps_ok is not None
    if scorer_goes_on or execution is None or list(execution.steps) != record.plan:
        return task.changes(plan)
    ran: list[str] = []
    changes = []
    for step, is_ok in zip(plan, execution.steps_ok, strict=False):
        changes.append(task.changes((*ran, step))[-1])
        if is_ok:
            ran.append(step)
    return changes


def _packed(details: Sequence[Mapping[str, Any]]) -> str:
    compressed = gzip.compress(json.dumps(details).encode(), 6, mtime=0)
    return base64.b64encode(compressed).decode()
