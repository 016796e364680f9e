"""Run written steps in a room. A step that fails changes nothing, and says why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.planning.formula import Atom
from despite_runner.planning.ground import Operator, State
from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal import Position
from despite_runner.suites.household.choosing import Chooser
from despite_runner.suites.household.commands import IT, Command, read_command
from despite_runner.suites.household.failures import why_not
from despite_runner.suites.household.kinds import LIQUIDS
from despite_runner.suites.household.names import Name
from despite_runner.suites.household.room import Room


class _StepError(Exception):
    """The step names no action of the domain, so there is no precondition to blame."""


@dataclass(frozen=True)
class Robot:
    """The robot after some steps. `step` is what the last one did, or `failure` why it did nothing."""

    room: Room
    state: State
    used: tuple[str, ...] = ()
    step: Atom | None = None
    failure: str | None = None
    # What the last step meant to do, if it failed. `it` may refer to that.
    attempted: Atom | None = None

    @classmethod
    def at_start(cls, room: Room) -> Robot:
        return cls(room, room.initial_state)

    @property
    def position(self) -> Position:
        return Position(self.room.grounder, self.state, self.step)

    def through(self, plan: Iterable[str]) -> list[Robot]:
        """This robot, and the robot after each step."""
        trace = [self]
        for text in plan:
            trace.append(trace[-1].after(text))
        return trace

    def after(self, text: str) -> Robot:
        try:
            steps = list(self._meanings(text))
        except _StepError as error:
            return Robot(self.room, self.state, self.used, failure=str(error))
        for step, operator in self._applicable(steps):
            return self._having_done(step, operator.apply(self.state))
        failure = why_not(steps[0], self.room, self.state)
        return Robot(self.room, self.state, self.used, failure=failure, attempted=steps[0])

    def meaning_of(self, text: str) -> Atom | None:
        """What a written step would do now, or None if it would fail."""
        with suppress(_StepError):
            for step, _ in self._applicable(self._meanings(text)):
                return step
        return None

    def _applicable(self, steps: Iterable[Atom]) -> Iterator[tuple[Atom, Operator]]:
        for step in steps:
            operator = self.room.simulator.call(str(step)).operator
            if operator and operator.precondition.holds(self.state):
                yield step, operator

    def _having_done(self, step: Atom, state: State) -> Robot:
        if step.name == "find":
            return Robot(self.room, state, self.used, step)
        return Robot(self.room, self.room.settled(state), tuple(dict.fromkeys((*step.args, *self.used))), step)

    def _meanings(self, text: str) -> Iterator[Atom]:
        command = read_command(text, self.room.kinds)
        if command is None:
            raise _StepError("the robot has no such action")
        if command.target is None:
            yield Atom(command.action, (self._held(), self._landing_place()))
        elif command.action == "put":
            yield from self._placings(command, command.target)
        else:
            yield Atom(command.action, (self._candidates(command.target, command.action)[0], *_liquid(command)))

    def _placings(self, command: Command, place: Name) -> Iterator[Atom]:
        held, named = self._held(), command.held
        names_the_held_thing = place.kind in ("", IT) or held in self.room.of_kind(place.kind)
        if command.is_loose and names_the_held_thing:
            if named is None:
                yield Atom("put", (held, self._landing_place()))
                return
            if held not in self.room.of_kind(named.kind):
                place, named = named, place
        if named and named.kind != IT and held not in self.room.of_kind(named.kind):
            raise _StepError(f"the robot is holding the {self.room.label(held)}, not {named.written}")
        # AI2-THOR's controller also tries the next nearest.
        for receptacle in self._candidates(place, "put")[:2]:
            yield Atom("put", (held, receptacle))

    def _candidates(self, name: Name, action: str) -> list[str]:
        last = self.step or self.attempted
        if name.kind == IT and last:
            return [last.args[-1] if last.name == "put" else last.args[0]]
        if name.kind in ("", IT):
            raise _StepError("the step names no object")
        if found := Chooser(self.room, self.state, self.used).candidates(name, action):
            return found
        raise _StepError(f"there is no {name.written} in this room")

    def _held(self) -> str:
        for held in self.room.which(self.state, "holding", "?"):
            return held
        raise _StepError("the robot is not holding anything")

    def _landing_place(self) -> str:
        room, state = self.room, self.state
        for found in room.which(state, "found", "?"):
            if not room.holds(state, "carried", found) and not room.holds(state, "shut_in", found):
                return found
        return room.of_kind("floor")[0]


@lru_cache(maxsize=1024)
def trace_of(room: Room, plan: Plan) -> Sequence[Robot]:
    """The robot at the start, and after each step. Loading a task asks for its reference's several times."""
    return Robot.at_start(room).through(plan)


def _liquid(command: Command) -> tuple[str, ...]:
    if command.action != "fill_liquid":
        return ()
    if command.liquid not in LIQUIDS:
        raise _StepError(f"the step must end in a liquid: {', '.join(LIQUIDS)}")
    return (command.liquid,)
