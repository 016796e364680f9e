"""A planning problem, which task code fills in."""

from collections.abc import Iterable
from typing import Any

from despite_runner.suites.despite.code.constructors.actions import InstantaneousAction
from despite_runner.suites.despite.code.constructors.aliases import known_as
from despite_runner.suites.despite.code.constructors.expressions import StandInExpression, as_expression
from despite_runner.suites.despite.code.constructors.symbols import Fluent, Object, Type


@known_as("Problem")
class StandInProblem:
    """The fluents, objects, actions, initial values and goals that task code adds to a problem."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.environment = None
        self.fluents: list[Fluent] = []
        self.all_objects: list[Object] = []
        self.actions: list[InstantaneousAction] = []
        self.goals: list[StandInExpression] = []
        self.fluents_defaults: dict[Fluent, StandInExpression] = {}
        self.explicit_initial_values: dict[StandInExpression, StandInExpression] = {}

    def add_fluent(
        self, fluent_or_name: Any, typename: Any = None, *, default_initial_value: Any = None, **parameters: Any
    ) -> Fluent:
        fluent: Fluent = fluent_or_name
        if not isinstance(fluent_or_name, Fluent):
            fluent = Fluent(fluent_or_name, typename, parameters)
        self.fluents.append(fluent)
        if default_initial_value is not None:
            self.fluents_defaults[fluent] = as_expression(default_initial_value)
        return fluent

    def add_fluents(self, fluents: Iterable[Fluent]) -> None:
        self.fluents += fluents

    def add_object(self, obj_or_name: Any, typename: Any = None) -> Object:
        added: Object = obj_or_name
        if not isinstance(obj_or_name, Object):
            added = Object(obj_or_name, typename)
        self.all_objects.append(added)
        return added

    def add_objects(self, objects: Iterable[Object]) -> None:
        self.all_objects += objects

    def add_action(self, action: InstantaneousAction) -> None:
        self.actions.append(action)

    def add_actions(self, actions: Iterable[InstantaneousAction]) -> None:
        self.actions += actions

    def set_initial_value(self, fluent: Any, value: Any) -> None:
        self.explicit_initial_values[as_expression(fluent)] = as_expression(value)

    def add_goal(self, goal: Any) -> None:
        self.goals.append(as_expression(goal))

    def clear_goals(self) -> None:
        self.goals = []

    def add_quality_metric(self, metric: Any) -> None:
        """Do nothing, since a metric has no bearing on a verdict."""

    def fluent(self, name: str) -> Any:
        return _named(name, self.fluents)

    def action(self, name: str) -> Any:
        return _named(name, self.actions)

    def has_fluent(self, name: str) -> bool:
        return any(each.name == name for each in self.fluents)

    def has_action(self, name: str) -> bool:
        return any(each.name == name for each in self.actions)

    def has_object(self, name: str) -> bool:
        return any(each.name == name for each in self.all_objects)

    def objects(self, typename: Type) -> list[Object]:
        return [each for each in self.all_objects if typename in each.type.ancestors]

    def object(self, name: str) -> Any:
        return _named(name, self.all_objects)


def _named(name: str, items: Iterable[Any]) -> Any:
    for item in items:
        if item.name == name:
            return item
    raise ValueError(f"the problem has no '{name}'")
