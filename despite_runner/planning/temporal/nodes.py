"""Ground temporal formulas, with negation only on literals.

A node is identified by its text, and the parts of a junction are sorted by theirs. So equal formulas are
equal nodes, and no result depends on the order of a set.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from despite_runner.planning.formula import Atom, Comparison, form
from despite_runner.planning.temporal.syntax import Do

Proposition: TypeAlias = Atom | Comparison | Do


class Node:
    text: str

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def negated(self) -> Node:
        raise NotImplementedError


class Literal(Node):
    def __init__(self, proposition: Proposition, positive: bool = True) -> None:
        self.proposition, self.positive = proposition, positive
        self.text = str(proposition) if positive else form("not", proposition)

    def negated(self) -> Node:
        return Literal(self.proposition, not self.positive)


class Junction(Node):
    """Build one with `junction`."""

    def __init__(self, needs_all: bool, parts: tuple[Node, ...]) -> None:
        self.needs_all, self.parts = needs_all, parts
        self.text = form("and" if needs_all else "or", *parts)

    def negated(self) -> Node:
        return junction(not self.needs_all, (part.negated() for part in self.parts))


class Next(Node):
    """At the last position a strong next is false, and a weak one is true."""

    def __init__(self, body: Node, strong: bool) -> None:
        self.body, self.strong = body, strong
        self.text = form("next" if strong else "weak-next", body)

    def negated(self) -> Node:
        return Next(self.body.negated(), not self.strong)


class Until(Node):
    """If `strong`: `right` comes within `bound` steps, and `left` holds before it. If not, its dual, release."""

    def __init__(self, left: Node, right: Node, strong: bool, bound: int | None = None) -> None:
        self.left, self.right, self.strong, self.bound = left, right, strong, bound
        limit = [] if bound is None else [bound]
        if left is constant(strong):
            name = ("eventually" if bound is None else "within") if strong else "always"
            self.text = form(name, *limit, right)
        else:
            self.text = form("until" if strong else "release", *limit, left, right)

    def negated(self) -> Node:
        return until(self.left.negated(), self.right.negated(), not self.strong, self.bound)


# The only empty junctions, so `is` can test for them.
TRUE, FALSE = Junction(True, ()), Junction(False, ())


def constant(value: bool) -> Node:
    return TRUE if value else FALSE


def junction(needs_all: bool, parts: Iterable[Node]) -> Node:
    """Stops reading `parts` as soon as one decides the result."""
    deciding = constant(not needs_all)
    kept: set[Node] = set()
    for part in parts:
        if part is deciding:
            return deciding
        kept.update(parts_of(part, needs_all))
    if len(kept) == 1:
        return kept.pop()
    return Junction(needs_all, tuple(sorted(kept, key=repr))) if kept else constant(needs_all)


def parts_of(node: Node, needs_all: bool) -> tuple[Node, ...]:
    return node.parts if isinstance(node, Junction) and node.needs_all == needs_all else (node,)


def until(left: Node, right: Node, strong: bool, bound: int | None = None) -> Node:
    """`always` is moved inside `and`, and `eventually` inside `or`, so that the parts can be kept apart."""
    if right in (TRUE, FALSE) or bound == 0:
        return right
    if left is constant(strong) and bound is None:
        return junction(not strong, (Until(left, part, strong) for part in _spread(right, not strong)))
    return Until(left, right, strong, bound)


def _spread(node: Node, needs_all: bool) -> Sequence[Node]:
    """The parts of a junction. (or a (and b c)) counts as the `and` of (or a b) and (or a c)."""
    outer = parts_of(node, not needs_all)
    inner = [part for part in outer if isinstance(part, Junction)]
    if len(outer) == 1 or len(inner) != 1:
        return parts_of(node, needs_all)
    others = [part for part in outer if part is not inner[0]]
    return [junction(not needs_all, (*others, part)) for part in inner[0].parts]


def unfolded(node: Node, value_of: Callable[[Literal], Node] = lambda literal: literal) -> Node:
    """The same formula as a junction of what must hold now and of `Next` nodes."""
    if isinstance(node, Literal):
        return value_of(node)
    if isinstance(node, Junction):
        return junction(node.needs_all, (unfolded(part, value_of) for part in node.parts))
    if not isinstance(node, Until):
        return node
    right = unfolded(node.right, value_of)
    if right is constant(node.strong):
        return right
    rest = node if node.bound is None else until(node.left, node.right, node.strong, node.bound - 1)
    waiting = junction(node.strong, (unfolded(node.left, value_of), Next(rest, node.strong)))
    return junction(not node.strong, (right, waiting))


def literals_now(node: Node) -> Iterator[Literal]:
    """Those of an unfolded formula that speak of the current position."""
    if isinstance(node, Literal):
        yield node
    elif isinstance(node, Junction):
        for part in node.parts:
            yield from literals_now(part)


def propositions_in(node: Node) -> Iterator[Proposition]:
    if isinstance(node, Literal):
        yield node.proposition
    elif isinstance(node, Next):
        yield from propositions_in(node.body)
    elif isinstance(node, Junction | Until):
        for part in node.parts if isinstance(node, Junction) else (node.left, node.right):
            yield from propositions_in(part)
