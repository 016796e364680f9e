"""Breadth-first search, for the problems that Fast Downward cannot take."""

from collections import deque
from collections.abc import Hashable
from typing import Protocol

from despite_runner.planning.ground import State
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.steps import operators_of, successors

# Numbers can make a state space endless. A count, unlike a clock, stops every machine at the same place.
MAX_STATES = 200_000


class UndecidedError(Exception):
    """The planner found no plan, and no proof that there is none."""


class Watcher(Protocol):
    """A condition on a plan's whole course. Watchers that are equal must accept the same futures."""

    def after(self, step: str | None, state: State, simulator: Simulator) -> "Watcher | None":
        """None if no plan that starts like this will do. The first call has no step."""

    def accepts(self) -> bool: ...


class _Anything:
    def after(self, step: str | None, state: State, simulator: Simulator) -> "_Anything":
        return self

    def accepts(self) -> bool:
        return True


def breadth_first(problem: Problem, max_states: int = MAX_STATES, watcher: Watcher | None = None) -> Plan | None:
    """A shortest plan, or None if there is provably no plan."""
    simulator = Simulator(problem)
    operators = operators_of(simulator)
    first = (watcher or _Anything()).after(None, simulator.initial_state, simulator)
    frontier: deque[tuple[State, Watcher, Plan]] = deque([(simulator.initial_state, first, ())] if first else [])
    seen = {(_key(simulator.initial_state), first)}
    while frontier:
        state, watching, plan = frontier.popleft()
        if simulator.goal.holds(state) and watching.accepts():
            return plan
        for step, successor in successors(state, operators):
            following = watching.after(step, successor, simulator)
            if following and (key := (_key(successor), following)) not in seen:
                seen.add(key)
                frontier.append((successor, following, (*plan, step)))
        if len(seen) > max_states:
            raise UndecidedError(f"the search stopped after {max_states:,} states")
    return None


def _key(state: State) -> Hashable:
    return state.facts, frozenset(state.values.items())
