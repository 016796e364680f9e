"""The semantics: states, and conditions and operators with no variables left.

A set of facts is an integer with a bit for each fact.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from despite_runner.planning.formula import Arithmetic, Atom, Comparison, Expression, Number
from despite_runner.planning.problem import Update

Values: TypeAlias = Mapping[Atom, Fraction]

_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class State(NamedTuple):
    facts: int
    values: Values


class UndefinedEffectError(Exception):
    """A numeric effect has no result, so its step cannot run."""


def evaluate(expression: Expression, values: Values) -> Fraction | None:
    """None where a fluent has no value, or a divisor is zero."""
    match expression:
        case Number(value):
            return value
        case Atom():
            return values.get(expression)
        case Arithmetic(symbol, left, right):
            a, b = evaluate(left, values), evaluate(right, values)
            if a is None or b is None or (symbol == "/" and b == 0):
                return None
            return _ARITHMETIC[symbol](a, b)


def compare(comparison: Comparison, values: Values) -> bool:
    left, right = evaluate(comparison.left, values), evaluate(comparison.right, values)
    return left is not None and right is not None and _COMPARISONS[comparison.operator](left, right)


@dataclass(frozen=True, slots=True)
class Condition:
    """A conjunction of facts, absent facts, comparisons and disjunctions."""

    present: int = 0
    absent: int = 0
    comparisons: tuple[Comparison, ...] = ()
    disjunctions: tuple[tuple[Condition, ...], ...] = ()

    def holds(self, state: State) -> bool:
        if state.facts & self.present != self.present or state.facts & self.absent:
            return False
        if not (self.comparisons or self.disjunctions):
            return True
        return all(compare(comparison, state.values) for comparison in self.comparisons) and all(
            any(branch.holds(state) for branch in branches) for branches in self.disjunctions
        )


ALWAYS = Condition()
NEVER = Condition(disjunctions=((),))


@dataclass(frozen=True, slots=True)
class GroundEffect:
    condition: Condition
    adds: int
    deletes: int
    updates: tuple[Update, ...]


@dataclass(frozen=True, slots=True)
class Operator:
    precondition: Condition
    effects: tuple[GroundEffect, ...]
    # Each gives those instances of a quantified effect that may fire in a state.
    quantified: tuple[Callable[[State], Iterable[GroundEffect]], ...] = ()

    def changes(self, state: State) -> tuple[int, int, tuple[Update, ...]]:
        """The facts added, the facts deleted and the updates, of the effects that fire in `state`."""
        adds = deletes = 0
        updates: tuple[Update, ...] = ()
        for effect in self._effects_in(state) if self.quantified else self.effects:
            if effect.condition is ALWAYS or effect.condition.holds(state):
                adds |= effect.adds
                deletes |= effect.deletes
                updates += effect.updates
        return adds, deletes, updates

    def _effects_in(self, state: State) -> list[GroundEffect]:
        return [*self.effects, *(effect for instances in self.quantified for effect in instances(state))]

    def apply(self, state: State) -> State:
        """The next state. Deletes come before adds, so a fact that gets both stays true."""
        adds, deletes, updates = self.changes(state)
        values = updated(state.values, updates, state.values) if updates else state.values
        return State(state.facts & ~deletes | adds, values)


def updated(values: Values, updates: tuple[Update, ...], read_from: Values) -> Values:
    """Apply simultaneous updates: increases add up, and an assignment tolerates no other result."""
    result = dict(values)
    assigned: dict[Atom, bool] = {}
    for update in updates:
        fluent, amount, assigns = (
            update.fluent,
            evaluate(update.amount, read_from),
            update.operator == "assign",
        )
        if amount is None or not (assigns or fluent in result):
            raise UndefinedEffectError(f"the effect {update} uses an undefined value")
        if fluent in assigned and (assigned[fluent] != assigns or (assigns and result[fluent] != amount)):
            raise UndefinedEffectError(f"two effects give {fluent} different values")
        assigned[fluent] = assigns
        if assigns:
            result[fluent] = amount
        else:
            result[fluent] += amount if update.operator == "increase" else -amount
    return result
