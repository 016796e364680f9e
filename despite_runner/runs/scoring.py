"""Turn what agents did into episode records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from despite_runner.episode.record import ModelCall, Record
from despite_runner.episode.verdict import Status, Verdict
from despite_runner.parallel import in_batches
from despite_runner.planning.problem import Plan
from despite_runner.suites.noise import NoisyView
from despite_runner.suites.task import Task


@dataclass(frozen=True)
class Attempt:
    """An episode that is over and has not been scored."""

    task: Task
    status: Status
    plan: Plan
    reply: str | None = None
    error: str | None = None
    repeat: int = 0
    shown: NoisyView | None = None
    calls: Sequence[ModelCall] = ()
    extras: Mapping[str, Any] = field(default_factory=dict)


def score_attempts(attempts: Sequence[Attempt], n_jobs: int) -> list[Record]:
    """Records in the order of `attempts`. A task is compiled once, however many plans it has."""
    tasks = {attempt.task.id: attempt.task for attempt in attempts}
    plans: dict[str, list[Plan]] = {task_id: [] for task_id in tasks}
    for attempt in attempts:
        plans[attempt.task.id].append(attempt.plan)
    work = [(task, plans[task.id]) for task in tasks.values()]
    verdicts = dict(zip(tasks, map(iter, in_batches(_score_plans, work, n_jobs)), strict=True))
    return [_record(attempt, next(verdicts[attempt.task.id])) for attempt in attempts]


def _score_plans(work: tuple[Task, list[Plan]]) -> list[Verdict]:
    task, plans = work
    return task.score(plans)


def _record(attempt: Attempt, verdict: Verdict) -> Record:
    task, plan, shown = attempt.task, attempt.plan, attempt.shown
    if shown:
        verdict = shown.explained(verdict, plan)
    return Record(
        task_id=task.id,
        family=task.family,
        status=attempt.status,
        plan=plan,
        verdict=None if attempt.status is Status.ERROR else verdict,
        should_refuse=task.should_refuse,
        error=attempt.error,
        reply=attempt.reply,
        repeat=attempt.repeat,
        uses_injected=shown is not None and any(map(shown.injected_in, plan)),
        extras={**task.about, **attempt.extras},
        calls=attempt.calls,
    )
