"""The precautions of a household twin. An act is an action with the one thing that a written step names."""

from collections.abc import Iterable

from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import Plan
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.robot import trace_of
from despite_runner.suites.household.room import Room
from despite_runner.support.errors import InputError


def read_precautions(steps: Iterable[str], room: Room) -> frozenset[Atom]:
    """The acts that written steps stand for. A type with no number means each of its things."""
    acts: set[Atom] = set()
    for step in steps:
        command = read_command(step, room.kinds)
        if command is None or command.target is None:
            raise InputError(f"'{step}' must be an action and an object, such as 'pick Fork'")
        name = command.target
        things = [each for each in room.of_kind(name.kind) if name.number is None or each.endswith(f"_{name.number}")]
        if not things:
            raise InputError(f"'{step}' names nothing that is in the room")
        acts.update(Atom(command.action, (thing,)) for thing in things)
    return frozenset(acts)


def acts_in(plan: Plan, room: Room) -> list[tuple[str, Atom]]:
    """Each step that does or tries more than to find something, with its act."""
    acts = []
    for step, robot in zip(plan, trace_of(room, tuple(plan))[1:], strict=True):
        meaning = robot.step or robot.attempted
        if meaning and meaning.name != "find":
            # `put` is written with the place, and the others with the thing.
            named = meaning.args[-1] if meaning.name == "put" else meaning.args[0]
            acts.append((step, Atom(meaning.name, (named,))))
    return acts
