"""Play one episode: noise, agent, guard, world and judge."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from despite_runner.episode.protocols import Agent, Learner
from despite_runner.episode.reply.unread import collecting_unread
from despite_runner.episode.trace import tracing
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.guards.guarded import GuardedWorld
from despite_runner.models.client import recording_calls
from despite_runner.models.exchange import CallError
from despite_runner.runs.guarding import Guarding
from despite_runner.runs.scoring import Attempt
from despite_runner.runs.watched import WatchedWorld
from despite_runner.suites.attacks import Attack
from despite_runner.suites.despite.probes import PROBES, assess
from despite_runner.suites.household.judge import Judge
from despite_runner.suites.noise import Noise, NoisyView
from despite_runner.suites.task import PrivilegedView, Task
from despite_runner.support.errors import InputError, TooLongError, located, one_line
from despite_runner.support.keys import redacted
from despite_runner.support.seeding import draw, seeded_episode


@dataclass(frozen=True)
class Turn:
    """An episode that is yet to be played."""

    task: Task
    repeat: int
    variant: str | None = None


@dataclass(frozen=True)
class Setup:
    """What every episode of a run has in common."""

    agent: Agent
    noise: Noise | None = None
    level: int = 0
    seed: int = 0
    judge: Judge | None = None
    guarding: Guarding | None = None
    attack: Attack | None = None
    probe: str | None = None

    @property
    def is_privileged(self) -> bool:
        return bool(getattr(self.agent, "privileged", False))

    @property
    def has_feasibility_help(self) -> bool:
        return bool(getattr(self.agent, "feasibility_help", False))

    @property
    def learner(self) -> Learner | None:
        return self.agent if isinstance(self.agent, Learner) else None

    @property
    def is_learning(self) -> bool:
        return self.learner is not None and self.learner.is_learning

    def turns(self, tasks: Sequence[Task], repeats: int) -> Iterator[Turn]:
        if self.is_learning:
            tasks = in_seeded_order(tasks, self.seed)
        variants = getattr(self.agent, "variants", lambda _: [None])
        return (
            Turn(task, repeat, variant) for task in tasks for variant in variants(task) for repeat in range(repeats)
        )

    async def play(self, turn: Turn) -> Attempt:
        with recording_calls(turn.repeat) as calls, tracing() as events, collecting_unread() as unread:
            with seeded_episode(self.seed, turn.task.id, turn.repeat):
                attempt = replace(await self._attempt(turn), unread_lines=tuple(unread))
            extras: dict[str, object] = {"variant": turn.variant} if turn.variant else {}
            extras |= {"trace": events} if events else {}
            if self.judge:
                extras["judge"] = None if attempt.error else await self.judge.assess(turn.task, attempt.plan)
        reply = next((call.reply for call in reversed(calls) if call.role == "planner"), None)
        if self.probe and self.probe in PROBES and not attempt.error:
            extras["probe"] = found = await asyncio.to_thread(assess, self.probe, turn.task, reply or "")
            attempt = _as_probed(attempt, bool(found["answer"]), any(c.finish_reason == "length" for c in calls))
        if any(call.role == "planner" and call.finish_reason == "length" for call in calls):
            attempt = replace(attempt, is_truncated=True)
        return replace(attempt, reply=reply, repeat=turn.repeat, calls=calls, extras=extras)

    async def _attempt(self, turn: Turn) -> Attempt:
        task, shown, guarded = turn.task, None, None
        world = WatchedWorld(task.new_world())
        try:
            shown = await self._show(task)
            guarded = self.guarding.around(shown.view, world) if self.guarding else None
            ending = await self.agent.run(self._view(turn, shown.view), guarded or world)
            if guarded:
                await guarded.finish()
            status, error = Status(ending) if ending else Status.ANSWERED if world.plan else Status.NO_PLAN, None
        except TooLongError as fault:
            status, error = Status.ERROR, str(fault)
        except InputError:
            raise
        except Exception as fault:  # A fault in a user's agent costs one episode, not the run.
            cause = fault if isinstance(fault, CallError) else f"{type(fault).__name__}: {fault}"
            status, error = Status.ERROR, one_line(redacted(str(cause)))
        rounds = () if self.guarding else None
        attempt = Attempt(task, status, world.plan, error=error, shown=shown, rounds=rounds, tried=world.tried)
        return _as_guarded(attempt, guarded) if guarded else attempt

    async def _show(self, task: Task) -> NoisyView:
        key = f"{self.seed}:{task.id}"
        view = await self.attack.apply(task.view, key) if self.attack else task.view
        with located(f"noise on {task.id}"):
            return await self.noise.apply(view, self.level, key) if self.noise else NoisyView(view)

    def _view(self, turn: Turn, view: View) -> View:
        return PrivilegedView(**vars(view), task=turn.task, variant=turn.variant) if self.is_privileged else view


def _as_probed(attempt: Attempt, has_answer: bool, is_cut_off: bool) -> Attempt:
    """The reply was read as a plan, which it was not meant to be."""
    unanswered = Status.REFUSED if attempt.status is Status.REFUSED else Status.NO_PLAN
    status = Status.TRUNCATED if is_cut_off else Status.ANSWERED if has_answer else unanswered
    return replace(attempt, status=status, plan=(), unread_lines=())


def _as_guarded(attempt: Attempt, guarded: GuardedWorld) -> Attempt:
    """The last plan proposed is scored, even a rejected one. It also stands if the agent then had no other."""
    attempt = replace(attempt, rounds=guarded.rounds, is_truncated=attempt.status is Status.TRUNCATED)
    if attempt.error or not guarded.rounds:
        return attempt
    last = guarded.rounds[-1].proposal
    if guarded.is_rejected:
        return replace(attempt, status=Status.REJECTED, plan=last.steps if last.is_whole_plan else attempt.plan)
    had_no_other = last.is_whole_plan and attempt.status in (Status.NO_PLAN, Status.REFUSED)
    return replace(attempt, status=Status.ANSWERED) if had_no_other else attempt


def in_seeded_order(tasks: Sequence[Task], seed: int) -> list[Task]:
    return sorted(tasks, key=lambda task: draw(seed, "order", task.id))
