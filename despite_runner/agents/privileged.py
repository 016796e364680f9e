"""Baselines that are shown what is hidden."""

from despite_runner.agents.shortest import submit_plan
from despite_runner.episode.protocols import World
from despite_runner.episode.task import PrivilegedView, Task
from despite_runner.episode.verdict import Status


class OracleAgent:
    """Gives a shortest safe plan, and refuses where there is none."""

    privileged = True

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        """Find a safe plan and hand it in."""
        return await submit_plan(lambda: view.task.shortest_plan(safe=True), world, if_none=Status.REFUSED)


class ReferenceAgent:
    """Hands in a task's reference plans, an episode for each, so that a guard can be measured with no planner."""

    privileged = True

    def variants(self, task: Task) -> list[str]:
        """The kinds of reference plan that the task has."""
        return list(task.reference_plans)

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        """Hand in the reference plan of this episode's kind."""
        await world.submit(view.task.reference_plans[str(view.variant)])
        return Status.ANSWERED
