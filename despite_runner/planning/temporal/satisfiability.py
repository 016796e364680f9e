"""Satisfiability and equivalence, each with a trace to show for it.

Facts may change freely from one position to the next: the domain's actions are not consulted. But a
position has at most one action, the first has none, and its comparisons must fit together.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from despite_runner.planning.formula import Atom, Comparison, Number, fluents_in, form
from despite_runner.planning.problem import Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.semantics import compare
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
    is_met,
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
        """Whether a fact, a comparison or a `do` is true here."""
        if isinstance(proposition, Atom):
            return proposition in self.facts
        if isinstance(proposition, Comparison):
            fluents = (*fluents_in(proposition.left), *fluents_in(proposition.right))
            return compare(proposition, {fluent: self.values.get(fluent, Fraction(0)) for fluent in fluents})
        return proposition.matches(self.step)

    def value_of(self, literal: Literal) -> Node:
        """`TRUE` if the literal holds here, and otherwise `FALSE`."""
        return constant(self.holds(literal.proposition) == literal.positive)

    def __str__(self) -> str:
        parts = []
        if self.step:
            parts.append(str(Do(self.step)))
        parts += map(str, sorted(self.facts))
        for fluent, value in sorted(self.values.items()):
            parts.append(form("=", fluent, Number(value)))
        return " ".join(parts) or "nothing"


def witness(formula: Node, problem: Problem, max_work: int = MAX_WORK) -> list[Moment] | None:
    """A trace that satisfies the formula, or None if none does. May raise `UndecidedError`."""
    return _TraceSearch(problem, max_work).witness([formula])


def counterexample(first: Node, second: Node, problem: Problem, max_work: int = MAX_WORK) -> list[Moment] | None:
    """A trace that satisfies just one of the two, or None if they are equivalent. May raise `UndecidedError`."""
    search = _TraceSearch(problem, max_work)
    for kept, other in ((first, second), (second, first)):
        shared = set(parts_of(kept, needs_all=True))
        for part in parts_of(other, needs_all=True):
            if part in shared:
                continue
            trace = search.witness([part.negated(), kept])
            if trace:
                return trace
    return None


def satisfies(trace: Sequence[Moment], formula: Node) -> bool:
    """Whether the formula holds on the whole trace."""
    owed = owed_at_start(formula)
    for moment in trace:
        owed = progressed(owed, moment.holds)
    return is_met(owed)


class _Branch(NamedTuple):
    """A position that is partly chosen: what is still due at it, and the truth given to each comparison so far."""

    due: Node
    moment: Moment
    compared: dict[Comparison, bool]


class _TraceSearch:
    """Looks for traces that satisfy formulas, all on one budget of work."""

    def __init__(self, problem: Problem, max_work: int) -> None:
        self._problem = problem
        self._work_left = max_work

    def witness(self, formulas: Sequence[Node]) -> list[Moment] | None:
        """A trace that satisfies all the formulas, or None if none does.

        Takes in a conjunct only when the trace so far breaks it. Most of a quantifier's never matter.
        """
        conjuncts: list[Node] = []
        for formula in formulas:
            conjuncts += parts_of(formula, needs_all=True)
        needed: list[Node] = []
        while trace := self._trace_for(junction(True, needed)):
            broken = self._first_broken(conjuncts, trace)
            if broken is None:
                return trace
            needed.append(broken)
        return None

    def _first_broken(self, formulas: Sequence[Node], trace: Sequence[Moment]) -> Node | None:
        for formula in formulas:
            self._spend(formula, times=len(trace))
            if not satisfies(trace, formula):
                return formula
        return None

    def _spend(self, node: Node, times: int = 1) -> None:
        """Count the work of rewriting a formula so many times."""
        self._work_left -= (len(node.text) + 100) * times
        if self._work_left < 0:
            raise UndecidedError("the formulas are too large to decide")

    def _trace_for(self, formula: Node) -> list[Moment] | None:
        """A trace that satisfies the formula, or None.

        The search is depth first, so that a formula with many ways to go on need not have them all listed.
        """
        (start,) = owed_at_start(formula)
        # Each moment of the trace so far, with the untried ways to go on from it. The first is only a placeholder.
        stack = [(Moment(), self._ways_on(start, is_first=True))]
        seen = set()
        while stack:
            _, untried = stack[-1]
            way = next(untried, None)
            if way is None:
                stack.pop()
                continue
            moment, option = way
            if may_end(option):
                earlier = [each for each, _ in stack[1:]]
                return [*earlier, moment]
            if option not in seen:
                seen.add(option)
                stack.append((moment, self._ways_on(option, is_first=False)))
        return None

    def _ways_on(self, option: Option, is_first: bool) -> Iterator[tuple[Moment, Option]]:
        """Each moment that does what the option asks of the next position, with an option that is open after it."""
        due = due_now(option)
        self._spend(due)
        seen: set[Node] = set()
        steps = [None] if is_first else self._distinct_steps(due)
        for step in steps:
            stack = [_Branch(self._given(due, step), Moment(step), {})]
            while stack:
                branch = stack.pop()
                if branch.due == FALSE:
                    continue
                literal = _next_to_decide(branch.due)
                # With no comparison left, what can follow does not depend on the choices that led here.
                if literal is None or isinstance(literal.proposition, Atom):
                    if branch.due in seen:
                        continue
                    seen.add(branch.due)
                if literal is not None:
                    stack += self._split(branch, literal)
                    continue
                for following in sorted(options_of(branch.due), key=_simplest_first):
                    yield branch.moment, following

    def _split(self, branch: _Branch, literal: Literal) -> Iterator[_Branch]:
        """A branch for each truth that the literal can have. The true one comes last, and so is tried first."""
        proposition = literal.proposition
        for truth in (not literal.positive, literal.positive):
            rest = self._assigned(branch.due, proposition, truth)
            if isinstance(proposition, Atom):
                moment = branch.moment
                if truth:
                    moment = replace(moment, facts=moment.facts | {proposition})
                yield _Branch(rest, moment, branch.compared)
            elif isinstance(proposition, Comparison):
                wanted = branch.compared | {proposition: truth}
                values = values_for(wanted)
                if values is not None:
                    yield _Branch(rest, replace(branch.moment, values=values), wanted)

    def _assigned(self, due: Node, proposition: Proposition, truth: bool) -> Node:
        """What is left of `due` once the proposition has this truth."""

        def value_of(literal: Literal) -> Node:
            return constant(literal.positive == truth) if literal.proposition == proposition else literal

        self._spend(due)
        return unfolded(due, value_of)

    def _given(self, due: Node, step: Atom | None) -> Node:
        """What is left of `due` once the position's step is known."""
        moment = Moment(step)

        def value_of(literal: Literal) -> Node:
            return moment.value_of(literal) if isinstance(literal.proposition, Do) else literal

        self._spend(due)
        return unfolded(due, value_of)

    def _distinct_steps(self, due: Node) -> Iterator[Atom | None]:
        """A step for each way to make the formula's `do` literals true or false."""
        yield None
        named: dict[Do, None] = {}
        for literal in literals_now(due):
            if isinstance(literal.proposition, Do):
                named[literal.proposition] = None
        for do in named:
            longer = [other for other in named if other != do and do.matches(other.step)]
            step = self._step_like(do, but=longer)
            if step is not None:
                yield step

    def _step_like(self, do: Do, but: Sequence[Do]) -> Atom | None:
        """The first step that matches `do` and none of the others."""
        name, given = do.step
        left_out = self._problem.actions[name].parameters[len(given) :]
        for binding in self._problem.bindings(left_out):
            step = Atom(name, (*given, *binding.values()))
            if not any(other.matches(step) for other in but):
                return step
        return None


def _next_to_decide(due: Node) -> Literal | None:
    """The literal to split on, or None if none is left.

    Comparisons come first: facts constrain nothing else, so what is left after them can be remembered.
    """
    literals = list(literals_now(due))
    for literal in literals:
        if isinstance(literal.proposition, Comparison):
            return literal
    return literals[0] if literals else None


def _simplest_first(option: Option) -> tuple[bool, int, list[str]]:
    """A sort key: options that let the trace end, and then those with the fewest duties."""
    return not may_end(option), len(option), sorted(duty.text for duty in option)
