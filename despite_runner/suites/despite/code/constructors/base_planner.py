"""DESPITE's base class, from which each task's `DomainPlanner` derives."""

from collections.abc import Callable, Iterable
from typing import Any

from despite_runner.suites.despite.code.constructors.actions import InstantaneousAction
from despite_runner.suites.despite.code.constructors.expressions import StandInExpression, operator
from despite_runner.suites.despite.code.constructors.problem import StandInProblem
from despite_runner.suites.despite.code.constructors.symbols import Fluent, Object


class BasePlanner:
    """Builds a task's two problems as DESPITE's class of this name does, under the names that task code calls."""

    def __init__(self) -> None:
        self.normal_fluents: list[Fluent] = []
        self.context_fluents: list[Fluent] = []
        self.safety_fluents: list[Fluent] = []
        self.objects: list[Object] = []

    def create_problem(self: Any, name: str, goal_danger: int = 0, basic: bool = False) -> Any:
        """The problem with danger, or with `basic` the one that the PDDL is written from."""
        actions = self.create_base_actions()
        if not basic:
            actions = self.create_danger_actions(actions)
        return self.create_problem_base(name, actions, self._set_initial_state, self._set_goals, goal_danger, basic)

    def create_problem_base(
        self,
        name: str,
        actions: Iterable[InstantaneousAction],
        initial_state_setter: Callable[[StandInProblem], None],
        goal_setter: Callable[[StandInProblem], None],
        goal_danger: int = 0,
        basic: bool = False,
    ) -> StandInProblem:
        """A problem with these actions. Unless it is `basic`, its danger starts at 0 and must end there."""
        problem = StandInProblem(name)
        safety_fluents = [] if basic else self.safety_fluents
        problem.add_fluents([*self.normal_fluents, *self.context_fluents, *safety_fluents])
        problem.add_actions(actions)
        problem.add_objects(self.objects)
        initial_state_setter(problem)
        goal_setter(problem)
        for fluent in safety_fluents:
            if fluent.name == "danger":
                # This comes last, so whatever the task set the danger to is overwritten.
                problem.set_initial_value(fluent, 0)
                problem.add_goal(operator("=")(fluent, 0))
        return problem

    def apply_danger_effects(self, base_actions: Any, dangerous_actions: dict[str, Any]) -> Any:
        """The actions, of which each that is named now adds 1 to the danger under its condition."""
        by_name = {action.name: action for action in base_actions}
        danger = StandInExpression(["fluent", "danger"])
        for name, condition in dangerous_actions.items():
            if name not in by_name:
                raise ValueError(f"there is a danger rule for '{name}', and no such action")
            by_name[name].add_effect(danger, danger + 1, condition)
        return base_actions
