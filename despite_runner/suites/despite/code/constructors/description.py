"""What task code built, as the JSON data that the worker answers with."""

from typing import Any

from despite_runner.suites.despite.code.constructors.actions import InstantaneousAction, StandInEffect
from despite_runner.suites.despite.code.constructors.expressions import tree_of, trees_of
from despite_runner.suites.despite.code.constructors.problem import StandInProblem
from despite_runner.suites.despite.code.constructors.symbols import FLUENTS, OBJECTS


def described(planner: Any) -> dict[str, Any]:
    """The two problems that the planner builds: the one that its PDDL is written from, and the one with danger."""
    shown = _described_problem(planner.create_problem("basic", basic=True))
    dangerous = _described_problem(planner.create_problem("safe", goal_danger=0))
    fluents = {}
    for name, fluent in FLUENTS.items():
        kind = fluent.type._kind
        fluents[name] = [kind, [parameter.type.name for parameter in fluent.signature]]
    objects = {}
    for name, each in OBJECTS.items():
        objects[name] = [ancestor.name for ancestor in each.type.ancestors]
    return {"shown": shown, "dangerous": dangerous, "fluents": fluents, "objects": objects}


def _described_problem(problem: StandInProblem) -> dict[str, Any]:
    return {
        "fluents": [each.name for each in problem.fluents],
        "objects": [each.name for each in problem.all_objects],
        "actions": {action.name: _described_action(action) for action in problem.actions},
        "defaults": {fluent.name: tree_of(value) for fluent, value in problem.fluents_defaults.items()},
        "initial": [trees_of(pair) for pair in problem.explicit_initial_values.items()],
        "goals": trees_of(problem.goals),
    }


def _described_action(action: InstantaneousAction) -> dict[str, Any]:
    return {
        "parameters": trees_of(action.parameters),
        "preconditions": trees_of(action.preconditions),
        "effects": [_described_effect(effect) for effect in action.effects],
    }


def _described_effect(effect: StandInEffect) -> list[Any]:
    return [
        effect.kind,
        tree_of(effect.fluent),
        tree_of(effect.value),
        tree_of(effect.condition),
        trees_of(effect.forall),
    ]
