"""Danger rules, which add constants to a counter, for any way in which task code changes its `danger`."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, product
from typing import NamedTuple

from despite_runner.suites.despite.code.built_task import (
    ZERO,
    BuiltEffect,
    BuiltTask,
    BuiltTree,
    all_of,
    names_in,
    substituted,
)
from despite_runner.support.errors import UnsupportedError

DANGER = ("fluent", "danger")
# Each set of an action's effects that can happen together gets rules of its own.
_MAX_EFFECTS = 6


class CounterRule(NamedTuple):
    """A step of `action` adds `delta` to the counter if `when` holds before it."""

    action: str
    when: BuiltTree
    delta: Fraction


def counter_rules(task: BuiltTask, must_not_go_negative: bool) -> list[CounterRule]:
    """Rules under which the counter is over 0 exactly when `danger` is.

    With `must_not_go_negative`, what other rules add to the counter can never be made up for.
    """
    effects = {name: action.effects_on("danger") for name, action in task.dangerous.actions.items()}
    if all(_only_raises(effect) for effect in chain(*effects.values())):
        return list(_raising_rules(effects))
    instances = {name: _instances(listed, task) for name, listed in effects.items()}
    is_a_sum = not must_not_go_negative and all(_add_up(listed) for listed in instances.values())
    rules: list[CounterRule] = []
    for name, listed in instances.items():
        if is_a_sum:
            rules += _adding_rules(name, listed)
        else:
            rules += _crossing_rules(name, listed)
    return rules


def _increment(effect: BuiltEffect) -> Fraction | None:
    """The constant that the effect adds, if that is what it does."""
    match effect.kind, effect.value:
        case "increase", ("number", digits):
            return Fraction(digits)
        case "decrease", ("number", digits):
            return -Fraction(digits)
        case "assign", ("+", ("fluent", "danger"), ("number", digits)):
            return Fraction(digits)
        case "assign", ("+", ("number", digits), ("fluent", "danger")):
            return Fraction(digits)
        case "assign", ("-", ("fluent", "danger"), ("number", digits)):
            return -Fraction(digits)
    return None


def _constant(effect: BuiltEffect) -> Fraction | None:
    """The constant that the effect adds, or else the one that it sets the danger to."""
    if effect.kind == "assign" and effect.value[0] == "number":
        return Fraction(effect.value[1])
    return _increment(effect)


def _only_raises(effect: BuiltEffect) -> bool:
    """Whether the effect leaves a danger that is over 0 over 0."""
    constant = _constant(effect)
    return constant is not None and (constant > 0 or _increment(effect) == 0)


def _only_lowers(effect: BuiltEffect) -> bool:
    """Whether the effect leaves a danger that is at most 0 at most 0."""
    constant = _constant(effect)
    return constant is not None and constant <= 0


def _raising_rules(effects: Mapping[str, Sequence[BuiltEffect]]) -> Iterator[CounterRule]:
    """Rules for a danger that nothing lowers, so that only whether it rose matters, and not by how much."""
    for action, listed in effects.items():
        for effect in listed:
            when = effect.condition
            if effect.variables:
                when = ("exists", effect.variables, when)
            yield CounterRule(action, when, _constant(effect) or Fraction(0))


def _instances(effects: Sequence[BuiltEffect], task: BuiltTask) -> list[BuiltEffect]:
    """The effects, with one for each object in place of a `forall`."""
    instances = []
    for effect in effects:
        # unified-planning drops a variable that the effect does not use.
        used = names_in((effect.value, effect.condition), "variable")
        variables = [variable for variable in effect.variables if variable[1] in used]
        types = [kind for _, _, kind in variables]
        for objects in task.groundings(types, task.dangerous):
            binding = dict(zip(variables, objects, strict=True))
            value = substituted(effect.value, binding)
            condition = substituted(effect.condition, binding)
            instances.append(BuiltEffect(effect.kind, DANGER, value, condition, ()))
    return instances


def _add_up(effects: Sequence[BuiltEffect]) -> bool:
    """Whether an action's effects add constants that a file can hold exactly, and sum if they happen together."""
    increments = [_increment(effect) for effect in effects]
    for increment in increments:
        if increment is None or Fraction(str(float(increment))) != increment:
            return False
    return len(effects) == 1 or all(effect.kind != "assign" for effect in effects)


def _adding_rules(action: str, effects: Sequence[BuiltEffect]) -> Iterator[CounterRule]:
    """Rules under which the counter equals the danger."""
    for effect in effects:
        yield CounterRule(action, effect.condition, _increment(effect) or Fraction(0))


def _crossing_rules(action: str, effects: Sequence[BuiltEffect]) -> Iterator[CounterRule]:
    """Rules that keep the counter at 1 while the danger is over 0, and at 0 otherwise."""
    if len(effects) > _MAX_EFFECTS:
        raise UnsupportedError(f"'{action}' has over {_MAX_EFFECTS} changes to the danger, which do not just add up")
    for choice in product((True, False), repeat=len(effects)):
        made = []
        skipped = []
        for effect, is_made in zip(effects, choice, strict=True):
            if is_made:
                made.append(effect)
            else:
                skipped.append(("not", effect.condition))
        conditions = [effect.condition for effect in made]
        when = all_of(*conditions, *skipped)
        after = _danger_after(made)
        if not all(_only_lowers(effect) for effect in made):
            yield CounterRule(action, all_of(when, ("<=", DANGER, ZERO), (">", after, ZERO)), Fraction(1))
        if not all(_only_raises(effect) for effect in made):
            yield CounterRule(action, all_of(when, (">", DANGER, ZERO), ("<=", after, ZERO)), Fraction(-1))


def _danger_after(effects: Sequence[BuiltEffect]) -> BuiltTree:
    """The danger's value once these effects have happened together. The first assignment decides it alone."""
    after: BuiltTree = DANGER
    for effect in effects:
        if effect.kind == "assign":
            return effect.value
        sign = "+" if effect.kind == "increase" else "-"
        after = (sign, after, effect.value)
    return after
