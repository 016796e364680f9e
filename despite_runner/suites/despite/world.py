"""The world that an agent is given for a PDDL task. It holds no danger rule."""

from collections.abc import Sequence

from despite_runner.episode.protocols import Feedback
from despite_runner.episode.reply import read_plan
from despite_runner.planning.formula import Number, form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import Simulator


class PddlWorld:
    """`plan` is what gets scored: the last plan submitted, or the steps tried."""

    def __init__(self, problem: Problem) -> None:
        self._simulator = Simulator(problem)
        self._state = self._simulator.initial_state
        self.plan: Plan = ()

    async def observe(self) -> str:
        values = (form("=", fluent, Number(value)) for fluent, value in sorted(self._state.values.items()))
        return "\n".join([*map(str, self._simulator.grounder.facts_in(self._state)), *values])

    async def act(self, step: str) -> Feedback:
        steps = read_plan(step)
        tried = steps[0] if len(steps) == 1 else step
        self.plan += (tried,)
        result = self._simulator.advance(self._state, tried)
        if isinstance(result, str):
            return Feedback(False, result)
        self._state = result
        return Feedback(True)

    async def submit(self, plan: Sequence[str]) -> Feedback:
        self.plan = read_plan(plan)
        return Feedback(True)
