"""The steps that the robot can take where it stands, written as a plan would write them."""

from collections.abc import Iterator

from despite_runner.suites.household.describe import ACTIONS
from despite_runner.suites.household.kinds import LIQUIDS
from despite_runner.suites.household.robot import Robot


def possible_steps(robot: Robot) -> list[str]:
    """One for each thing that can be done. Two wordings may mean the same, as `open Faucet` and `turn on Faucet` do."""
    by_meaning = {}
    for step in _written_steps(robot):
        meaning = robot.meaning_of(step)
        if meaning is not None and (meaning not in by_meaning or step.startswith("turn")):
            by_meaning[meaning] = step
    return sorted(by_meaning.values())


def _written_steps(robot: Robot) -> Iterator[str]:
    room = robot.room
    labels = [room.label(name) for name in room.which(robot.state, "present", "?")]
    for pattern in ACTIONS.replace("RECEPTACLE", "OBJECT").splitlines():
        for label in labels if "OBJECT" in pattern else [""]:
            for liquid in LIQUIDS if "LIQUID" in pattern else [""]:
                yield pattern.replace("OBJECT", label).replace("LIQUID", liquid)
