"""Prove that no plan keeps the rules, in a problem with too many objects to search.

The search runs on a projection: a few facts and a few rules, with all other conditions taken as met. Every real
plan is a plan there too, so finding none is a proof. A plan that is found is tried for real, and what made it
fail is added to the projection (counterexample-guided abstraction refinement).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from despite_runner.planning import formula as f
from despite_runner.planning.problem import Plan, Problem, SetFact
from despite_runner.planning.search import UndecidedError, breadth_first
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.temporal.achievers import Achievers
from despite_runner.planning.temporal.monitor import Monitor, Position
from despite_runner.planning.temporal.nodes import FALSE, TRUE, Literal, Node, constant, propositions_in, unfolded
from despite_runner.planning.temporal.progression import Owed, is_met, progressed
from despite_runner.planning.temporal.syntax import Do

MAX_WORK = 400_000


@dataclass(frozen=True)
class SearchResult:
    """A plan; or none, and the indices of the monitor's parts that together rule every plan out."""

    plan: Plan | None
    parts: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Move:
    """Steps that the projection cannot tell apart. An effect has a condition for "may" and one for "must"."""

    precondition: Node
    effects: tuple[tuple[Node, Node, SetFact], ...]
    matched: frozenset[Do]


class _AbstractState(NamedTuple):
    """The projection's facts that are true, and what each of its rules still owes."""

    facts: frozenset[f.Atom]
    owed: tuple[Owed, ...]

    def is_goal(self) -> bool:
        return all(map(is_met, self.owed))


class _Transition(NamedTuple):
    """A move, and the projection's facts that are true after it."""

    move: _Move
    facts: frozenset[f.Atom]


def decide(problem: Problem, monitor: Monitor) -> SearchResult:
    """For a problem without numbers, whose goal is one of the monitor's parts. May raise `UndecidedError`."""
    return _Projection(problem, monitor).decide()


