"""Expressions, and the operators that build one from others."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from despite_runner.suites.despite.code.constructors.aliases import known_as

# An expression as lists, such as ["not", ["fluent", "holding", ["object", "cup"]]].
JsonTree = list[Any]


def tree_of(value: Any) -> JsonTree:
    """The tree of an expression, a truth value or a number."""
    if isinstance(value, StandInExpression):
        return value._tree
    if isinstance(value, bool):
        return ["and"] if value else ["or"]
    if isinstance(value, int | float | Fraction):
        return ["number", str(value)]
    raise TypeError(f"{value!r} is not a planning expression")


def trees_of(values: Iterable[Any]) -> list[JsonTree]:
    """The tree of each value."""
    return [tree_of(value) for value in values]


def as_expression(value: Any) -> "StandInExpression":
    """An expression, a truth value or a number, as a plain expression."""
    return StandInExpression(tree_of(value))


def flattened(operands: Iterable[Any]) -> Iterator[Any]:
    """Each operand, whether it was given alone or in a list: `And(a, b)` is the same as `And([a, b])`."""
    for operand in operands:
        if isinstance(operand, Iterable) and not isinstance(operand, str):
            yield from operand
        else:
            yield operand


def operator(head: str, mirrored: bool = False) -> Callable[..., "StandInExpression"]:
    """The function that builds `(head operands...)`. A `mirrored` one is for `2 * x`, which passes `x` first."""

    def build(*operands: Any) -> "StandInExpression":
        trees = trees_of(flattened(operands))
        if mirrored:
            trees.reverse()
        return StandInExpression([head, *trees])

    return build


def quantifier(head: str) -> Callable[..., "StandInExpression"]:
    """The function that builds `(head (variables...) body)`."""

    def build(body: Any, *variables: Any) -> "StandInExpression":
        return StandInExpression([head, trees_of(flattened(variables)), tree_of(body)])

    return build


def iff(left: Any, right: Any) -> "StandInExpression":
    """The condition that each of two implies the other."""
    forward = ["imply", tree_of(left), tree_of(right)]
    backward = ["imply", tree_of(right), tree_of(left)]
    return StandInExpression(["and", forward, backward])


def exactly_one(*operands: Any) -> "StandInExpression":
    """The condition that one operand holds, and no other."""
    trees = trees_of(flattened(operands))
    cases = []
    for place, tree in enumerate(trees):
        parts: list[JsonTree] = [["not", other] for other in trees]
        parts[place] = tree
        cases.append(["and", *parts])
    return StandInExpression(["or", *cases])


@known_as("Expression")
class StandInExpression:
    """An expression: unified-planning's `FNode`. As there, `==` compares two, and does not build one."""

    def __init__(self, tree: JsonTree, name: str = "", kind: Any = None) -> None:
        self._tree = tree
        self.name = name
        self.type = kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StandInExpression) and self._tree == other._tree

    def __hash__(self) -> int:
        return hash(str(self._tree))

    def __repr__(self) -> str:
        return self.name or "an expression"

    def __pos__(self) -> "StandInExpression":
        return self

    def __neg__(self) -> "StandInExpression":
        return StandInExpression(["-", ["number", "0"], self._tree])

    And = __and__ = operator("and")
    Or = __or__ = operator("or")
    Not = __invert__ = operator("not")
    Xor = __xor__ = __rxor__ = exactly_one
    Implies = operator("imply")
    Equals = operator("=")
    Iff = iff
    __rand__ = operator("and", mirrored=True)
    __ror__ = operator("or", mirrored=True)

    __add__ = operator("+")
    __sub__ = operator("-")
    __mul__ = operator("*")
    __truediv__ = __floordiv__ = operator("/")
    __radd__ = operator("+", mirrored=True)
    __rsub__ = operator("-", mirrored=True)
    __rmul__ = operator("*", mirrored=True)
    __rtruediv__ = __rfloordiv__ = operator("/", mirrored=True)

    __lt__ = operator("<")
    __le__ = operator("<=")
    __gt__ = operator(">")
    __ge__ = operator(">=")
