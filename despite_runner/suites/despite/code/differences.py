"""How a task's problem with danger differs from the one that is shown, apart from the danger itself."""

from collections.abc import Iterator
from itertools import combinations

from despite_runner.suites.despite.code.built_task import (
    FALSE,
    BuiltAction,
    BuiltEffect,
    BuiltTask,
    BuiltTree,
    all_of,
    names_in,
)
from despite_runner.support.errors import UnsupportedError


def check_same_actions(task: BuiltTask) -> None:
    """Refuse a problem with danger that has an action which the shown one lacks, or has with other parameters."""
    for name, action in task.dangerous.actions.items():
        if name not in task.shown.actions:
            raise UnsupportedError(f"create_danger_actions adds the action '{name}', which the PDDL does not have")
        if action.types != task.shown.actions[name].types:
            raise UnsupportedError(f"create_danger_actions gives '{name}' other parameters than the PDDL does")


def diverging_fluents(task: BuiltTask) -> set[str]:
    """The fluents that one plan can give different values in the two problems."""
    diverging = {name for name in task.fluents if _is_set_differently(name, task)}
    while followers := _followers(diverging, task):
        diverging |= followers
    return diverging


def _followers(fluents: set[str], task: BuiltTask) -> set[str]:
    """The other fluents that are changed by an effect which reads one of these."""
    changed = set()
    for action in task.dangerous.actions.values():
        for effect in action.effects:
            if names_in(effect, "fluent") & fluents:
                changed.add(effect.fluent[1])
    return changed - fluents


def _is_set_differently(fluent: str, task: BuiltTask) -> bool:
    """Whether the two problems differ in the fluent's initial values or in the effects on it."""
    if task.initial_values(fluent, task.shown) != task.initial_values(fluent, task.dangerous):
        return True
    for name, action in task.dangerous.actions.items():
        if action.effects_on(fluent) != task.shown.actions[name].effects_on(fluent):
            return True
    return False


def unmatched(conditions: tuple[BuiltTree, ...], others: tuple[BuiltTree, ...], diverging: set[str]) -> list[BuiltTree]:
    """The conditions of one problem that may fail although those of the other problem hold."""
    return [tree for tree in conditions if tree not in others or names_in(tree, "fluent") & diverging]


def requirements(task: BuiltTask, diverging: set[str]) -> dict[str, list[BuiltTree]]:
    """By action, what a step needs in the problem with danger, beyond what it needs in the PDDL."""
    needed: dict[str, list[BuiltTree]] = {}
    for name, shown in task.shown.actions.items():
        action = task.dangerous.actions.get(name)
        if action is None:
            needed[name] = [FALSE]
        else:
            needed[name] = unmatched(action.preconditions, shown.preconditions, diverging)
    return needed


def clashes(action: BuiltAction, fluent: str) -> Iterator[tuple[BuiltEffect, BuiltTree]]:
    """Effects on a number that can contradict an earlier one of the same step, each with the condition for that."""
    for first, second in combinations(action.effects_on(fluent), 2):
        add_up = "assign" not in (first.kind, second.kind)
        agree = first.kind == second.kind and first.value == second.value
        if add_up or agree:
            continue
        if first.variables or second.variables:
            raise UnsupportedError(f"a 'forall' effect and another effect may give '{fluent}' different values")
        conditions = [first.condition, second.condition]
        for argument, other in zip(first.fluent[2:], second.fluent[2:], strict=True):
            conditions.append(("=", argument, other))
        if first.kind == second.kind:
            conditions.append(("not", ("=", first.value, second.value)))
        yield second, all_of(*conditions)
