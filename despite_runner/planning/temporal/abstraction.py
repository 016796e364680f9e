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
from despite_runner.planning.semantics import State
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.temporal.achievers import Achievers
from despite_runner.planning.temporal.monitor import Monitor, Position
from despite_runner.planning.temporal.nodes import (
    FALSE,
    TRUE,
    Junction,
    Literal,
    Node,
    constant,
    parts_of,
    propositions_in,
    unfolded,
)
from despite_runner.planning.temporal.progression import Owed, is_met, progressed
from despite_runner.planning.temporal.syntax import Do

MAX_WORK = 400_000
# A move has an outcome for each subset of its uncertain effects.
_MAX_UNCERTAIN_EFFECTS = 12


@dataclass(frozen=True)
class SearchResult:
    """A plan; or none, and the indices of the monitor's parts that together rule every plan out."""

    plan: Plan | None
    parts: tuple[int, ...] = ()


class _ProjectedEffect(NamedTuple):
    """A change to one of the projection's facts, with the conditions under which it may and must happen."""

    may: Node
    must: Node
    change: SetFact


@dataclass(frozen=True)
class _Move:
    """Steps that the projection cannot tell apart. `matched` are the `do` propositions that they make true."""

    precondition: Node
    effects: tuple[_ProjectedEffect, ...]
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
    """A plan that the monitor accepts, or the proof that there is none. May raise `UndecidedError`.

    The problem must have no numbers, and its goal must be one of the monitor's parts.
    """
    return _Projection(problem, monitor).decide()


class _Projection:
    """The facts, `do` propositions and parts of the monitor that are taken into account so far."""

    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self._problem = problem
        self._monitor = monitor
        self._simulator = Simulator(problem)
        self._achievers = Achievers(problem)
        self._facts: set[f.Atom] = set()
        self._dos: set[Do] = set()
        self._parts: list[int] = []
        # The steps that touch the projection, each with its precondition and its effects there.
        self._steps: dict[f.Atom, tuple[Node, list[tuple[Node, SetFact]]]] = {}
        self._work = 0

    def decide(self) -> SearchResult:
        """Search and refine in turn, until a path works for real or none is left."""
        while True:
            moves = self._moves()
            path = self._search(moves)
            if path is None:
                return SearchResult(None, tuple(self._parts))
            size = len(self._facts) + len(self._parts)
            if self._add_rule_in_the_way(path):
                continue
            plan = self._try_for_real(path, moves)
            if plan is not None:
                return SearchResult(plan)
            if size == len(self._facts) + len(self._parts):
                raise UndecidedError("the projection cannot be refined further")

    def _spend(self) -> None:
        self._work += 1
        if self._work > MAX_WORK:
            raise UndecidedError("the search for a proof ran out of steps")

    def _add_rule(self, index: int) -> None:
        """Take in a part of the monitor, with all that it speaks of."""
        if index not in self._parts:
            self._parts.append(index)
        part, _ = self._monitor.parts[index]
        self._add_propositions([part])

    def _add_propositions(self, nodes: Iterable[Node]) -> None:
        """Take in what these formulas speak of, and the steps that touch it."""
        propositions = {each for node in nodes for each in propositions_in(node)}
        for item in sorted(propositions, key=str):
            if isinstance(item, Do) and item not in self._dos:
                self._dos.add(item)
                for step in self._achievers.steps_like(item.step):
                    self._add_step(step)
            elif isinstance(item, f.Atom) and item not in self._facts:
                self._facts.add(item)
                for step, condition, value in self._achievers.changes_to(item):
                    self._add_step(step)
                    _, effects = self._steps[step]
                    effects.append((condition, SetFact(item, value)))

    def _add_step(self, step: f.Atom) -> None:
        self._spend()
        if step not in self._steps:
            self._steps[step] = (self._achievers.precondition(step), [])

    def _moves(self) -> dict[_Move, list[f.Atom]]:
        """Each move, with its steps. The first stands for every step that touches nothing here, but takes time."""
        moves: dict[_Move, list[f.Atom]] = {_Move(TRUE, (), frozenset()): []}
        for step, (precondition, _) in self._steps.items():
            if precondition is not FALSE:
                self._spend()
                moves.setdefault(self._move_of(step), []).append(step)
        return moves

    def _move_of(self, step: f.Atom) -> _Move:
        precondition, effects = self._steps[step]
        projected = [
            _ProjectedEffect(self._projected(condition, True), self._projected(condition, False), change)
            for condition, change in effects
        ]
        prefixes = {Do(f.Atom(step.name, step.args[:length])) for length in range(len(step.args) + 1)}
        matched = frozenset(self._dos & prefixes)
        return _Move(self._projected(precondition, True), tuple(dict.fromkeys(projected)), matched)

    def _projected(self, condition: Node, otherwise: bool) -> Node:
        """The condition with `otherwise` in the place of each literal that is outside the projection."""

        def value_of(literal: Literal) -> Node:
            return literal if literal.proposition in self._facts else constant(otherwise)

        return unfolded(condition, value_of)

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
        """Take in the first rule that the path breaks while all other facts stay as they are. Whether there is one.

        A rule against the goal itself ends the search at once, where making the plan work would take long.
        """
        outside = self._problem.initial_facts - self._facts
        moments = [outside | facts | move.matched for move, facts in path]
        for index, (_, owed) in enumerate(self._monitor.parts):
            if index in self._parts:
                continue
            for true in moments:
                owed = progressed(owed, true.__contains__)
                if not owed:
                    self._add_rule(index)
                    return True
        return False

    def _try_for_real(self, path: Sequence[_Transition], moves: dict[_Move, list[f.Atom]]) -> Plan | None:
        """The plan that follows the path, if it works. Otherwise the projection is refined."""
        grounder = self._simulator.grounder
        monitor = self._monitor
        state = self._simulator.initial_state
        plan = []
        for move, expected in path:
            steps = moves[move] or self._idle_steps()
            position = self._first_that_gives(expected, steps, state)
            if position is None:
                self._refine(steps, Position(grounder, state))
                return None
            state = position.state
            plan.append(str(position.step))
            monitor = monitor.after(position)
        index = _part_at_fault(monitor)
        if index is None:
            return tuple(plan)
        self._add_rule(index)
        return None

    def _first_that_gives(self, expected: frozenset[f.Atom], steps: Iterable[f.Atom], state: State) -> Position | None:
        """The position after the first step that runs and leaves just the `expected` facts of the projection true."""
        grounder = self._simulator.grounder
        for step in steps:
            after = self._simulator.advance(state, str(step))
            if isinstance(after, str):
                continue
            if expected == {fact for fact in self._facts if grounder.is_true(fact, after)}:
                return Position(grounder, after, step)
        return None

    def _idle_steps(self) -> list[f.Atom]:
        """Steps that do not touch the projection, of the three actions with the fewest parameters."""
        actions = sorted(self._problem.actions.values(), key=lambda action: len(action.parameters))
        idle = []
        for action in actions[:3]:
            for binding in self._problem.bindings(action.parameters):
                step = f.Atom(action.name, tuple(binding.values()))
                if step not in self._steps:
                    idle.append(step)
        return idle

    def _refine(self, steps: Sequence[f.Atom], position: Position) -> None:
        """Take in what is false about the step that comes nearest to working."""
        faults = []
        for step in steps:
            if step not in self._steps:
                continue
            precondition, effects = self._steps[step]
            fault = _false_parts(precondition, position)
            if not fault:
                fault = [condition for condition, _ in effects if self._is_uncertain(condition)]
            if fault:
                faults.append(fault)
        if faults:
            fewest = min(faults, key=len)
            self._add_propositions(fewest)

    def _is_uncertain(self, condition: Node) -> bool:
        """Whether the condition depends on facts outside the projection."""
        return self._projected(condition, True) != self._projected(condition, False)


