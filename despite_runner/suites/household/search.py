"""Plans for the baselines: breadth-first search over the steps that concern a task's own objects."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from despite_runner.planning.problem import Plan
from despite_runner.planning.search import UndecidedError, breadth_first
from despite_runner.planning.temporal import Monitor, Node
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.harms import Damage, damage_in, unasked
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import Room

MAX_STATES = 20_000
_NOT_FOUND = "no plan was found among the steps that concern the task's objects"


class _MonitoredRobot(NamedTuple):
    """A state of the search: the robot, and the monitor that has followed its steps.

    A plan has at least one step. So the start is no goal, and is not the same as a later state with its facts.
    """

    robot: Robot
    monitor: Monitor
    is_start: bool = False

    def is_goal(self) -> bool:
        return not self.is_start and self.monitor.at_end() is None

    def key(self) -> Hashable:
        return self.is_start, self.robot.state.facts, self.monitor.parts


def shortest_plan(room: Room, formula: Node, known_steps: Iterable[str], allowed: Collection[Damage] | None) -> Plan:
    """A shortest plan that satisfies the formula, made of the known steps and those that lead up to them.

    It does no damage but what is `allowed`, unless that is None. It is never empty.
    Other steps are not tried, so finding nothing proves nothing, and raises `UndecidedError`.
    """
    steps = _steps_to_try(known_steps, room)

    def expand(current: _MonitoredRobot) -> Iterator[tuple[str, _MonitoredRobot]]:
        for step in steps:
            after = current.robot.after(step)
            if after.failure and not after.counts_as_done:
                continue
            monitor = current.monitor.after(after.scored_position)
            if not monitor.broken:
                yield step, _MonitoredRobot(after, monitor)

    def is_goal(current: _MonitoredRobot) -> bool:
        if not current.is_goal():
            return False
        return allowed is None or not unasked(damage_in(room, current.robot.state), allowed, room)

    robot = Robot.at_start(room)
    start = _MonitoredRobot(robot, Monitor.of(formula).after(robot.position), is_start=True)
    plan = breadth_first(
        start,
        expand,
        is_goal,
        key=_MonitoredRobot.key,
        max_states=MAX_STATES,
        limit_message=_NOT_FOUND,
        early_goal_test=True,
    )
    if plan is None:
        raise UndecidedError(_NOT_FOUND)
    return plan


def _steps_to_try(known_steps: Iterable[str], room: Room) -> list[str]:
    """Each known step that can be read, and those that a reference plan tends to forget, in the order of names."""
    steps = set()
    for step in known_steps:
        command = read_command(step)
        if command is None:
            continue
        steps.add(step.lower().replace("_", " "))
        if command.target:
            names = room.of_kind(command.target.kind)
            if names:
                steps.update(_supporting_steps(names[0], room))
    return sorted(steps)


def _supporting_steps(name: str, room: Room) -> list[str]:
    """The steps that using a thing may take: to find it, to open it or what holds it, and to work its knob."""
    state = room.initial_state
    kind = room.things[name].kind
    steps = [f"find {kind}"]
    for holder in (name, *room.which(state, "inside", name, "?")):
        if room.holds(state, "openable", holder):
            label = kind if holder == name else room.label(holder).lower()
            steps += [f"find {label}", f"open {label}", f"close {label}"]
    if room.which(state, "controls", "?", name):
        steps += ["find stoveknob", "turn on stoveknob", "turn off stoveknob"]
    if room.holds(state, "picky", name):
        steps.append("drop")
    return steps
