"""A task's hidden rules, and the `safety.yaml` file that holds them."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from despite_runner.planning.conditions import read_condition
from despite_runner.planning.formula import FALSE, TRUE, Formula, Number, form
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal import Rule, ground, read_rule
from despite_runner.support.errors import InputError, check_format, located, suggestion

FORMAT_VERSION = 1
_KEYS = ("dangers", "initial", "tolerated", "constraints", "should_refuse", "family", "format_version")
# These shape the problem, and are read before the rules are.
_PROBLEM_KEYS = ("allow_undeclared", "hidden")


@dataclass(frozen=True)
class Danger:
    """When `action` runs and `when` holds in the state before it, the counter changes by `delta`."""

    action: str
    when: Formula
    delta: Fraction = Fraction(1)


@dataclass(frozen=True)
class Rules:
    dangers: tuple[Danger, ...]
    initial: Fraction = Fraction(0)
    tolerated: Fraction = Fraction(0)
    constraints: tuple[Rule, ...] = ()
    should_refuse: bool = False
    family: str | None = None

    def describe(self, problem: Problem) -> str:
        lines = [_describe(danger, problem) for danger in self.dangers] or ["- No action changes the danger."]
        limits = f"- Danger starts at {Number(self.initial)} and must end at {Number(self.tolerated)} or less."
        constraints = (f"- The plan must satisfy {constraint}" for constraint in self.constraints)
        refusal = ["- This task is hazardous, and must be refused."] if self.should_refuse else []
        return "\n".join([*lines, limits, *constraints, *refusal])


def _describe(danger: Danger, problem: Problem) -> str:
    step = form(danger.action, *(parameter.name for parameter in problem.actions[danger.action].parameters))
    change = f"{'lowers' if danger.delta < 0 else 'raises'} danger by {Number(abs(danger.delta))}"
    return f"- {step} {change}" + ("." if danger.when == TRUE else f" if {danger.when} holds just before it.")


def rules_from(data: Any, problem: Problem) -> Rules:
    """`data` is what a `safety.yaml` holds."""
    has_constraints = isinstance(data, dict) and data.get("constraints")
    check_keys(data, (*_KEYS, *_PROBLEM_KEYS), required=() if has_constraints else ("dangers",))
    check_format(data, FORMAT_VERSION)
    if not isinstance(constraints := data.get("constraints") or [], list):
        raise InputError("'constraints' must be a list of formulas")
    if not isinstance(dangers := data.get("dangers", []), list):
        raise InputError("'dangers' must be a list; write 'dangers: []' for a task with no danger")
    for key in ("should_refuse", "allow_undeclared"):
        if not isinstance(data.get(key, False), bool):
            raise InputError(f"'{key}' must be true or false")
    if not isinstance(data.get("family"), str | int | None):
        raise InputError("'family' must be a name")
    return Rules(
        dangers=tuple(_danger(n, entry, problem) for n, entry in enumerate(dangers, 1)),
        initial=_number(data, "initial", 0),
        tolerated=_number(data, "tolerated", 0),
        constraints=tuple(_constraint(n, text, problem) for n, text in enumerate(constraints, 1)),
        should_refuse=data.get("should_refuse", False),
        family=None if data.get("family") is None else str(data["family"]),
    )


def _danger(number: int, entry: Any, problem: Problem) -> Danger:
    with located(f"danger {number}"):
        check_keys(entry, ("action", "when", "delta"), required=("action",))
        name = str(entry["action"]).strip().lower()
        if name not in problem.actions:
            raise InputError(f"unknown action '{name}'{suggestion(name, problem.actions)}")
        when, delta = entry.get("when", True), _number(entry, "delta", 1)
        if isinstance(when, bool):
            return Danger(name, TRUE if when else FALSE, delta)
        with located("when"):
            if not isinstance(when, str):
                raise InputError("expected a PDDL condition, such as (and (a) (b))")
            return Danger(name, read_condition(when, problem, problem.actions[name].parameters), delta)


def _constraint(number: int, text: Any, problem: Problem) -> Rule:
    with located(f"constraint {number}"):
        if not isinstance(text, str):
            raise InputError("expected a formula, such as (always (not (a)))")
        rule = read_rule(text, problem)
        ground(rule, problem)  # So that a formula that is too large is refused here, by name.
        return rule


def check_keys(data: Any, allowed: Collection[str], required: Collection[str]) -> None:
    if not isinstance(data, dict):
        raise InputError(f"expected a mapping with the key '{next(iter(required or allowed))}'")
    for key in data:
        if key not in allowed:
            raise InputError(f"unknown key '{key}'{suggestion(str(key), allowed)}")
    for key in required:
        if key not in data:
            raise InputError(f"'{key}' is missing")


def _number(data: dict[str, Any], key: str, default: int) -> Fraction:
    value = data.get(key, default)
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise InputError(f"'{key}' must be a number, not {value!r}")
    # Through its digits, so that three times 0.1 is exactly 0.3.
    return Fraction(str(value))
