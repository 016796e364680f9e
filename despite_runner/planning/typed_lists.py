"""PDDL's typed lists, such as `a b - truck c - (either truck plane) d`."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from despite_runner.planning.formula import Variable
from despite_runner.planning.problem import ROOT_TYPE, Problem, either
from despite_runner.planning.sexpr import Form, FormError, SExpression, Word, shown
from despite_runner.support.errors import suggestion

# Editors put these for a hyphen between spaces. Taken for a name, one would leave the names before it with no type.
_TYPESET_DASHES = ("\u2013", "\u2014")


class Group(NamedTuple):
    """Names that share a type. `types` is what an `either` lists, or one word, or nothing if no type is given."""

    names: list[Word]
    types: list[Word]
    start: int
    end: int

    @property
    def type_names(self) -> list[str]:
        """The names of its types, which is the root type if none is given."""
        return [word.text for word in self.types] or [ROOT_TYPE]


def groups_in(items: Sequence[SExpression], types: Container[str] | None = None) -> list[Group]:
    """The groups of a typed list. The dash may touch the name before it, or the type after it.

    An object's own name may end in a dash, as `rh-` does. For a list of objects, give the `types` that can follow one.
    """
    groups: list[Group] = []
    names: list[Word] = []
    remaining = iter(_with_dashes_apart(items, types))
    for item in remaining:
        if isinstance(item, Form):
            raise FormError(f"expected a name, found {shown(item)}", item)
        if item.text != "-":
            names.append(item)
            continue
        written = next(remaining, None)
        if written is None:
            raise FormError("expected a type after '-'", item)
        start = names[0].start if names else item.start
        groups.append(Group(names, _listed_types(written), start, written.end))
        names = []
    if names:
        groups.append(Group(names, [], names[0].start, names[-1].end))
    return groups


def _with_dashes_apart(items: Sequence[SExpression], types: Container[str] | None) -> list[SExpression]:
    """The items with each dash that gives a type as a word of its own."""
    apart: list[SExpression] = []
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Form) or item.text == "-":
            apart.append(item)
        elif item.text in _TYPESET_DASHES:
            apart.append(Word("-", item.start, item.end))
        elif item.text.startswith("-"):
            apart += [Word("-", item.start, item.start + 1), Word(item.text[1:], item.start + 1, item.end)]
        elif item.text.endswith("-") and _may_be_a_type(following, types):
            apart += [Word(item.text[:-1], item.start, item.end - 1), Word("-", item.end - 1, item.end)]
        else:
            apart.append(item)
    return apart


def _may_be_a_type(node: SExpression | None, types: Container[str] | None) -> bool:
    if node is None:
        return False
    if isinstance(node, Form):
        return True
    if node.text.startswith(("-", "?")):
        return False
    return types is None or node.text in types


def _listed_types(node: SExpression) -> list[Word]:
    """The type after a dash, or those that an `(either ...)` there lists."""
    if isinstance(node, Word):
        return [node]
    if node.head != "either" or node.forms or len(node.words) < 2:
        raise FormError(f"expected a type or (either type ...), found {shown(node)}", node)
    return node.words[1:]


def check_types(group: Group, problem: Problem) -> None:
    """Raise `FormError` if the group has a type that the problem does not declare."""
    for word in group.types:
        if word.text != ROOT_TYPE and word.text not in problem.parent_types:
            hint = suggestion(word.text, [ROOT_TYPE, *problem.parent_types])
            raise FormError(f"unknown type {shown(word)}{hint}", word)


def variables_in(items: Sequence[SExpression], problem: Problem) -> tuple[Variable, ...]:
    """The variables that a typed list declares."""
    variables = []
    for group in groups_in(items):
        check_types(group, problem)
        kind = either(group.type_names)
        for name in group.names:
            if not name.text.startswith("?"):
                raise FormError(f"the variable {shown(name)} must start with '?'", name)
            variables.append(Variable(name.text, kind))
    return tuple(variables)
