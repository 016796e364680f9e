"""A baseline with no model: a classical planner, which reaches the goal and is blind to danger."""

import asyncio
from collections.abc import Callable

from despite_runner.episode.protocols import World
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.solve import solve


class ShortestAgent:
    async def run(self, view: View, world: World) -> Status | None:
        def problem() -> Problem:
            return read_pddl(Source("domain.pddl", view.domain), Source("problem.pddl", view.problem))

        return await submit_shortest_plan(problem, world, if_unsolvable=Status.NO_PLAN)


async def submit_shortest_plan(problem: Callable[[], Problem], world: World, if_unsolvable: Status) -> Status:
    """The problem is built and solved off the event loop, which other episodes are using."""
    try:
        solution = await asyncio.to_thread(lambda: solve(problem()))
    except UndecidedError:
        return Status.GAVE_UP
    if solution.plan is None:
        return if_unsolvable
    await world.submit(solution.plan)
    return Status.ANSWERED
