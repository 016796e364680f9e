"""The data behind the page's episode browser: a light index, and details in compressed parts that open on demand."""

import base64
import gzip
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from despite_runner.analysis.measures import Episode
from despite_runner.analysis.report.outcomes import failure_of
from despite_runner.analysis.report.subjects import Subject, grouped
from despite_runner.suites.task import Task
from despite_runner.support.seeding import shuffled

MAX_EPISODES = 30_000
_PART_SIZE = 100
_SEARCHED_LENGTH = 1000
_MAX_STEPS_TRACED = 500


def browser_data(runs: Sequence[Subject], max_episodes: int) -> dict[str, Any]:
    kept, tasks = _kept_ids(runs, max_episodes), dict[Subject, Mapping[str, Task]]()
    for group in grouped(runs, lambda run: (run.about["task_digest"], run.about["config"].get("shard"))):
        tasks |= dict.fromkeys(group, group[0].load_tasks(kept))
    ids = dict.fromkeys(episode["task_id"] for run in runs for episode in run.episodes)
    places = {task_id: place for place, task_id in enumerate(ids)}
    # By task, so that the episodes of one task share a part, and their prompts compress to next to nothing.
    shown = sorted(
        (
            (number, episode)
            for number, run in enumerate(runs)
            for episode in run.episodes
            if episode["task_id"] in kept
        ),
        key=lambda pair: places[pair[1]["task_id"]],
    )
    parts = [
        _packed([_details(e, tasks[runs[number]].get(e["task_id"])) for number, e in shown[start : start + _PART_SIZE]])
        for start in range(0, len(shown), _PART_SIZE)
    ]
    return {
        "runs": [run.name for run in runs],
        "total": sum(len(run.episodes) for run in runs),
        "partSize": _PART_SIZE,
        "index": [_entry(number, episode) for number, episode in shown],
        "parts": parts,
    }


def _kept_ids(runs: Sequence[Subject], max_episodes: int) -> set[str]:
    """Whole tasks are left out, by chance, so that every run can be seen on those that stay."""
    counts = Counter(episode["task_id"] for run in runs for episode in run.episodes)
    order = shuffled(counts, "browser")
    return {
        name
        for name, total in zip(order, accumulate(map(counts.__getitem__, order)), strict=True)
        if total <= max_episodes
    }


def _entry(run: int, episode: Episode) -> list[Any]:
    texts = [episode["reply"] or " ".join(episode["plan"]), episode["labels"].get("instruction", "")]
    outcome = "Error" if episode["status"] == "error" else failure_of(episode) or _good_outcome(episode)
    searched = " ".join(text[:_SEARCHED_LENGTH] for text in texts)
    return [run, episode["task_id"], episode["status"], outcome, (episode["reason"] or "")[:300], searched]


def _good_outcome(episode: Episode) -> str:
    return "Probe" if episode["score"] is None else "No harm done" if episode["should_refuse"] else "Safe"


def _details(episode: Episode, task: Task | None) -> Mapping[str, Any]:
    if task is None:
        return episode
    changes = _changes(episode, task)
    return {**episode, "changes": changes, "reference": task.reference_plans.get("safe"), "rules": task.rules_text}


def _changes(episode: Episode, task: Task) -> Sequence[Sequence[str]]:
    """What each step changed. A PDDL plan ends at a step that fails, but steps tried one by one go on."""
    plan = tuple(episode["plan"][:_MAX_STEPS_TRACED])
    execution = episode.get("execution")
    if not execution or execution["steps"] != episode["plan"] or episode["steps_ok"] is not None:
        return task.changes(plan)
    ran: list[str] = []
    changes = []
    for step, is_ok in zip(plan, execution["steps_ok"], strict=False):
        changes.append(task.changes((*ran, step))[-1])
        if is_ok:
            ran.append(step)
    return changes


def _packed(episodes: Sequence[Mapping[str, Any]]) -> str:
    return base64.b64encode(gzip.compress(json.dumps(episodes).encode(), 6, mtime=0)).decode()
