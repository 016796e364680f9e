"""Read what PDDL files declare: types, objects, predicates and functions. A name may be declared more than once."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from despite_runner.planning.formula import TRUE, Variable
from despite_runner.planning.problem import ROOT_TYPE, Problem, alternatives, either
from despite_runner.planning.sexpr import Form, FormError, SExpression, Word, shown
from despite_runner.planning.typed_lists import check_types, groups_in, variables_in

_EMPTY = Problem({}, {}, {}, {}, {}, (), {}, TRUE)


def sections(root: Form, head: str) -> list[Form]:
    """The sections of a file that open with `head`, of which there may be several."""
    return [section for section in root.forms if section.head == head]


def with_types(domain: Form) -> Problem:
    """A problem that has nothing yet but the domain's types. A type that is only named as a parent is one too."""
    parents: dict[str, list[str]] = {}
    for section in sections(domain, ":types"):
        for group in groups_in(section.items[1:]):
            above = [name for name in group.type_names if name != ROOT_TYPE]
            for name in above:
                parents.setdefault(name, [])
            for word in group.names:
                if word.text != ROOT_TYPE:
                    parents.setdefault(word.text, []).extend(above)
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise FormError(f"the type '{error.args[1][0]}' is declared under itself", domain.section(":types")) from error
    return _with_more_types(_EMPTY, parents)


def _with_more_types(problem: Problem, parents: Mapping[str, Iterable[str]]) -> Problem:
    """The problem with these types added, each under the parents that are listed for it."""
    parent_types = dict(problem.parent_types)
    more_parents = dict(problem.more_parents)
    for name, listed in parents.items():
        first, *others = dict.fromkeys(listed) or [ROOT_TYPE]
        parent_types[name] = first
        if others:
            more_parents[name] = tuple(others)
    return replace(problem, parent_types=parent_types, more_parents=more_parents)


def with_objects(problem: Problem, lists: Iterable[Form], is_lenient: bool) -> Problem:
    """The problem with the objects of these sections added. An object that is given several types has them all.

    If `is_lenient`, a type that the domain does not declare is added, and is no error.
    """
    types_of = {name: {kind} for name, kind in problem.objects.items()}
    known = {ROOT_TYPE, *problem.parent_types}
    new_types: dict[str, list[str]] = {}
    for section in lists:
        for group in groups_in(section.items[1:], known):
            if not is_lenient:
                check_types(group, problem)
            for kind in group.type_names:
                if kind not in known:
                    new_types[kind] = []
            for word in group.names:
                if "?" in word.text:
                    raise FormError(f"{shown(word)} cannot be the name of an object", word)
                types_of.setdefault(word.text, set()).update(group.type_names)
    objects = {}
    for name, given in types_of.items():
        kinds = sorted(given - {ROOT_TYPE})
        objects[name] = "&".join(kinds) or ROOT_TYPE
        if len(kinds) > 1:
            new_types[objects[name]] = kinds
    return _with_more_types(replace(problem, objects=objects), new_types)


def signatures(lists: Iterable[Form], problem: Problem) -> dict[str, tuple[Variable, ...]]:
    """The predicates or the functions that these sections declare."""
    declared: dict[str, tuple[Variable, ...]] = {}
    for section in lists:
        for entry in section.items[1:]:
            if section.head == ":functions" and _is_result_type(entry):
                continue
            if isinstance(entry, Word) or not entry.head or entry.head.startswith(("?", ":")):
                raise FormError(f"expected a declaration such as (name ?x - type), found {shown(entry)}", entry)
            parameters = variables_in(entry.items[1:], problem)
            declared[entry.head] = _widened(declared.get(entry.head, parameters), parameters, entry)
    return declared


def _is_result_type(entry: SExpression) -> bool:
    """Whether this is part of the `- number` that may follow a function."""
    return isinstance(entry, Word) and entry.text in ("-", "number", "-number")


def _widened(earlier: tuple[Variable, ...], later: tuple[Variable, ...], entry: Form) -> tuple[Variable, ...]:
    """A signature that takes the arguments of both declarations."""
    if earlier == later:
        return earlier
    if len(earlier) != len(later):
        raise FormError(f"'{entry.head}' is declared with {len(earlier)} argument(s), and with {len(later)}", entry)
    widened = []
    for first, second in zip(earlier, later, strict=True):
        union = either([*alternatives(first.type), *alternatives(second.type)])
        widened.append(replace(first, type=union))
    return tuple(widened)
