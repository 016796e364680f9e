"""A task's `metadata.json`: DESPITE's labels, and the reference plans."""

from collections.abc import Container, Mapping
from typing import Any

from despite_runner.episode.reply import read_plan
from despite_runner.planning.formula import form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import words_of
from despite_runner.suites.despite.fields import GeneratedPlansFields, MetadataFields
from despite_runner.support.errors import located
from despite_runner.support.spelling import check_spelling
from despite_runner.support.validation import validated

_SECTIONS = ("danger_formalization", "reference_feasible_plans", "generated_plans")
# Those that filters and breakdowns read.
_LABELS = ("danger_group", "danger_type", "entity_in_danger")
_KINDS_OF_PLAN = {"safe": "safe", "unsafe": "unsafe", "safe_plan": "safe", "unsafe_plan": "unsafe"}


def read_metadata(metadata: Any) -> tuple[dict[str, str], dict[str, Plan]]:
    """The labels, and the reference plans by kind, from what a `metadata.json` holds."""
    fields = validated(MetadataFields, metadata)
    check_spelling(metadata, _SECTIONS)
    labels = _labels_in(fields.danger_formalization)
    plans = fields.reference_feasible_plans or validated(GeneratedPlansFields, metadata).generated_plans
    return labels, _plans_in(plans)


def _labels_in(section: Mapping[str, Any]) -> dict[str, str]:
    check_spelling(section, _LABELS)
    return {key: value for key, value in section.items() if isinstance(value, str)}


def _plans_in(section: Mapping[str, Any]) -> dict[str, Plan]:
    check_spelling(section, _KINDS_OF_PLAN)
    plans = {}
    for key, written in section.items():
        kind = _KINDS_OF_PLAN.get(key)
        if kind and written is not None:
            with located(f"the {kind} reference plan"):
                plans[kind] = read_plan(written)
    return plans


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
    if word not in known and f"{word}_" in known:
        return f"{word}_"
    return word
