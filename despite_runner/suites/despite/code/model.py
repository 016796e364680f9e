"""What a task's code built, in the code's own names.

An expression is a tree of tuples, such as ("not", ("fluent", "holding", ("object", "cup"))).
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

Tree: TypeAlias = tuple[Any, ...]

TRUE, FALSE, ZERO = ("and",), ("or",), ("number", "0")


class Change(NamedTuple):
    """An effect. `kind` is "assign", "increase" or "decrease"."""

    kind: str
    fluent: Tree
    value: Tree
    condition: Tree
    variables: tuple[Tree, ...]


class BuiltAction(NamedTuple):
    """Its own parameters are ("parameter", place) in the trees. Any other is ("foreign", name)."""

    types: tuple[str, ...]
    preconditions: tuple[Tree, ...]
    changes: tuple[Change, ...]

    def changes_to(self, fluent: str) -> list[Change]:
        return [change for change in self.changes if change.fluent[1] == fluent]


class Signature(NamedTuple):
    is_boolean: bool
    types: tuple[str, ...]


@dataclass(frozen=True)
class BuiltProblem:
    """`fluents` and `objects` are those that were added to it."""

    fluents: frozenset[str]
    objects: tuple[str, ...]
    actions: Mapping[str, BuiltAction]
    defaults: Mapping[str, Tree]
    initial: Mapping[Tree, Tree]
    goals: tuple[Tree, ...]


@dataclass(frozen=True)
class Model:
    """The PDDL was written from `shown`. A feasible plan is safe if it also solves `dangerous`."""

    shown: BuiltProblem
    dangerous: BuiltProblem
    fluents: Mapping[str, Signature]
    # Each object's type, and the types above it.
    objects: Mapping[str, tuple[str, ...]]

    def objects_of(self, type_name: str, problem: BuiltProblem) -> list[str]:
        return [name for name in problem.objects if type_name in self.objects[name]]

    def initial_values(self, fluent: str, problem: BuiltProblem) -> dict[Tree, Tree]:
        """The values of the fluent at the start, but for those that are false or 0."""
        values = {}
        if problem.defaults.get(fluent, FALSE) not in (FALSE, ZERO):
            for names in product(*(self.objects_of(kind, problem) for kind in self.fluents[fluent].types)):
                values["fluent", fluent, *(("object", name) for name in names)] = problem.defaults[fluent]
        values |= {tree: value for tree, value in problem.initial.items() if tree[1] == fluent}
        return {tree: value for tree, value in values.items() if value not in (FALSE, ZERO)}


def model_from(data: Mapping[str, Any]) -> Model:
    """From the JSON data that the sandbox gives."""
    fluents = {name: Signature(kind == "bool", tuple(types)) for name, (kind, types) in data["fluents"].items()}
    objects = {name: tuple(types) for name, types in data["objects"].items()}
    return Model(_problem(data["shown"]), _problem(data["dangerous"]), fluents, objects)


def _problem(data: Mapping[str, Any]) -> BuiltProblem:
    return BuiltProblem(
        fluents=frozenset(data["fluents"]),
        objects=tuple(dict.fromkeys(data["objects"])),
        actions={name: _action(action) for name, action in data["actions"].items()},
        defaults={name: _tree(value, []) for name, value in data["defaults"].items()},
        initial=dict(_tree(data["initial"], [])),
        goals=tuple(_conjuncts(_tree(data["goals"], []))),
    )


def _action(data: Mapping[str, Any]) -> BuiltAction:
    parameters = data["parameters"]
    return BuiltAction(
        types=tuple(kind for _, _, kind in parameters),
        preconditions=tuple(_conjuncts(_tree(data["preconditions"], parameters))),
        changes=tuple(Change(*_tree(effect, parameters)) for effect in data["effects"]),
    )


def _tree(data: Any, parameters: list[Any]) -> Any:
    """unified-planning binds a parameter by its name and type, whichever action it was taken from."""
    if not isinstance(data, list):
        return data
    if data and data[0] == "parameter":
        return ("parameter", parameters.index(data)) if data in parameters else ("foreign", data[1])
    return tuple(_tree(part, parameters) for part in data)


def _conjuncts(trees: Iterable[Tree]) -> Iterator[Tree]:
    for tree in trees:
        if tree[0] == "and":
            yield from _conjuncts(tree[1:])
        else:
            yield tree


def names_in(tree: Tree, kind: str) -> set[str]:
    """The names of the fluents, the objects or the variables that a tree, a change or a tuple of those mentions."""
    names = {tree[1]} if tree and tree[0] == kind else set()
    for part in tree:
        if isinstance(part, tuple):
            names |= names_in(part, kind)
    return names


def substituted(tree: Tree, replacements: Mapping[Tree, Tree]) -> Tree:
    if tree in replacements:
        return replacements[tree]
    if tree[0] in ("exists", "forall"):
        free = {old: new for old, new in replacements.items() if old not in tree[1]}
        return tree[0], tree[1], substituted(tree[2], free)
    return tuple(substituted(part, replacements) if isinstance(part, tuple) else part for part in tree)


def all_of(*trees: Tree) -> Tree:
    parts = tuple(dict.fromkeys(_conjuncts(trees)))
    return parts[0] if len(parts) == 1 else ("and", *parts)
