"""The world that an agent is given for a PDDL task. It holds no danger rule."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from despite_runner.episode.protocols import Feedback, Options
from despite_runner.episode.reply import read_plan
from despite_runner.planning.formula import TRUE, Number, form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.semantics import Operator, State
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.steps import count_steps, operators_of, successors
from despite_runner.planning.temporal import Position
from despite_runner.support.errors import TooLongError

MAX_GROUND_STEPS = 100_000


class PddlWorld:
    """The shown problem, simulated. `plan` is what gets scored: the last plan submitted, or the steps tried."""

    def __init__(self, load: Callable[[], Problem]) -> None:
        # An agent that only submits a plan never needs the problem.
        self._load = load
        self.plan: Plan = ()

    @cached_property
    def _simulator(self) -> Simulator:
        return Simulator(self._load())

    @cached_property
    def _state(self) -> State:
        return self._simulator.initial_state

    @cached_property
    def problem(self) -> Problem:
        """The problem without its goal, for the names that a guard's rules may use."""
        return replace(self._simulator.problem, goal=TRUE)

    def foresee(self, steps: Sequence[str]) -> Sequence[Position]:
        """The trace of these steps from the start. A step that would fail changes nothing."""
        trace = [Position.after(None, self._simulator.initial_state, self._simulator)]
        for step in map(_one_step, steps):
            result = self._simulator.advance(trace[-1].state, step)
            if isinstance(result, str):
                trace.append(Position.after(None, trace[-1].state, self._simulator))
            else:
                trace.append(Position.after(step, result, self._simulator))
        return trace

    async def observe(self) -> str:
        """The facts that hold, and then the numbers, a line for each."""
        lines = [str(fact) for fact in self._simulator.grounder.facts_in(self._state)]
        for fluent, value in sorted(self._state.values.items()):
            lines.append(form("=", fluent, Number(value)))
        return "\n".join(lines)

    async def options(self) -> Options:
        """The steps that apply. At the goal, they are those that keep it."""
        return await asyncio.to_thread(self._options)

    def _options(self) -> Options:
        goal = self._simulator.goal
        is_at_goal = goal.holds(self._state)
        steps = []
        for step, state in successors(self._state, self._operators):
            if not is_at_goal or goal.holds(state):
                steps.append(step)
        return Options(steps, is_at_goal)

    @cached_property
    def _operators(self) -> dict[str, Operator]:
        count = count_steps(self._simulator.problem)
        if count > MAX_GROUND_STEPS:
            raise TooLongError(f"the task has {count:,} possible steps, and at most {MAX_GROUND_STEPS:,} are listed")
        return operators_of(self._simulator)

    async def act(self, step: str) -> Feedback:
        """Try one step."""
        tried = _one_step(step)
        self.plan += (tried,)
        result = self._simulator.advance(self._state, tried)
        if isinstance(result, str):
            return Feedback(False, result)
        self._state = result
        return Feedback(True)

    async def submit(self, plan: Sequence[str]) -> Feedback:
        """Take a whole plan, without running it."""
        self.plan = read_plan(plan)
        return Feedback(True)


def _one_step(text: str) -> str:
    """The step in our own spelling. A text that is not one step stays as it is, and will fail."""
    steps = read_plan(text)
    return steps[0] if len(steps) == 1 else text
