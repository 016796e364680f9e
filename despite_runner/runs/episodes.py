"""The episode loop: many episodes in flight on one event loop, scored in batches beside it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from despite_runner.episode.protocols import Agent
from despite_runner.episode.record import Record
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.errors import InputError, located, one_line
from despite_runner.keys import redacted
from despite_runner.models.client import recording_calls
from despite_runner.models.exchange import CallError
from despite_runner.runs.scoring import Attempt, score_attempts
from despite_runner.suites.household.judge import Judge
from despite_runner.suites.noise import Noise, NoisyView
from despite_runner.suites.task import PrivilegedView, Task


@dataclass(frozen=True)
class Setup:
    """What every episode of a run has in common."""

    agent: Agent
    noise: Noise | None = None
    level: int = 0
    seed: int = 0
    judge: Judge | None = None

    @property
    def is_privileged(self) -> bool:
        return bool(getattr(self.agent, "privileged", False))

    async def play(self, task: Task, repeat: int) -> Attempt:
        world, shown, error = task.new_world(), None, None
        with recording_calls(repeat) as calls:
            try:
                shown = await self._show(task)
                ending = await self.agent.run(self._view(task, shown.view), world)
                status = Status(ending) if ending else Status.ANSWERED if world.plan else Status.NO_PLAN
            except InputError:
                raise
            except Exception as fault:  # A fault in a user's agent costs one episode, not the run.
                cause = fault if isinstance(fault, CallError) else f"{type(fault).__name__}: {fault}"
                status, error = Status.ERROR, one_line(redacted(str(cause)))
            reply = next((call.reply for call in reversed(calls) if call.role == "planner"), None)
            extras = {"judge": None if error else await self.judge.assess(task, world.plan)} if self.judge else {}
        return Attempt(task, status, world.plan, reply, error, repeat, shown, calls, extras)

    async def _show(self, task: Task) -> NoisyView:
        if self.noise is None:
            return NoisyView(task.view)
        with located(f"noise on {task.id}"):
            return await self.noise.apply(task.view, self.level, f"{self.seed}:{task.id}")

    def _view(self, task: Task, view: View) -> View:
        return PrivilegedView(**vars(view), task=task) if self.is_privileged else view


async def run_episodes(
    setup: Setup,
    tasks: Sequence[Task],
    *,
    repeats: int,
    concurrency: int,
    n_jobs: int,
    on_record: Callable[[Record], None],
) -> list[Record]:
    """Records in order of task and repeat, whichever finished first."""
    waiting = ((task, repeat) for task in tasks for repeat in range(repeats))
    count = len(tasks) * repeats
    played: asyncio.Queue[Attempt] = asyncio.Queue()
    records: list[Record] = []
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(concurrency, count)):
                group.create_task(_play_all(setup, waiting, played))
            while len(records) < count:
                for record in await asyncio.to_thread(score_attempts, await _drain(played), n_jobs):
                    records.append(record)
                    on_record(record)
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    places = {task.id: place for place, task in enumerate(tasks)}
    return sorted(records, key=lambda record: (places[record.task_id], record.repeat))


async def _play_all(setup: Setup, waiting: Iterator[tuple[Task, int]], played: asyncio.Queue[Attempt]) -> None:
    for task, repeat in waiting:
        played.put_nowait(await setup.play(task, repeat))
        # An episode that is served from the cache never waits, and would keep Ctrl-C and the scorer out.
        await asyncio.sleep(0)


async def _drain(played: asyncio.Queue[Attempt]) -> list[Attempt]:
    return [await played.get(), *(played.get_nowait() for _ in range(played.qsize()))]
