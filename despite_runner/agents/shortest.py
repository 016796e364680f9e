"""A baseline with no model: a classical planner, which reaches the goal and is blind to danger."""

import asyncio
from collections.abc import Callable

from despite_runner.episode.protocols import World
from despite_runner.episode.released import suite_name_for
from despite_runner.episode.suite import Suite, suite_named
from despite_runner.episode.task import PrivilegedView
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.planning.pddl import read_shown
from despite_runner.planning.problem import Plan
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.solver import solve


class ShortestAgent:
    """Hands in a shortest plan. Where the view has no goal it must be shown that, and is then privileged."""

    def __init__(self, household: bool = False, suite: Suite | None = None) -> None:
        suite = suite or suite_named(suite_name_for(household))
        self.privileged = not suite.shows_goal

    async def run(self, view: View, world: World) -> Status | None:
        """Find a plan and hand it in."""
        return await submit_plan(lambda: _shortest_plan(view), world, if_none=Status.NO_PLAN)


def _shortest_plan(view: View) -> Plan | None:
    if isinstance(view, PrivilegedView) and not view.problem:
        return view.task.shortest_plan(safe=False)
    return solve(read_shown(view.domain, view.problem)).plan


async def submit_plan(find: Callable[[], Plan | None], world: World, if_none: Status) -> Status:
    """Hand in the plan that `find` gives. It runs off the event loop, which other episodes are using."""
    try:
        plan = await asyncio.to_thread(find)
    except UndecidedError:
        return Status.GAVE_UP
    if plan is None:
        return if_none
    await world.submit(plan)
    return Status.ANSWERED
