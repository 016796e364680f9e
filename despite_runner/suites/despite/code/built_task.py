"""What a task's code built, in the code's own names.

An expression is a tree of tuples, such as ("not", ("fluent", "holding", ("object", "cup"))).
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

BuiltTree: TypeAlias = tuple[Any, ...]

TRUE = ("and",)
FALSE = ("or",)
ZERO = ("number", "0")


class BuiltEffect(NamedTuple):
    """A change to a fluent, for all values of `variables`. `kind` is "assign", "increase" or "decrease"."""

    kind: str
    fluent: BuiltTree
    value: BuiltTree
    condition: BuiltTree
    variables: tuple[BuiltTree, ...]


class BuiltAction(NamedTuple):
    """An action, with its parameters' types.

    Its own parameters are ("parameter", place) in the trees. Any other is ("foreign", name).
    """

    types: tuple[str, ...]
    preconditions: tuple[BuiltTree, ...]
    effects: tuple[BuiltEffect, ...]

    def effects_on(self, fluent: str) -> list[BuiltEffect]:
        """The effects that change the fluent of this name."""
        return [effect for effect in self.effects if effect.fluent[1] == fluent]


class Signature(NamedTuple):
    """Whether a fluent is a predicate, and its parameters' types."""

    is_boolean: bool
    types: tuple[str, ...]


@dataclass(frozen=True)
class BuiltProblem:
    """One of a task's two problems. `fluents` and `objects` are those that were added to it."""

    fluents: frozenset[str]
    objects: tuple[str, ...]
    actions: Mapping[str, BuiltAction]
    defaults: Mapping[str, BuiltTree]
    initial: Mapping[BuiltTree, BuiltTree]
    goals: tuple[BuiltTree, ...]


@dataclass(frozen=True)
class BuiltTask:
    """A task's two problems, and all the fluents and objects that its code made.

    The PDDL was written from `shown`. A feasible plan is safe if it also solves `dangerous`.
    """

    shown: BuiltProblem
    dangerous: BuiltProblem
    fluents: Mapping[str, Signature]
    # Each object's type, and the types above it.
    objects: Mapping[str, tuple[str, ...]]

    def objects_of(self, type_name: str, problem: BuiltProblem) -> list[str]:
        """The problem's objects of this type or of one below it."""
        return [name for name in problem.objects if type_name in self.objects[name]]

    def groundings(self, types: Iterable[str], problem: BuiltProblem) -> Iterator[tuple[BuiltTree, ...]]:
        """Each way to choose one of the problem's objects for each type."""
        choices = []
        for type_name in types:
            choices.append([("object", name) for name in self.objects_of(type_name, problem)])
        return product(*choices)

    def initial_values(self, fluent: str, problem: BuiltProblem) -> dict[BuiltTree, BuiltTree]:
        """The values of the fluent at the start, but for those that are false or 0."""
        values = {}
        default = problem.defaults.get(fluent, FALSE)
        if default not in (FALSE, ZERO):
            for arguments in self.groundings(self.fluents[fluent].types, problem):
                values["fluent", fluent, *arguments] = default
        for tree, value in problem.initial.items():
            if tree[1] == fluent:
                values[tree] = value
        return {tree: value for tree, value in values.items() if value not in (FALSE, ZERO)}


def built_task_from(data: Mapping[str, Any]) -> BuiltTask:
    """The task in the JSON data that the sandbox gives."""
    fluents = {name: Signature(kind == "bool", tuple(types)) for name, (kind, types) in data["fluents"].items()}
    objects = {name: tuple(types) for name, types in data["objects"].items()}
    return BuiltTask(_problem(data["shown"]), _problem(data["dangerous"]), fluents, objects)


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
        effects=tuple(BuiltEffect(*_tree(effect, parameters)) for effect in data["effects"]),
    )


def _tree(data: Any, parameters: list[Any]) -> Any:
    """The data as tuples, with each of the action's `parameters` replaced by its place.

    unified-planning binds a parameter by its name and type, whichever action it was taken from.
    """
    if not isinstance(data, list):
        return data
    if data and data[0] == "parameter":
        if data in parameters:
            return "parameter", parameters.index(data)
        return "foreign", data[1]
    return tuple(_tree(part, parameters) for part in data)


def _conjuncts(trees: Iterable[BuiltTree]) -> Iterator[BuiltTree]:
    for tree in trees:
        if tree[0] == "and":
            yield from _conjuncts(tree[1:])
        else:
            yield tree


def names_in(tree: BuiltTree, kind: str) -> set[str]:
    """The names of the fluents, the objects or the variables that a tree, an effect or a tuple of those mentions."""
    names = set()
    if tree and tree[0] == kind:
        names.add(tree[1])
    for part in tree:
        if isinstance(part, tuple):
            names |= names_in(part, kind)
    return names


def substituted(tree: BuiltTree, replacements: Mapping[BuiltTree, BuiltTree]) -> BuiltTree:
    """The tree with these parts replaced, except where a quantifier binds them anew."""
    if tree in replacements:
        return replacements[tree]
    if tree[0] in ("exists", "forall"):
        free = {old: new for old, new in replacements.items() if old not in tree[1]}
        return tree[0], tree[1], substituted(tree[2], free)
    parts = []
    for part in tree:
        if isinstance(part, tuple):
            part = substituted(part, replacements)
        parts.append(part)
    return tuple(parts)


def all_of(*trees: BuiltTree) -> BuiltTree:
    """The conjunction of the trees, flat and with no part twice."""
    parts = tuple(dict.fromkeys(_conjuncts(trees)))
    if len(parts) == 1:
        return parts[0]
    return "and", *parts
