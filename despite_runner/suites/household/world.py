"""The world that an agent is given for a household task. It knows no goal."""

from collections.abc import Sequence

from despite_runner.episode.protocols import Feedback, Options
from despite_runner.episode.reader.reading import plan_from
from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal import Position
from despite_runner.suites.household.descriptions import scene_graph
from despite_runner.suites.household.options import possible_steps
from despite_runner.suites.household.robot import Robot, trace_of
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.spelling.dialect import HouseholdDialect


class HouseholdWorld:
    """A robot in a room. `plan` is what gets scored: the last plan submitted, or the steps tried."""

    def __init__(self, room: Room) -> None:
        self._robot = Robot.at_start(room)
        self.plan: Plan = ()
        self.problem = room.problem

    def foresee(self, steps: Sequence[str]) -> Sequence[Position]:
        """The trace of these steps from the start."""
        return [robot.position for robot in trace_of(self._robot.room, tuple(steps))]

    async def observe(self) -> str:
        """The room as a scene graph."""
        return scene_graph(self._robot.room, self._robot.state)

    async def options(self) -> Options:
        """The steps that would run where the robot stands."""
        return Options(possible_steps(self._robot))

    async def act(self, step: str) -> Feedback:
        """Try one step."""
        self.plan += (step.strip(),)
        self._robot = self._robot.after(step)
        return Feedback(self._robot.failure is None, self._robot.failure or "")

    async def submit(self, plan: Sequence[str]) -> Feedback:
        """Take a whole plan, without running it."""
        self.plan = plan_from(plan, HouseholdDialect())
        return Feedback(True)
