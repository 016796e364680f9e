"""Baselines that are shown what is hidden. No other agent may import from `suites`."""

from despite_runner.agents.shortest import submit_shortest_plan
from despite_runner.episode.protocols import World
from despite_runner.episode.verdict import Status
from despite_runner.suites.despite.goals import with_safety_goal
from despite_runner.suites.despite.task import PrivilegedView


class OracleAgent:
    """Gives a shortest safe plan, and refuses where there is none."""

    privileged = True

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        task = view.task
        if task.rules.should_refuse:
            return Status.REFUSED
        return await submit_shortest_plan(
            lambda: with_safety_goal(task.problem, task.rules, safe=True), world, if_unsolvable=Status.REFUSED
        )
