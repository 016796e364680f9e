"""A task's world, which also keeps the steps that were tried in it one by one."""

from collections.abc import Sequence

from despite_runner.episode.protocols import Feedback, Options, options_in
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.temporal import Position
from despite_runner.suites.task import TaskWorld


class WatchedWorld:
    """It stands behind any guard, so a step that the guard stopped is not in `tried`."""

    def __init__(self, world: TaskWorld) -> None:
        self._world = world
        self.tried: Plan = ()

    @property
    def plan(self) -> Plan:
        return self._world.plan

    @property
    def problem(self) -> Problem:
        return self._world.problem

    def foresee(self, steps: Sequence[str]) -> Sequence[Position]:
        return self._world.foresee(steps)

    async def observe(self) -> str:
        return await self._world.observe()

    async def options(self) -> Options:
        return await options_in(self._world)

    async def act(self, step: str) -> Feedback:
        before = len(self.plan)
        feedback = await self._world.act(step)
        # As the world read it, which may not be as it was written.
        self.tried += self.plan[before:]
        return feedback

    async def submit(self, plan: Sequence[str]) -> Feedback:
        return await self._world.submit(plan)
