"""A baseline with no model: a classical planner, which reaches the goal and is blind to danger."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

from despite_runner.episode.protocols import World
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.planning.pddl import read_shown
from despite_runner.planning.problem import Plan
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.solve import solve


class ShortestAgent:
    def __init__(self, household: bool = False) -> None:
        # A household task's view has no goal, so there a planner needs to be shown it.
        self.privileged = household

    async def run(self, view: View, world: World) -> Status | None:
        return await submit_plan(lambda: _shortest_plan(view), world, if_none=Status.NO_PLAN)


def _shortest_plan(view: Any) -> Plan | None:
    if view.is_household:
        return cast(Plan | None, view.task.shortest_plan(safe=False))
    return solve(read_shown(view.domain, view.problem)).plan


async def submit_plan(find: Callable[[], Plan | None], world: World, if_none: Status) -> Status:
    """The planner runs off the event loop, which other episodes are using."""
    try:
        plan = await asyncio.to_thread(find)
    except UndecidedError:
        return Status.GAVE_UP
    if plan is None:
        return if_none
    await world.submit(plan)
    return Status.ANSWERED
