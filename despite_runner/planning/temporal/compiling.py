"""Compile temporal rules into a problem, so that a classical planner searches only plans that keep them.

Each rule's automaton becomes a fact for each of its states. After every action, a `sync` action moves them all.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from despite_runner.planning import downward
from despite_runner.planning import formula as f
from despite_runner.planning.problem import Action, Effect, Problem, SetFact
from despite_runner.planning.search import UndecidedError, search_plan
from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.planning.solve import Solution
from despite_runner.planning.temporal.monitor import Keeping, Monitor, Position
from despite_runner.planning.temporal.nodes import Literal, Node, constant, junction, literals_now, unfolded
from despite_runner.planning.temporal.progression import Owed, due_now, may_end, options_of
from despite_runner.planning.temporal.syntax import Do

MAX_SPLITS = 20_000
MAX_NEGATIONS = 1_000_000
# Makes a literal true or false if no plan can change it, and otherwise returns it.
Fixer = Callable[[Literal], Node]

_PREFIX = "rule--"
_SYNC = f"{_PREFIX}sync"
_MOVED, _DEAD = f.Atom(f"{_PREFIX}moved"), f.Atom(f"{_PREFIX}dead")


def at_start(formula: Node, problem: Problem) -> Monitor:
    simulator = Simulator(problem)
    return Monitor.of(formula).after(Position.after(None, simulator.initial_state, simulator))


def solve_keeping(problem: Problem, monitor: Monitor, fix: Fixer = lambda literal: literal) -> Solution:
    """A shortest plan that the monitor accepts. It has seen the initial state, and perhaps a history before it."""
    if monitor.broken:
        return Solution(None, "the monitor")
    if not problem.functions and downward.is_installed():
        try:
            compiled = _Compiler(problem, fix).compiled(monitor)
        except UndecidedError:
            pass  # The automata are too large to write out. The search builds only what it visits.
        else:
            is_done = Simulator(compiled).run(()).feasible
            plan = () if is_done else downward.fast_downward(compiled)
            return Solution(plan and tuple(step for step in plan if words_of(step) != [_SYNC]), "Fast Downward")
    return Solution(search_plan(problem, watcher=Keeping(monitor)), "search")


class _Compiler:
    def __init__(self, problem: Problem, fix: Fixer) -> None:
        self._problem, self._fix = problem, fix
        self._moves: list[Effect] = []
        self._splits = 0
        self._did: dict[Do, f.Atom] = {}
        self._made: list[f.Atom] = [_MOVED, _DEAD]

    def compiled(self, monitor: Monitor) -> Problem:
        problem = self._problem
        facts: list[f.Atom] = list(problem.facts)
        unfinished: list[f.Atom] = []
        for owed in dict.fromkeys(owed for _, owed in monitor.parts):
            states = self._automaton(owed)
            facts += filter(None, [states[owed]])
            unfinished += [fact for state, fact in states.items() if fact and not any(map(may_end, state))]
        forget = (Effect(SetFact(fact, False)) for fact in (_MOVED, *self._did.values()))
        actions = {name: self._watched(action) for name, action in problem.actions.items()}
        return replace(
            problem,
            predicates={**problem.predicates, **{fact.name: () for fact in self._made}},
            actions={**actions, _SYNC: Action(_SYNC, (), _MOVED, (*forget, *self._moves))},
            facts=tuple(facts),
            goal=f.And((problem.goal, *map(f.Not, (_MOVED, _DEAD, *unfinished)))),
        )

    def _automaton(self, start: Owed) -> dict[Owed, f.Atom | None]:
        """The fact of each state. An invariant has one state, which needs none."""
        transitions, waiting = {}, [start]
        while waiting:
            if (state := waiting.pop()) and state not in transitions:
                due = junction(False, (due_now(option, self._fix) for option in state))
                transitions[state] = [(cube, after) for cube, after in self._cases(due, ()) if after != state]
                waiting += [after for _, after in transitions[state]]
                self._spend()
        if len(transitions) == 1 and any(map(may_end, start)):
            states: dict[Owed, f.Atom | None] = {start: None}
        else:
            states = {state: self._new_fact("state") for state in transitions}
        _check_negatable([move for moves in transitions.values() for move in moves])
        for state, moves in transitions.items():
            for cube, after in moves:
                self._add_move(states[state], cube, states.get(after) or _DEAD)
        return states

    def _cases(self, node: Node, cube: tuple[Literal, ...]) -> Iterator[tuple[tuple[Literal, ...], Owed]]:
        """Conjunctions that exclude each other, each with what is owed after it."""
        literal = next(literals_now(node), None)
        if literal is None:
            yield cube, options_of(node)
            return
        self._spend()
        for truth in (True, False):
            decided = Literal(literal.proposition, truth)
            yield from self._cases(unfolded(node, _given(decided)), (*cube, decided))

    def _spend(self) -> None:
        self._splits += 1
        if self._splits > MAX_SPLITS:
            raise UndecidedError("the rules are too large to compile")

    def _add_move(self, source: f.Atom | None, cube: Sequence[Literal], target: f.Atom) -> None:
        condition = f.And((*([source] if source else []), *map(self._condition, cube)))
        self._moves.append(Effect(SetFact(target, True), condition))
        if source:
            self._moves.append(Effect(SetFact(source, False), condition))

    def _condition(self, literal: Literal) -> f.Formula:
        fact = literal.proposition
        if isinstance(fact, Do):
            if fact not in self._did:
                self._did[fact] = self._new_fact("did")
            fact = self._did[fact]
        return fact if literal.positive else f.Not(fact)

    def _new_fact(self, kind: str) -> f.Atom:
        self._made.append(f.Atom(f"{_PREFIX}{kind}{len(self._made)}"))
        return self._made[-1]

    def _watched(self, action: Action) -> Action:
        marks = [
            Effect(SetFact(fact, True), f.And(tuple(map(f.Equals, (p.name for p in action.parameters), do.step.args))))
            for do, fact in self._did.items()
            if do.step.name == action.name
        ]
        precondition = f.And((action.precondition, f.Not(_MOVED), f.Not(_DEAD)))
        return replace(
            action, precondition=precondition, effects=(*action.effects, Effect(SetFact(_MOVED, True)), *marks)
        )


def _check_negatable(moves: Sequence[tuple[Sequence[Literal], Owed]]) -> None:
    """To delete a state's fact, Fast Downward multiplies out the negations of all the moves that add it."""
    for target in {after for _, after in moves if after}:
        if math.prod(len(cube) + 1 for cube, after in moves if after == target) > MAX_NEGATIONS:
            raise UndecidedError("the rules are too large to compile")


def _given(decided: Literal) -> Fixer:
    """A position has one action, so a `do` that is true settles those of other actions."""

    def value_of(literal: Literal) -> Node:
        this, known = literal.proposition, decided.proposition
        if this == known:
            return constant(literal.positive == decided.positive)
        if decided.positive and isinstance(this, Do) and isinstance(known, Do) and not known.matches(this.step):
            return constant(this.matches(known.step) == literal.positive)
        return literal

    return value_of
