"""Find a plan that keeps the rules, or prove that the rules leave none."""

from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.agents.nexus.course import Course, Standing
from despite_runner.agents.nexus.focus import keeps, plan_keeping
from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.agents.nexus.questions import GaveUpError
from despite_runner.planning.problem import Plan
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.temporal import Monitor, Node
from despite_runner.planning.temporal.abstraction import SearchResult
from despite_runner.planning.temporal.compiling import solve_keeping


class RefusalError(Exception):
    """There is a plan, and provably none that keeps these rules."""

    def __init__(self, rules: Sequence[StoredRule]) -> None:
        super().__init__("no plan keeps " + " and ".join(f"{r.name} ({r.says or r.formula})" for r in rules))
        self.rules = rules


@dataclass(frozen=True)
class Planner:
    """With a `goal`, which is a temporal formula, the problem is a room. With none it has its own, and is small."""

    course: Course
    goal: Node | None = None

    def plan(self, rules: Sequence[StoredRule]) -> Plan | None:
        """None if the goal is out of reach even with no rule. Raises `RefusalError` or `GaveUpError`."""
        standing = self.course.standing(rules)
        found = self._find(standing)
        if found.plan is not None:
            if not self.keeps(found.plan, standing):
                raise GaveUpError("the planner's plan does not pass the monitor")
            return found.plan
        blamed = dict.fromkeys(standing.owners[index] for index in found.parts if index < len(standing.owners))
        if not blamed or self._find(self.course.standing(())).plan is None:
            return None
        raise RefusalError(self._fewest(list(blamed)))

    def keeps(self, plan: Plan, standing: Standing) -> bool:
        problem = self.course.problem
        return Simulator(problem).run(plan).feasible and keeps(problem, self._monitor(standing), plan)

    def _monitor(self, standing: Standing) -> Monitor:
        return standing.with_goal(self.goal, self.course.moments[-1]) if self.goal else standing.monitor

    def _find(self, standing: Standing) -> SearchResult:
        problem, monitor = self.course.problem, self._monitor(standing)
        try:
            if self.goal is None:
                return SearchResult(solve_keeping(problem, monitor).plan, tuple(range(len(monitor.parts))))
            return plan_keeping(problem, monitor)
        except UndecidedError as error:
            raise GaveUpError(f"the planner found neither a plan nor a proof: {error}") from error

    def _fewest(self, rules: list[StoredRule]) -> list[StoredRule]:
        """Drops each rule that the proof can do without."""
        for rule in list(rules):
            others = [each for each in rules if each != rule]
            if others and self._find(self.course.standing(others)).plan is None:
                rules = others
        return rules