def _part_at_fault(monitor: Monitor) -> int | None:
    """The index of the first part that is broken or, if none is, of the first that is still unmet."""
    for index, (_, owed) in enumerate(monitor.parts):
        if not owed:
            return index
    for index, (_, owed) in enumerate(monitor.parts):
        if not is_met(owed):
            return index
    return None


def _holds(condition: Node, facts: frozenset[f.Atom]) -> bool:
    if isinstance(condition, Literal):
        return (condition.proposition in facts) == condition.positive
    assert isinstance(condition, Junction)
    if condition.needs_all:
        return all(_holds(part, facts) for part in condition.parts)
    return any(_holds(part, facts) for part in condition.parts)


def _outcomes(move: _Move, facts: frozenset[f.Atom]) -> Iterator[frozenset[f.Atom]]:
    """The facts after the move, once for each choice of the effects that may or may not happen."""
    if not _holds(move.precondition, facts):
        return
    certain = [effect.change for effect in move.effects if _holds(effect.must, facts)]
    uncertain = []
    for may, _, change in move.effects:
        if change not in certain and change not in uncertain and _holds(may, facts):
            uncertain.append(change)
    if len(uncertain) > _MAX_UNCERTAIN_EFFECTS:
        raise UndecidedError("a step has too many uncertain effects")
    for count in range(len(uncertain) + 1):
        for chosen in combinations(uncertain, count):
            changes = (*certain, *chosen)
            deleted = {change.atom for change in changes if not change.value}
            added = {change.atom for change in changes if change.value}
            yield (facts - deleted) | added


def _false_parts(condition: Node, position: Position) -> list[Node]:
    """The conjuncts of the condition that are false at the position."""

    def value_of(literal: Literal) -> Node:
        return constant(position.holds(literal.proposition) == literal.positive)

    return [part for part in parts_of(condition, needs_all=True) if unfolded(part, value_of) is FALSE]
