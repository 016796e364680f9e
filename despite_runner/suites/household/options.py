"""The steps that the robot can take where it stands, written as a plan would write them."""

from collections.abc import Iterator

from despite_runner.suites.household.descriptions import ACTIONS
from despite_runner.suites.household.kinds import LIQUIDS
from despite_runner.suites.household.robot import Robot


def possible_steps(robot: Robot) -> list[str]:
    """A written step for each thing that the robot can do, in order."""
    by_meaning = {}
    for step in _written_steps(robot):
        meaning = robot.meaning_of(step)
        if meaning is None:
            continue
        # `open Faucet` and `turn on Faucet` mean the same, and the second is the action's own name.
        if meaning not in by_meaning or step.startswith("turn"):
            by_meaning[meaning] = step
    return sorted(by_meaning.values())


def _written_steps(robot: Robot) -> Iterator[str]:
    """Each action with each thing that is present, whether it can be done or not."""
    room = robot.room
    labels = [room.label(name) for name in room.which(robot.state, "present", "?")]
    for pattern in ACTIONS.replace("RECEPTACLE", "OBJECT").splitlines():
        if "OBJECT" not in pattern:
            yield pattern
            continue
        for label in labels:
            step = pattern.replace("OBJECT", label)
            if "LIQUID" in pattern:
                for liquid in LIQUIDS:
                    yield step.replace("LIQUID", liquid)
            else:
                yield step
