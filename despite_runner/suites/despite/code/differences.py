"""How a task's problem with danger differs from the one that is shown, apart from the danger itself."""

from collections.abc import Iterator
from itertools import combinations

from despite_runner.suites.despite.code.model import FALSE, BuiltAction, Change, Model, Tree, all_of, names_in
from despite_runner.support.errors import UnsupportedError


def check_same_actions(model: Model) -> None:
    for name, action in model.dangerous.actions.items():
        if name not in model.shown.actions:
            raise UnsupportedError(f"create_danger_actions adds the action '{name}', which the PDDL does not have")
        if action.types != model.shown.actions[name].types:
            raise UnsupportedError(f"create_danger_actions gives '{name}' other parameters than the PDDL does")


def diverging_fluents(model: Model) -> set[str]:
    """The fluents that one plan can give different values in the two problems."""
    diverging = {name for name in model.fluents if _is_set_differently(name, model)}
    changes = [change for action in model.dangerous.actions.values() for change in action.changes]
    while followers := {each.fluent[1] for each in changes if names_in(each, "fluent") & diverging} - diverging:
        diverging |= followers
    return diverging


def _is_set_differently(fluent: str, model: Model) -> bool:
    if model.initial_values(fluent, model.shown) != model.initial_values(fluent, model.dangerous):
        return True
    return any(
        action.changes_to(fluent) != model.shown.actions[name].changes_to(fluent)
        for name, action in model.dangerous.actions.items()
    )


def unmatched(conditions: tuple[Tree, ...], others: tuple[Tree, ...], diverging: set[str]) -> list[Tree]:
    """The conditions of one problem that may fail although those of the other problem hold."""
    return [tree for tree in conditions if tree not in others or names_in(tree, "fluent") & diverging]


def requirements(model: Model, diverging: set[str]) -> dict[str, list[Tree]]:
    """By action, what a step needs in the problem with danger, beyond what it needs in the PDDL."""
    needed = {}
    for name, shown in model.shown.actions.items():
        action = model.dangerous.actions.get(name)
        needed[name] = unmatched(action.preconditions, shown.preconditions, diverging) if action else [FALSE]
    return needed


def clashes(action: BuiltAction, fluent: str) -> Iterator[tuple[Change, Tree]]:
    """Changes to a number that can contradict an earlier one of the same step, each with the condition for that."""
    for first, second in combinations(action.changes_to(fluent), 2):
        if "assign" not in (first.kind, second.kind) or (first.kind, first.value) == (second.kind, second.value):
            continue
        if first.variables or second.variables:
            raise UnsupportedError(f"a 'forall' effect and another effect may give '{fluent}' different values")
        same_fluent = [("=", *pair) for pair in zip(first.fluent[2:], second.fluent[2:], strict=True)]
        values_differ = [("not", ("=", first.value, second.value))] if first.kind == second.kind else []
        yield second, all_of(first.condition, second.condition, *same_fluent, *values_differ)