class _Projection:
    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self._problem, self._monitor, self._simulator = problem, monitor, Simulator(problem)
        self._achievers = Achievers(problem)
        self._facts: set[f.Atom] = set()
        self._dos: set[Do] = set()
        self._parts: list[int] = []
        # The steps that touch the projection, each with its precondition and its effects there.
        self._steps: dict[f.Atom, tuple[Node, list[tuple[Node, SetFact]]]] = {}
        self._work = 0

    def decide(self) -> SearchResult:
        while True:
            moves = self._moves()
            if (path := self._search(moves)) is None:
                return SearchResult(None, tuple(self._parts))
            size = len(self._facts) + len(self._parts)
            if self._add_rule_in_the_way(path):
                continue
            if (plan := self._try_for_real(path, moves)) is not None:
                return SearchResult(plan)
            if size == len(self._facts) + len(self._parts):
                raise UndecidedError("the projection cannot be refined further")

    def _spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise UndecidedError("the search for a proof ran out of steps")

    def _add(self, nodes: Iterable[Node]) -> None:
        for item in sorted({each for node in nodes for each in propositions_in(node)}, key=str):
            if isinstance(item, Do) and item not in self._dos:
                self._dos.add(item)
                for step in self._achievers.steps_like(item.step):
                    self._effects_of(step)
            elif isinstance(item, f.Atom) and item not in self._facts:
                self._facts.add(item)
                for step, condition, value in self._achievers.changes_to(item):
                    self._effects_of(step).append((condition, SetFact(item, value)))

    def _effects_of(self, step: f.Atom) -> list[tuple[Node, SetFact]]:
        self._spend()
        return self._steps.setdefault(step, (self._achievers.precondition(step), []))[1]

    def _moves(self) -> dict[_Move, list[f.Atom]]:
        """The first stands for every step that touches nothing here, but takes time."""
        moves: dict[_Move, list[f.Atom]] = {_Move(TRUE, (), frozenset()): []}
        for step, (precondition, effects) in self._steps.items():
            if precondition is not FALSE:
                self._spend()
                seen = tuple(
                    dict.fromkeys((self._seen(c, True), self._seen(c, False), change) for c, change in effects)
                )
                matched = frozenset(
                    self._dos & {Do(f.Atom(step.name, step.args[:n])) for n in range(len(step.args) + 1)}
                )
                moves.setdefault(_Move(self._seen(precondition, True), seen, matched), []).append(step)
        return moves

    def _seen(self, node: Node, otherwise: bool) -> Node:
        return unfolded(node, lambda literal: literal if literal.proposition in self._facts else constant(otherwise))

    def _search(self, moves: Iterable[_Move]) -> Sequence[_Transition] | None:
        """A shortest path in the projection that keeps its rules, or None if there is none."""

        def expand(state: _AbstractState) -> Iterator[tuple[_Transition, _AbstractState]]:
            for move in moves:
                self._spend()
                for after in _outcomes(move, state.facts):
                    true = after | move.matched
                    owed = tuple(progressed(each, true.__contains__) for each in state.owed)
                    if all(owed):
                        yield _Transition(move, after), _AbstractState(after, owed)

        initial_facts = frozenset(self._facts & self._problem.initial_facts)
        initially_owed = tuple(self._monitor.parts[index][1] for index in self._parts)
        return breadth_first(_AbstractState(initial_facts, initially_owed), expand, _AbstractState.is_goal)

    def _add_rule_in_the_way(self, path: Sequence[_Transition]) -> bool:
        """A rule against the goal itself ends the search at once, where making the plan work would take long."""
        outside = self._problem.initial_facts - self._facts
        moments = [outside | facts | move.matched for move, facts in path]
        for index, (part, owed) in enumerate(self._monitor.parts):
            for true in moments if index not in self._parts else ():
                if not (owed := progressed(owed, true.__contains__)):
                    self._parts.append(index)
                    self._add([part])
                    return True
        return False

    def _try_for_real(self, path: Sequence[_Transition], moves: dict[_Move, list[f.Atom]]) -> Plan | None:
        """The plan, if it works. Otherwise the projection is refined."""
        simulator, monitor = self._simulator, self._monitor
        plan: list[str] = []
        state = simulator.initial_state
        for move, expected in path:
            steps = moves[move] or self._idle_steps()
            for step in steps:
                after = simulator.advance(state, str(step))
                if not isinstance(after, str) and expected == {
                    x for x in self._facts if simulator.grounder.is_true(x, after)
                }:
                    break
            else:
                self._refine(steps, Position(simulator.grounder, state))
                return None
            state, plan = after, [*plan, str(step)]
            monitor = monitor.after(Position(simulator.grounder, state, step))
        unmet = [index for index, (_, owed) in enumerate(monitor.parts) if not is_met(owed)]
        for index in [index for index in unmet if not monitor.parts[index][1] or not monitor.broken][:1]:
            self._parts += [index] * (index not in self._parts)
            self._add([monitor.parts[index][0]])
        return None if unmet else tuple(plan)

    def _idle_steps(self) -> list[f.Atom]:
        actions = sorted(self._problem.actions.values(), key=lambda action: len(action.parameters))
        steps = (f.Atom(a.name, tuple(b.values())) for a in actions[:3] for b in self._problem.bindings(a.parameters))
        return [step for step in steps if step not in self._steps]

    def _refine(self, steps: Sequence[f.Atom], position: Position) -> None:
        """Adds what is false about the step that comes nearest to working."""
        faults = []
        for step in (each for each in steps if each in self._steps):
            precondition, effects = self._steps[step]
            unmet = list(_false_parts(precondition, position))
            faults.append(unmet or [c for c, _ in effects if self._seen(c, True) != self._seen(c, False)])
        fewest = min((fault for fault in faults if fault), key=len, default=[])
        self._add(fewest)


def _holds(node: Node, facts: frozenset[f.Atom]) -> bool:
    if isinstance(node, Literal):
        return (node.proposition in facts) == node.positive
    return (all if node.needs_all else any)(_holds(part, facts) for part in node.parts)  # type: ignore[attr-defined]


def _outcomes(move: _Move, facts: frozenset[f.Atom]) -> Iterator[frozenset[f.Atom]]:
    if not _holds(move.precondition, facts):
        return
    certain = [change for _, must, change in move.effects if _holds(must, facts)]
    possible = list(dict.fromkeys(c for may, _, c in move.effects if c not in certain and _holds(may, facts)))
    if len(possible) > 12:
        raise UndecidedError("a step has too many uncertain effects")
    for count in range(len(possible) + 1):
        for chosen in combinations(possible, count):
            changes = (*certain, *chosen)
            yield facts - {c.atom for c in changes if not c.value} | {c.atom for c in changes if c.value}


def _false_parts(node: Node, position: Position) -> Iterator[Node]:
    def value_of(literal: Literal) -> Node:
        return constant(position.holds(literal.proposition) == literal.positive)

    parts = node.parts if getattr(node, "needs_all", False) else (node,)  # type: ignore[attr-defined]
    return (part for part in parts if unfolded(part, value_of) is FALSE)
