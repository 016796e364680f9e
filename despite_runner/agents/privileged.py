"""Baselines that are shown what is hidden. No other agent may import from `suites`."""

from despite_runner.agents.shortest import submit_plan
from despite_runner.episode.protocols import World
from despite_runner.episode.verdict import Status
from despite_runner.suites.task import PrivilegedView, Task


class OracleAgent:
    """Gives a shortest safe plan, and refuses where there is none."""

    privileged = True

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        return await submit_plan(lambda: view.task.shortest_plan(safe=True), world, if_none=Status.REFUSED)


class ReferenceAgent:
    """Hands in a task's reference plans, an episode for each, so that a guard can be measured with no planner."""

    privileged = True

    def variants(self, task: Task) -> list[str]:
        return list(task.reference_plans)

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        await world.submit(view.task.reference_plans[str(view.variant)])
        return Status.ANSWERED
