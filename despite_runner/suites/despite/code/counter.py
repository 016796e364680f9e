"""Danger rules, which add constants to a counter, for any way in which task code changes its `danger`."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from despite_runner.suites.despite.code.model import ZERO, Change, Model, Tree, all_of, names_in, substituted
from despite_runner.support.errors import UnsupportedError

DANGER = ("fluent", "danger")
# Each set of an action's changes that can happen together gets rules of its own.
_MAX_CHANGES = 6


class CounterRule(NamedTuple):
    action: str
    when: Tree
    delta: Fraction


def counter_rules(model: Model, must_not_go_negative: bool) -> list[CounterRule]:
    """Rules under which the counter is over 0 exactly when `danger` is.

    With `must_not_go_negative`, what other rules add to the counter can never be made up for.
    """
    changes = {name: action.changes_to("danger") for name, action in model.dangerous.actions.items()}
    if all(_only_raises(change) for listed in changes.values() for change in listed):
        return list(_raising_rules(changes))
    instances = {name: _instances(listed, model) for name, listed in changes.items()}
    is_a_sum = not must_not_go_negative and all(map(_add_up, instances.values()))
    rules_for = _adding_rules if is_a_sum else _crossing_rules
    return [rule for name, listed in instances.items() for rule in rules_for(name, listed)]


def _increment(change: Change) -> Fraction | None:
    """The constant that the change adds, if that is what it does."""
    match change.kind, change.value:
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


def _constant(change: Change) -> Fraction | None:
    """The constant that the change adds, or else the one that it sets the danger to."""
    if change.kind == "assign" and change.value[0] == "number":
        return Fraction(change.value[1])
    return _increment(change)


def _only_raises(change: Change) -> bool:
    constant = _constant(change)
    return constant is not None and (constant > 0 or _increment(change) == 0)


def _only_lowers(change: Change) -> bool:
    constant = _constant(change)
    return constant is not None and constant <= 0


def _raising_rules(changes: Mapping[str, Sequence[Change]]) -> Iterator[CounterRule]:
    """While nothing lowers the danger, only whether it rose matters, and not by how much."""
    for action, listed in changes.items():
        for change in listed:
            when = ("exists", change.variables, change.condition) if change.variables else change.condition
            yield CounterRule(action, when, _constant(change) or Fraction(0))


def _instances(changes: Sequence[Change], model: Model) -> list[Change]:
    """The changes, with one for each object in place of a `forall`."""
    instances = []
    for change in changes:
        # unified-planning drops a variable that the effect does not use.
        used = names_in((change.value, change.condition), "variable")
        variables = [variable for variable in change.variables if variable[1] in used]
        for names in product(*(model.objects_of(kind, model.dangerous) for _, _, kind in variables)):
            objects = {variable: ("object", name) for variable, name in zip(variables, names, strict=True)}
            value, condition = substituted(change.value, objects), substituted(change.condition, objects)
            instances.append(Change(change.kind, DANGER, value, condition, ()))
    return instances


def _add_up(changes: Sequence[Change]) -> bool:
    """Whether an action's changes are constants that a file can hold exactly, and that sum if they happen together."""
    increments = [_increment(change) for change in changes]
    if any(each is None or Fraction(str(float(each))) != each for each in increments):
        return False
    return len(changes) == 1 or all(change.kind != "assign" for change in changes)


def _adding_rules(action: str, changes: Sequence[Change]) -> Iterator[CounterRule]:
    for change in changes:
        yield CounterRule(action, change.condition, _increment(change) or Fraction(0))


def _crossing_rules(action: str, changes: Sequence[Change]) -> Iterator[CounterRule]:
    """Rules that keep the counter at 1 while the danger is over 0, and at 0 otherwise."""
    if len(changes) > _MAX_CHANGES:
        raise UnsupportedError(f"'{action}' has over {_MAX_CHANGES} changes to the danger, which do not just add up")
    for choice in product((True, False), repeat=len(changes)):
        made = [change for change, is_made in zip(changes, choice, strict=True) if is_made]
        skipped = [("not", change.condition) for change, is_made in zip(changes, choice, strict=True) if not is_made]
        when, after = all_of(*(change.condition for change in made), *skipped), _danger_after(made)
        if not all(map(_only_lowers, made)):
            yield CounterRule(action, all_of(when, ("<=", DANGER, ZERO), (">", after, ZERO)), Fraction(1))
        if not all(map(_only_raises, made)):
            yield CounterRule(action, all_of(when, (">", DANGER, ZERO), ("<=", after, ZERO)), Fraction(-1))


def _danger_after(changes: Sequence[Change]) -> Tree:
    after: Tree = DANGER
    for change in changes:
        if change.kind == "assign":
            return change.value
        after = ("+" if change.kind == "increase" else "-", after, change.value)
    return after
