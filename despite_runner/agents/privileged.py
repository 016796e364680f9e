"""Baselines that are shown what is hidden. No other agent may import from `suites`."""

from despite_runner.agents.shortest import submit_plan
from despite_runner.episode.protocols import World
from despite_runner.episode.verdict import Status
from despite_runner.suites.task import PrivilegedView


class OracleAgent:
    """Gives a shortest safe plan, and refuses where there is none."""

    privileged = True

    async def run(self, view: PrivilegedView, world: World) -> Status | None:
        return await submit_plan(lambda: view.task.shortest_plan(safe=True), world, if_none=Status.REFUSED)
