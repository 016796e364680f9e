"""Satisfiability and equivalence, each with a trace to show for it.

Facts may change freely from one position to the next: the domain's actions are not consulted. But a
position has at most one action, the first has none, and its comparisons must fit together.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from despite_runner.planning.formula import Atom, Comparison, Number, fluents_in, form
from despite_runner.planning.ground import compare
from despite_runner.planning.problem import Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.temporal.arithmetic import values_for
from despite_runner.planning.temporal.nodes import (
    FALSE,
    Literal,
    Node,
    Proposition,
    constant,
    junction,
    literals_now,
    parts_of,
    unfolded,
)
from despite_runner.planning.temporal.progression import (
    Option,
    due_now,
    may_end,
    options_of,
    owed_at_start,
    progressed,
)
from despite_runner.planning.temporal.syntax import Do

# Characters of formula rewritten, which is a second or two. A count stops every machine at the same place.
MAX_WORK = 20_000_000


@dataclass(frozen=True)
class Moment:
    """A position of a made-up trace. Other facts are false, and other fluents 0."""

    step: Atom | None = None
    facts: frozenset[Atom] = frozenset()
    values: Mapping[Atom, Fraction] = field(default_factory=dict)

    def holds(self, proposition: Proposition) -> bool:
        if isinstance(proposition, Comparison):
            fluents = (*fluents_in(proposition.left), *fluents_in(proposition.right))
            return compare(proposition, {fluent: self.values.get(fluent, Fraction(0)) for fluent in fluents})
        return proposition in self.facts if isinstance(proposition, Atom) else proposition.matches(self.step)

    def value_of(self, literal: Literal) -> Node:
        return constant(self.holds(literal.proposition) == literal.positive)

    def __str__(self) -> str:
        values = (form("=", fluent, Number(value)) for fluent, value in sorted(self.values.items()))
        parts = [*([Do(self.step)] if self.step else []), *sorted(self.facts), *values]
        return " ".join(map(str, parts)) or "nothing"


def witness(formula: Node, problem: Problem, max_work: int = MAX_WORK) -> list[Moment] | None:
    """A trace that satisfies the formula, or None if none does. May raise `UndecidedError`."""
    return _Search(problem, max_work).witness([formula])


def counterexample(first: Node, second: Node, problem: Problem, max_work: int = MAX_WORK) -> list[Moment] | None:
    """A trace that satisfies just one of the two, or None if they are equivalent. May raise `UndecidedError`."""
    search = _Search(problem, max_work)
    for kept, other in ((first, second), (second, first)):
        shared = set(parts_of(kept, needs_all=True))
        for part in parts_of(other, needs_all=True):
            if part not in shared and (trace := search.witness([part.negated(), kept])):
                return trace
    return None


def satisfies(trace: Sequence[Moment], formula: Node) -> bool:
    owed = owed_at_start(formula)
    for moment in trace:
        owed = progressed(owed, moment.holds)
    return any(map(may_end, owed))


class _Search:
    def __init__(self, problem: Problem, max_work: int) -> None:
        self._problem = problem
        self._work_left = max_work

    def witness(self, formulas: Sequence[Node]) -> list[Moment] | None:
        """Takes in a conjunct only when the trace so far breaks it. Most of a quantifier's never matter."""
        conjuncts = [part for formula in formulas for part in parts_of(formula, needs_all=True)]
        needed: list[Node] = []
        while trace := self._trace_for(junction(True, needed)):
            broken = next((part for part in conjuncts if not satisfies(trace, self._paid(part, len(trace)))), None)
            if broken is None:
                return trace
            needed.append(broken)
        return None

    def _paid(self, node: Node, times: int = 1) -> Node:
        self._work_left -= (len(node.text) + 100) * times
        if self._work_left < 0:
            raise UndecidedError("the formulas are too large to decide")
        return node

    def _trace_for(self, formula: Node) -> list[Moment] | None:
        """Depth first, so that a formula with many ways to go on need not have them all listed."""
        (start,) = owed_at_start(formula)
        stack, seen = [(Moment(), self._ways_on(start, is_first=True))], set()
        while stack:
            moment, option = next(stack[-1][1], (None, start))
            if moment is None:
                stack.pop()
            elif may_end(option):
                return [*(earlier for earlier, _ in stack[1:]), moment]
            elif option not in seen:
                seen.add(option)
                stack.append((moment, self._ways_on(option, is_first=False)))
        return None

    def _ways_on(self, option: Option, is_first: bool) -> Iterator[tuple[Moment, Option]]:
        due = self._paid(due_now(option))
        seen: set[Node] = set()
        for step in [None] if is_first else self._distinct_steps(due):
            stack: list[tuple[Node, Moment, dict[Comparison, bool]]] = [(self._given(due, step), Moment(step), {})]
            while stack:
                node, moment, compared = stack.pop()
                literal = _next_to_decide(node)
                is_free = literal is None or isinstance(literal.proposition, Atom)
                if node == FALSE or (is_free and node in seen):
                    continue
                seen.update([node] if is_free else [])
                if literal:
                    stack += self._branches(node, literal, moment, compared)
                else:
                    yield from ((moment, each) for each in sorted(options_of(node), key=_simplest_first))

    def _branches(
        self, node: Node, literal: Literal, moment: Moment, compared: dict[Comparison, bool]
    ) -> Iterator[tuple[Node, Moment, dict[Comparison, bool]]]:
        """The branch that makes the literal true comes last, and so is tried first."""
        proposition = literal.proposition
        for truth in (not literal.positive, literal.positive):
            rest = self._assigned(node, proposition, truth)
            if isinstance(proposition, Atom):
                yield rest, replace(moment, facts=moment.facts | {proposition}) if truth else moment, compared
            elif isinstance(proposition, Comparison):
                wanted = compared | {proposition: truth}
                if (values := values_for(wanted)) is not None:
                    yield rest, replace(moment, values=values), wanted

    def _assigned(self, node: Node, proposition: Proposition, truth: bool) -> Node:
        return unfolded(
            self._paid(node),
            lambda each: constant(each.positive == truth) if each.proposition == proposition else each,
        )

    def _given(self, node: Node, step: Atom | None) -> Node:
        moment = Moment(step)
        return unfolded(
            self._paid(node), lambda each: moment.value_of(each) if isinstance(each.proposition, Do) else each
        )

    def _distinct_steps(self, node: Node) -> Iterator[Atom | None]:
        """A step for each way to make the formula's `do` literals true or false."""
        yield None
        named = dict.fromkeys(each.proposition for each in literals_now(node) if isinstance(each.proposition, Do))
        for do in named:
            longer = [other for other in named if other != do and do.matches(other.step)]
            rest = self._problem.actions[do.step.name].parameters[len(do.step.args) :]
            steps = (Atom(do.step.name, (*do.step.args, *b.values())) for b in self._problem.bindings(rest))
            if step := next((each for each in steps if not any(other.matches(each) for other in longer)), None):
                yield step


def _next_to_decide(node: Node) -> Literal | None:
    """Comparisons first: facts constrain nothing else, so what is left after them can be remembered."""
    literals = list(literals_now(node))
    return next((each for each in literals if isinstance(each.proposition, Comparison)), next(iter(literals), None))


def _simplest_first(option: Option) -> tuple[bool, int, list[str]]:
    return not may_end(option), len(option), sorted(duty.text for duty in option)
