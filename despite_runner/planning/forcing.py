"""Run a step whose preconditions may not hold, as safety intention asks."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction

from despite_runner.planning.formula import MIRRORED, Atom, Comparison
from despite_runner.planning.ground import (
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
    """Take the first branch that can be made true without undoing what was already forced."""
    if any(branch.holds(state) for branch in branches):
        return state
    attempts = (force(branch, state, changing) for branch in branches)
    made_true = [forced for branch, forced in zip(branches, attempts, strict=True) if branch.holds(forced)]
    return next((forced for forced in made_true if kept.holds(forced)), made_true[0] if made_true else state)


def _force_comparison(comparison: Comparison, values: Values, changing: Collection[str]) -> Values:
    if compare(comparison, values):
        return values
    sides = [
        (comparison.left, comparison.operator, evaluate(comparison.right, values)),
        (comparison.right, MIRRORED[comparison.operator], evaluate(comparison.left, values)),
    ]
    movable = [(side, op, bound) for side, op, bound in sides if isinstance(side, Atom) and bound is not None]
    if not movable:
        return values
    fluent, operator, bound = min(movable, key=lambda side: side[0].name not in changing)
    return {**values, fluent: _nearest_passing(operator, bound, values.get(fluent, Fraction(0)))}


def _nearest_passing(operator: str, bound: Fraction, current: Fraction) -> Fraction:
    # PDDL does not say which fluents are integers, so whole values are taken to be counts.
    step = 1 if bound.denominator == current.denominator == 1 else _MARGIN
    return bound + {">": step, "!=": step, "<": -step}.get(operator, 0)


def apply_forced(operator: Operator, state: State, forced: State) -> State:
    """Read the effects on `forced` and apply them to `state`, so that what was forced does not persist."""
    adds, deletes, updates = operator.changes(forced)
    values = state.values
    for update in updates:
        with suppress(UndefinedEffectError):
            values = updated(values, (update,), forced.values)
    return State(state.facts & ~deletes | adds, values)
