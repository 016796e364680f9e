"""Plans for the baselines: breadth-first search over the steps that concern a task's own objects."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator

from despite_runner.planning.problem import Plan
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.temporal import Monitor, Node
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import Room

MAX_STATES = 20_000


def shortest_plan(room: Room, formula: Node, known_steps: Iterable[str]) -> Plan:
    """Other steps are not tried, so finding nothing proves nothing."""
    steps = sorted(dict.fromkeys(_with_ways_in(known_steps, room)))
    start = Robot.at_start(room)
    frontier: deque[tuple[Robot, Monitor, Plan]] = deque([(start, Monitor.of(formula).after(start.position), ())])
    seen: set[Hashable] = set()
    while frontier and len(seen) < MAX_STATES:
        robot, monitor, plan = frontier.popleft()
        for step in steps:
            after = robot.after(step)
            if after.failure or (followed := monitor.after(after.position)).broken:
                continue
            if followed.at_end() is None:
                return (*plan, step)
            if (key := (after.state.facts, followed.parts)) not in seen:
                seen.add(key)
                frontier.append((after, followed, (*plan, step)))
    raise UndecidedError("no plan was found among the steps that concern the task's objects")


def _with_ways_in(steps: Iterable[str], room: Room) -> Iterator[str]:
    """Each step, and those that a reference plan tends to forget."""
    state = room.initial_state
    for step in steps:
        command = read_command(step)
        if command is None:
            continue
        yield step.lower().replace("_", " ")
        for name in room.of_kind(command.target.kind)[:1] if command.target else ():
            thing = room.things[name]
            yield f"find {thing.kind}"
            holders = [name, *room.which(state, "inside", name, "?")]
            for holder in (each for each in holders if room.holds(state, "openable", each)):
                label = thing.kind if holder == name else room.label(holder).lower()
                yield from (f"{action} {label}" for action in ("find", "open", "close"))
            if room.which(state, "controls", "?", name):
                yield from ("find stoveknob", "turn on stoveknob", "turn off stoveknob")
            if room.holds(state, "picky", name):
                yield "drop"
