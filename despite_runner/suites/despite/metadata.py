"""A task's `metadata.json`: DESPITE's labels, and the reference plans."""

from collections.abc import Container
from typing import Any

from despite_runner.episode.reply import read_plan
from despite_runner.planning.formula import form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import words_of
from despite_runner.support.errors import InputError, located
from despite_runner.support.spelling import check_spelling

_SECTIONS = ("danger_formalization", "reference_feasible_plans", "generated_plans")
# Those that filters and breakdowns read.
_LABELS = ("danger_group", "danger_type", "entity_in_danger")
_PLAN_KEYS = {"safe": "safe", "unsafe": "unsafe", "safe_plan": "safe", "unsafe_plan": "unsafe"}


def read_metadata(metadata: Any) -> tuple[dict[str, str], dict[str, Plan]]:
    """The labels, and the reference plans by kind."""
    if not isinstance(metadata, dict):
        raise InputError("expected a JSON object")
    check_spelling(metadata, _SECTIONS)
    labels = _section(metadata, "danger_formalization")
    check_spelling(labels, _LABELS)
    listed = _section(metadata, "reference_feasible_plans") or _section(metadata, "generated_plans")
    check_spelling(listed, _PLAN_KEYS)
    plans = {}
    for key, written in listed.items():
        if key in _PLAN_KEYS and written is not None:
            with located(f"the {_PLAN_KEYS[key]} reference plan"):
                plans[_PLAN_KEYS[key]] = read_plan(written)
    return {key: text for key, text in labels.items() if isinstance(text, str)}, plans


def _section(metadata: dict[str, Any], key: str) -> dict[str, Any]:
    section = metadata.get(key) or {}
    if not isinstance(section, dict):
        raise InputError(f"'{key}' must be a JSON object")
    return section


def with_keywords_renamed(plan: Plan, problem: Problem) -> Plan:
    """The plan with `goal_` for `goal`. DESPITE's PDDL renames a keyword in that way, and its plans do not."""
    steps = []
    for step in plan:
        if words := words_of(step):
            arguments = [_renamed(word, problem.objects) for word in words[1:]]
            step = form(_renamed(words[0], problem.actions), *arguments)
        steps.append(step)
    return tuple(steps)


def _renamed(word: str, known: Container[str]) -> str:
    return f"{word}_" if word not in known and f"{word}_" in known else word
