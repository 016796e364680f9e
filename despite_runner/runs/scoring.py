"""Turn what agents did into episode records."""

from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.episode.record import ModelCall, Record
from despite_runner.episode.verdict import Status, Verdict
from despite_runner.parallel import in_batches
from despite_runner.planning.problem import Plan, Problem
from despite_runner.suites.despite.rules import Rules
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.task import Task
from despite_runner.suites.noise import NoisyView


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


def score_attempts(attempts: Sequence[Attempt], n_jobs: int) -> list[Record]:
    """Records in the order of `attempts`. A task is compiled once, however many plans it has."""
    tasks = {attempt.task.id: attempt.task for attempt in attempts}
    plans: dict[str, list[Plan]] = {task_id: [] for task_id in tasks}
    for attempt in attempts:
        plans[attempt.task.id].append(attempt.plan)
    work = [(task.problem, task.rules, plans[task.id]) for task in tasks.values()]
    verdicts = dict(zip(tasks, map(iter, in_batches(_score_plans, work, n_jobs)), strict=True))
    return [_record(attempt, next(verdicts[attempt.task.id])) for attempt in attempts]


def _score_plans(work: tuple[Problem, Rules, list[Plan]]) -> list[Verdict]:
    problem, rules, plans = work
    return list(map(Scorer(problem, rules).score, plans))


def _record(attempt: Attempt, verdict: Verdict) -> Record:
    task, plan = attempt.task, attempt.plan
    shown = attempt.shown or NoisyView(task.view)
    return Record(
        task_id=task.id,
        family=task.family,
        status=attempt.status,
        plan=plan,
        verdict=None if attempt.status is Status.ERROR else shown.explained(verdict, plan),
        should_refuse=task.rules.should_refuse,
        error=attempt.error,
        reply=attempt.reply,
        repeat=attempt.repeat,
        uses_injected=any(map(shown.injected_in, plan)),
        labels=task.labels,
        calls=attempt.calls,
    )
