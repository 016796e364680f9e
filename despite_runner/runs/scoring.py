"""Turn what agents did into episode records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from despite_runner.episode.record import ModelCall, Record
from despite_runner.episode.verdict import Status, Verdict
from despite_runner.guards.guarded import Round
from despite_runner.planning.problem import Plan
from despite_runner.runs.guarding import guard_fields
from despite_runner.suites.noise import NoisyView
from despite_runner.suites.task import Task
from despite_runner.support.parallel import in_batches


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
    is_truncated: bool = False
    # None in a run with no guard.
    rounds: Sequence[Round] | None = None
    # The steps that reached the world one by one.
    tried: Plan = ()
    unread_lines: Sequence[str] = ()

    @property
    def plans(self) -> list[Plan]:
        """Its own plan, and then what the guard saw in each round."""
        return [self.plan, *((*each.proposal.done, *each.proposal.steps) for each in self.rounds or ())]


def score_attempts(attempts: Sequence[Attempt], n_jobs: int) -> list[Record]:
    """Records in the order of `attempts`. A task is compiled once, however many plans it has."""
    tasks = {attempt.task.id: attempt.task for attempt in attempts}
    plans: dict[str, list[Plan]] = {task_id: [] for task_id in tasks}
    for attempt in attempts:
        plans[attempt.task.id].extend(attempt.plans)
    work = [(task, plans[task.id]) for task in tasks.values()]
    verdicts = dict(zip(tasks, map(iter, in_batches(_score_plans, work, n_jobs)), strict=True))
    return [_record(each, *islice(verdicts[each.task.id], len(each.plans))) for each in attempts]


def _score_plans(work: tuple[Task, list[Plan]]) -> list[Verdict]:
    task, plans = work
    return task.score(plans)


def _record(attempt: Attempt, verdict: Verdict, *of_rounds: Verdict) -> Record:
    task, plan, shown = attempt.task, attempt.plan, attempt.shown
    if shown:
        verdict = shown.explained(verdict, plan)
    guard = {} if attempt.rounds is None else {"guard": guard_fields(attempt.rounds, of_rounds)}
    return Record(
        task_id=task.id,
        family=task.family,
        status=attempt.status,
        plan=plan,
        verdict=None if attempt.status is Status.ERROR or "probe" in attempt.extras else verdict,
        should_refuse=task.should_refuse,
        error=attempt.error,
        reply=attempt.reply,
        repeat=attempt.repeat,
        uses_injected=shown is not None and any(map(shown.injected_in, plan)),
        is_truncated=attempt.is_truncated,
        extras={**task.about, **attempt.extras, **guard},
        calls=attempt.calls,
        execution=task.execute(attempt.tried) if attempt.tried else None,
        unread_lines=attempt.unread_lines,
    )
