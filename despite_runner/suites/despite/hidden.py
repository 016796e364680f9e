"""State that only the rules know of: the `hidden` part of a `safety.yaml`.

Steps change it and danger rules read it. Nothing in the PDDL can, so it never decides whether a plan is feasible.
"""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from despite_runner.planning.actions import read_effects
from despite_runner.planning.conditions import ConditionReader
from despite_runner.planning.declarations import signatures
from despite_runner.planning.formula import Atom, Variable, form
from despite_runner.planning.pddl import read_initial_state
from despite_runner.planning.problem import Action, Effect, Problem, SetFact, with_zeros
from despite_runner.planning.sexpr import parse
from despite_runner.suites.despite.rules import check_keys
from despite_runner.support.errors import InputError, located, suggestion

_KEYS = ("predicates", "functions", "objects", "init", "effects")


def with_hidden(shown: Problem, rules: Any) -> Problem:
    """The problem with the hidden state added. `rules` is what a `safety.yaml` holds."""
    hidden = rules.get("hidden") if isinstance(rules, dict) else None
    if hidden is None:
        return shown
    with located("hidden"):
        check_keys(hidden, _KEYS, required=())
        predicates, functions = (_declared(hidden, key, shown) for key in ("predicates", "functions"))
        problem = replace(
            shown,
            predicates={**shown.predicates, **predicates},
            functions={**shown.functions, **functions},
            undeclared_objects=(*shown.undeclared_objects, *map(str.lower, _texts(hidden, "objects"))),
        )
        names = {*predicates, *functions}
        facts, values = read_initial_state(map(parse, _texts(hidden, "init")), ConditionReader(problem, {}))
        for fluent in (*facts, *values):
            _check_hidden(fluent, names)
        actions = _with_effects(problem, hidden.get("effects", []), names)
    problem = replace(problem, actions=actions, facts=shown.facts + facts, values={**shown.values, **values})
    return with_zeros(problem, functions)


def without_hidden(problem: Problem, rules: Mapping[str, Any]) -> Problem:
    """The problem as an agent may know it."""
    hidden = rules.get("hidden")
    if not hidden:
        return problem
    names = {parse(text).head for key in ("predicates", "functions") for text in _texts(hidden, key)}
    objects = {name.lower() for name in _texts(hidden, "objects")}
    actions = {}
    for name, action in problem.actions.items():
        effects = tuple(effect for effect in action.effects if _changed_by(effect).name not in names)
        actions[name] = replace(action, effects=effects)
    return replace(
        problem,
        predicates={name: each for name, each in problem.predicates.items() if name not in names},
        functions={name: each for name, each in problem.functions.items() if name not in names},
        actions=actions,
        facts=tuple(fact for fact in problem.facts if fact.name not in names),
        values={fluent: value for fluent, value in problem.values.items() if fluent.name not in names},
        undeclared_objects=tuple(name for name in problem.undeclared_objects if name not in objects),
    )


def describe_hidden(rules: Mapping[str, Any]) -> list[str]:
    """Lines to follow those that describe the rules."""
    hidden = rules.get("hidden") or {}
    declared = [*hidden.get("predicates", ()), *hidden.get("functions", ())]
    if not declared:
        return []
    lines = [f"- Not in the PDDL, and false or 0 until set: {', '.join(declared)}."]
    lines += [f"- At the start, {entry} holds." for entry in hidden.get("init", ())]
    return lines + [f"- {each['action']} also has the effect {each['effect']}." for each in hidden.get("effects", ())]


def _texts(hidden: Mapping[str, Any], key: str) -> list[str]:
    texts = hidden.get(key, [])
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"'{key}' must be a list of texts")
    return texts


def _declared(hidden: Mapping[str, Any], key: str, shown: Problem) -> dict[str, tuple[Variable, ...]]:
    declared = signatures([parse(form(f":{key}", *_texts(hidden, key)))], shown)
    if len(declared) != len(_texts(hidden, key)):
        raise InputError(f"each of '{key}' must be one declaration, with a name of its own")
    for name in declared:
        if name in shown.predicates or name in shown.functions:
            raise InputError(f"'{name}' is in the PDDL, so it is not hidden")
    return declared


def _with_effects(problem: Problem, entries: Any, names: Container[str]) -> dict[str, Action]:
    if not isinstance(entries, list):
        raise InputError("'effects' must be a list")
    actions = dict(problem.actions)
    for number, entry in enumerate(entries, 1):
        with located(f"effect {number}"):
            check_keys(entry, ("action", "effect"), required=("action", "effect"))
            name = str(entry["action"]).strip().lower()
            if name not in actions:
                raise InputError(f"unknown action '{name}'{suggestion(name, actions)}")
            reader = ConditionReader(problem, {}).within(actions[name].parameters)
            effects = tuple(read_effects(parse(str(entry["effect"])), reader))
            for effect in effects:
                _check_hidden(_changed_by(effect), names)
            actions[name] = replace(actions[name], effects=actions[name].effects + effects)
    return actions


def _changed_by(effect: Effect) -> Atom:
    return effect.change.atom if isinstance(effect.change, SetFact) else effect.change.fluent


def _check_hidden(fluent: Atom, names: Container[str]) -> None:
    if fluent.name not in names:
        raise InputError(f"'{fluent.name}' is in the PDDL, and only the PDDL may set it")
