"""Breadth-first search: over any state space, and for a plan in the problems that Fast Downward cannot take."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import Plan, Problem, with_zeros
from despite_runner.planning.relevance import relevant_operators
from despite_runner.planning.semantics import Operator, State
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.steps import operators_of, successors

# Numbers can make a state space endless. A count, unlike a clock, stops every machine at the same place.
MAX_STATES = 200_000

_Vertex = TypeVar("_Vertex")
_Edge = TypeVar("_Edge")


class UndecidedError(Exception):
    """The planner found no plan, and no proof that there is none."""


def breadth_first(
    start: _Vertex,
    expand: Callable[[_Vertex], Iterable[tuple[_Edge, _Vertex]]],
    is_goal: Callable[[_Vertex], bool],
    *,
    key: Callable[[_Vertex], Hashable] = lambda state: state,
    max_states: float = math.inf,
    limit_message: str = "the search saw too many states",
    early_goal_test: bool = False,
) -> tuple[_Edge, ...] | None:
    """The steps of a shortest path from `start` to a goal, or None if no goal can be reached.

    `expand` gives each step from a state, with the state that it leads to. Its order picks among equally short paths.
    States with the same `key` count as one, and more than `max_states` of them raise `UndecidedError(limit_message)`.

    A state is tested when its turn comes to be expanded. With `early_goal_test` it is tested as soon as it is reached,
    which finds the same path after fewer states, and so may find one where the limit would have come first.
    """
    frontier: deque[tuple[_Vertex, tuple[_Edge, ...]]] = deque([(start, ())])
    seen = {key(start)}
    while frontier:
        state, path = frontier.popleft()
        if is_goal(state):
            return path
        for step, successor in expand(state):
            if early_goal_test and is_goal(successor):
                return (*path, step)
            identity = key(successor)
            if identity not in seen:
                seen.add(identity)
                frontier.append((successor, (*path, step)))
        if len(seen) > max_states:
            raise UndecidedError(limit_message)
    return None


class Watcher(Hashable, Protocol):
    """A condition on a plan's whole course. Watchers that are equal must accept the same futures."""

    def after(self, step: str | None, state: State, simulator: Simulator) -> "Watcher | None":
        """The watcher after one more step, or None if no plan that starts like this will do.

        The first call has no step.
        """

    def accepts(self) -> bool:
        """Whether the plan may end here."""


class _Anything:
    """The watcher that accepts every plan."""

    def after(self, step: str | None, state: State, simulator: Simulator) -> "_Anything":
        return self

    def accepts(self) -> bool:
        return True


class _WatchedState(NamedTuple):
    """A state, and the watcher that has followed the steps to it."""

    state: State
    watcher: Watcher

    def key(self, changing: Iterable[Atom]) -> Hashable:
        """What tells it from other states. Only `changing` fluents can, and fractions are slow to hash."""
        values = map(self.state.values.get, changing)
        return self.state.facts, self.watcher, *(value and value.as_integer_ratio() for value in values)


def search_plan(
    problem: Problem, max_states: int = MAX_STATES, watcher: Watcher | None = None, keeps_ties: bool = True
) -> Plan | None:
    """A shortest plan that the watcher accepts, or None if there is provably none. May raise `UndecidedError`.

    With `keeps_ties` it is the first such plan in the order of names. Without, the search is smaller.
    """
    simulator = Simulator(problem)
    operators: Mapping[str, Operator] = operators_of(simulator)
    # A watcher may ask for a step that does nothing for the goal.
    if watcher is None:
        operators = relevant_operators(operators, simulator.initial_state, simulator.goal, keeps_ties)

    def expand(current: _WatchedState) -> Iterator[tuple[str, _WatchedState]]:
        for step, successor in successors(current.state, operators):
            following = current.watcher.after(step, successor, simulator)
            if following is not None:
                yield step, _WatchedState(successor, following)

    def is_goal(current: _WatchedState) -> bool:
        return simulator.goal.holds(current.state) and current.watcher.accepts()

    first = (watcher or _Anything()).after(None, simulator.initial_state, simulator)
    if first is None:
        return None
    start = _WatchedState(simulator.initial_state, first)
    stopped = f"the search stopped after {max_states:,} states"
    key = partial(_WatchedState.key, changing=_changing_fluents(problem))
    return breadth_first(start, expand, is_goal, key=key, max_states=max_states, limit_message=stopped)


def _changing_fluents(problem: Problem) -> list[Atom]:
    """The fluents of the functions that some action updates, whether or not they have a value at the start."""
    fluents = with_zeros(problem, problem.changing_functions).values
    return [fluent for fluent in fluents if fluent.name in problem.changing_functions]
