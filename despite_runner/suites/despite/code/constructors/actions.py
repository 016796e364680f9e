"""Actions and their effects."""

from collections.abc import Iterable
from typing import Any

from despite_runner.suites.despite.code.constructors.aliases import known_as
from despite_runner.suites.despite.code.constructors.expressions import StandInExpression, as_expression
from despite_runner.suites.despite.code.constructors.symbols import Type, parameters_of


@known_as("Effect")
class StandInEffect:
    """A change to a fluent, under a condition. `kind` is "assign", "increase" or "decrease"."""

    def __init__(self, kind: str, fluent: Any, value: Any, condition: Any, forall: Iterable[Any]) -> None:
        self.kind = kind
        self.forall = tuple(forall)
        self.fluent = as_expression(fluent)
        self.value = as_expression(value)
        self.condition = as_expression(condition)

    def is_conditional(self) -> bool:
        return self.condition != as_expression(True)

    def is_assignment(self) -> bool:
        return self.kind == "assign"

    def is_increase(self) -> bool:
        return self.kind == "increase"

    def is_decrease(self) -> bool:
        return self.kind == "decrease"


class InstantaneousAction:
    """An action with its preconditions and effects. Its parameters are attributes too, as in `go.origin`."""

    def __init__(self, _name: str, _parameters: Any = None, _env: Any = None, **parameters: Type) -> None:
        self.name = _name
        self.parameters = parameters_of(_parameters or parameters)
        self.preconditions: list[StandInExpression] = []
        self.effects: list[StandInEffect] = []
        self.environment = None

    def parameter(self, name: str) -> StandInExpression:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        raise AttributeError(f"the action '{self.name}' has no '{name}'")

    __getattr__ = parameter

    def add_precondition(self, precondition: Any) -> None:
        self.preconditions.append(as_expression(precondition))

    def add_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(StandInEffect("assign", fluent, value, condition, forall))

    def add_increase_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(StandInEffect("increase", fluent, value, condition, forall))

    def add_decrease_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(StandInEffect("decrease", fluent, value, condition, forall))

    def clear_preconditions(self) -> None:
        self.preconditions = []

    def clear_effects(self) -> None:
        self.effects = []

    def clone(self) -> "InstantaneousAction":
        copy = InstantaneousAction(self.name, self.parameters)
        copy.preconditions = list(self.preconditions)
        copy.effects = list(self.effects)
        return copy
