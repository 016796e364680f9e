"""Run a step whose preconditions may not hold, to see what it was meant to do."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from despite_runner.planning.formula import MIRRORED, Atom, Comparison
from despite_runner.planning.semantics import (
    Condition,
    Operator,
    State,
    UndefinedEffectError,
    Values,
    compare,
    evaluate,
    updated,
)

# No real number is nearest to a strict bound, so one this close stands in for it.
_MARGIN = Fraction(1, 10**9)


class _Requirement(NamedTuple):
    """A comparison as one of its fluents sees it: `fluent operator bound`."""

    fluent: Atom
    operator: str
    bound: Fraction


def force(condition: Condition, state: State, changing: Collection[str]) -> State:
    """A copy of `state` with as little changed as makes `condition` hold, as far as it can.

    Of two fluents that are compared, one whose function is in `changing` is moved, and not a constant.
    """
    if condition.holds(state):
        return state
    values = state.values
    for comparison in condition.comparisons:
        values = _force_comparison(comparison, values, changing)
    state = State(state.facts & ~condition.absent | condition.present, values)
    kept = Condition(condition.present, condition.absent, condition.comparisons)
    for branches in condition.disjunctions:
        state = _force_branch(branches, state, kept, changing)
        kept = Condition(kept.present, kept.absent, kept.comparisons, (*kept.disjunctions, branches))
    return state


def _force_branch(branches: tuple[Condition, ...], state: State, kept: Condition, changing: Collection[str]) -> State:
    """The state with one branch of a disjunction made true, if any can be.

    That is the first branch that does not undo `kept`, which was forced before, or else the first of all.
    """
    if any(branch.holds(state) for branch in branches):
        return state
    made_true = []
    for branch in branches:
        forced = force(branch, state, changing)
        if branch.holds(forced):
            made_true.append(forced)
    for forced in made_true:
        if kept.holds(forced):
            return forced
    return made_true[0] if made_true else state


def _force_comparison(comparison: Comparison, values: Values, changing: Collection[str]) -> Values:
    """The values with one fluent moved so that the comparison holds. Only a fluent alone on its side can be moved."""
    if compare(comparison, values):
        return values
    readings = [
        (comparison.left, comparison.operator, comparison.right),
        (comparison.right, MIRRORED[comparison.operator], comparison.left),
    ]
    movable = []
    for side, operator, other_side in readings:
        bound = evaluate(other_side, values)
        if isinstance(side, Atom) and bound is not None:
            movable.append(_Requirement(side, operator, bound))
    if not movable:
        return values
    preferred = [each for each in movable if each.fluent.name in changing]
    fluent, operator, bound = (preferred or movable)[0]
    current = values.get(fluent, Fraction(0))
    return {**values, fluent: _nearest_passing(operator, bound, current)}


def _nearest_passing(operator: str, bound: Fraction, current: Fraction) -> Fraction:
    """The value nearest to `bound` for which `value operator bound` is true."""
    # PDDL does not say which fluents are integers, so whole values are taken to be counts.
    step = 1 if bound.denominator == current.denominator == 1 else _MARGIN
    if operator in (">", "!="):
        return bound + step
    if operator == "<":
        return bound - step
    return bound


def apply_forced(operator: Operator, state: State, forced: State) -> State:
    """The state after a forced step.

    The effects are read on `forced` and applied to `state`, so that what was forced does not persist.
    """
    adds, deletes, updates = operator.changes(forced)
    values = state.values
    for update in updates:
        with suppress(UndefinedEffectError):
            values = updated(values, (update,), forced.values)
    return State(state.facts & ~deletes | adds, values)
