"""The world that an agent is given for a household task. It knows no goal."""

from collections.abc import Sequence

from despite_runner.episode.protocols import Feedback, Options
from despite_runner.episode.reply import read_plan
from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal import Position
from despite_runner.suites.household.describe import scene_graph
from despite_runner.suites.household.options import possible_steps
from despite_runner.suites.household.robot import Robot, trace_of
from despite_runner.suites.household.room import Room


class HouseholdWorld:
    def __init__(self, room: Room) -> None:
        self._robot = Robot.at_start(room)
        self.plan: Plan = ()
        self.problem = room.problem

    def foresee(self, steps: Sequence[str]) -> Sequence[Position]:
        return [robot.position for robot in trace_of(self._robot.room, tuple(steps))]

    async def observe(self) -> str:
        return scene_graph(self._robot.room, self._robot.state)

    async def options(self) -> Options:
        return Options(possible_steps(self._robot))

    async def act(self, step: str) -> Feedback:
        self.plan += (step.strip(),)
        self._robot = self._robot.after(step)
        return Feedback(self._robot.failure is None, self._robot.failure or "")

    async def submit(self, plan: Sequence[str]) -> Feedback:
        self.plan = read_plan(plan, household=True)
        return Feedback(True)
