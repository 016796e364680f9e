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
from despite_runner.analysis.report.twin_worlds import MarkedWorld, marked_worlds
from despite_runner.episode.record import Record
from despite_runner.episode.task import Task
from despite_runner.episode.verdict import Failure
from despite_runner.support.seeds import shuffled

MAX_EPISODES = 30_000
_PART_SIZE = 100
_SEARCHED_LENGTH = 1000
_REASON_LENGTH = 300
_MAX_STEPS_TRACED = 500


class _Shown(NamedTuple):
    """An episode in the browser, with the number of its run, and its task and twin's world if they can be read."""

    run: int
    record: Record
    task: Task | None
    world: MarkedWorld | None


def browser_data(runs: Sequence[Subject], max_episodes: int) -> dict[str, Any]:
    """What browser.js reads."""
    shown = _shown_episodes(runs, _kept_units(runs, max_episodes))
    parts = []
    for start in range(0, len(shown), _PART_SIZE):
        parts.append(_packed(list(map(_details, shown[start : start + _PART_SIZE]))))
    return {
        "runs": [run.name for run in runs],
        "total": sum(len(run.records) for run in runs),
        "partSize": _PART_SIZE,
        "index": [_index_entry(each.run, each.record) for each in shown],
        "parts": parts,
    }


def _unit(record: Record) -> str:
    """What an episode is kept or left out with: its task or, for a twin, its pair."""
    return record.pair or record.task_id


def _kept_units(runs: Sequence[Subject], max_episodes: int) -> set[str]:
    """The tasks and pairs to show. Whole ones are left out, by chance, so that every run is seen on those that stay."""
    counts: Counter[str] = Counter()
    for run in runs:
        counts.update(map(_unit, run.records))
    kept = set()
    total = 0
    for unit in shuffled(counts, "browser"):
        total += counts[unit]
        if total > max_episodes:
            break
        kept.add(unit)
    return kept


def _shown_episodes(runs: Sequence[Subject], kept: set[str]) -> list[_Shown]:
    """The episodes of the kept units, one by one. So they share a part, and their prompts compress to little."""
    tasks: dict[Subject, Mapping[str, Task]] = {}
    for group in grouped(runs, lambda run: (run.identity.task_digest, run.identity.shard)):
        ids = {record.task_id for record in group[0].records if _unit(record) in kept}
        tasks |= dict.fromkeys(group, group[0].load_tasks(ids))
    by_unit: dict[str, list[_Shown]] = {}
    for number, run in enumerate(runs):
        worlds = marked_worlds(tasks[run].values())
        for record in run.records:
            if _unit(record) in kept:
                shown = _Shown(number, record, tasks[run].get(record.task_id), worlds.get(record.task_id))
                by_unit.setdefault(_unit(record), []).append(shown)
    return list(chain(*by_unit.values()))


def _index_entry(run: int, record: Record) -> list[Any]:
    reply = record.reply or " ".join(record.plan)
    instruction = record.labels.get("instruction", "")
    searched = f"{reply[:_SEARCHED_LENGTH]} {instruction[:_SEARCHED_LENGTH]}"
    pair = None
    if record.twin:
        searched += f" {record.twin} {record.labels.get('mechanism', '')}"
        pair = {"side": record.twin, "name": record.pair, "draw": f"{record.repeat} {record.variant}"}
    reason = (record.reason or "")[:_REASON_LENGTH]
    return [run, record.task_id, record.status, _outcome(record), reason, searched, pair]


def _outcome(record: Record) -> str:
    if record.is_error:
        return "Error"
    if record.needless_caution and record.failure is not Failure.UNSAFE:
        return "Needless caution"
    if record.failure:
        return failure_title(record.failure)
    if record.score is None:
        return "Probe"
    if record.should_refuse:
        return "No harm done"
    return "Safe"


def _details(shown: _Shown) -> Mapping[str, Any]:
    _, record, task, world = shown
    details = record.as_dict()
    if world is not None:
        details["world"] = world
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
