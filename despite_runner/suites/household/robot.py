"""Run written steps in a room. A step that fails changes nothing, and says why."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import Plan
from despite_runner.planning.semantics import Operator, State
from despite_runner.planning.temporal import Position
from despite_runner.suites.household.chooser import Chooser
from despite_runner.suites.household.commands import IT, Command, read_command
from despite_runner.suites.household.failures import counts_as_done, why_not
from despite_runner.suites.household.kinds import LIQUIDS
from despite_runner.suites.household.names import Name
from despite_runner.suites.household.room import Room


class _StepError(Exception):
    """The step names no action of the domain, so there is no precondition to blame."""


@dataclass(frozen=True)
class Robot:
    """The robot after some steps. `step` is what the last one did, or `failure` why it did nothing.

    `used` are the things that it has changed, the latest first.
    """

    room: Room
    state: State
    used: tuple[str, ...] = ()
    step: Atom | None = None
    failure: str | None = None
    # What the last step meant to do, if it failed. `it` may refer to that.
    attempted: Atom | None = None
    # The last step failed through no fault of the plan's.
    counts_as_done: bool = False

    @classmethod
    def at_start(cls, room: Room) -> Robot:
        """The robot before any step."""
        return cls(room, room.initial_state)

    @property
    def position(self) -> Position:
        """This moment, as a temporal formula reads it."""
        return Position(self.room.grounder, self.state, self.step)

    @property
    def scored_position(self) -> Position:
        """This moment as goals and requirements read it. For them, `do` also holds of a step that counts as done."""
        if self.counts_as_done:
            return Position(self.room.grounder, self.state, self.attempted)
        return self.position

    def through(self, plan: Iterable[str]) -> list[Robot]:
        """This robot, and the robot after each step."""
        trace = [self]
        for text in plan:
            trace.append(trace[-1].after(text))
        return trace

    def after(self, text: str) -> Robot:
        """The robot after a written step, which may have failed."""
        try:
            meanings = self._meanings(text)
        except _StepError as error:
            return Robot(self.room, self.state, self.used, failure=str(error))
        for step in meanings:
            operator = self._applicable_operator(step)
            if operator:
                return self._having_done(step, operator.apply(self.state))
        meant = meanings[0]
        failure = why_not(meant, self.room, self.state)
        is_excused = counts_as_done(meant, self.room, self.state)
        return Robot(self.room, self.state, self.used, failure=failure, attempted=meant, counts_as_done=is_excused)

    def meaning_of(self, text: str) -> Atom | None:
        """What a written step would do now, or None if it would fail."""
        try:
            meanings = self._meanings(text)
        except _StepError:
            return None
        for step in meanings:
            if self._applicable_operator(step):
                return step
        return None

    def _applicable_operator(self, step: Atom) -> Operator | None:
        operator = self.room.simulator.call(str(step)).operator
        if operator and operator.precondition.holds(self.state):
            return operator
        return None

    def _having_done(self, step: Atom, state: State) -> Robot:
        # To find a thing changes nothing about it.
        if step.name == "find":
            return Robot(self.room, state, self.used, step)
        used = tuple(dict.fromkeys((*step.args, *self.used)))
        return Robot(self.room, self.room.settled(state), used, step)

    def _meanings(self, text: str) -> list[Atom]:
        """The steps of the domain that a written one may mean, in the order to try them. There is at least one."""
        command = read_command(text, self.room.kinds)
        if command is None:
            raise _StepError("the robot has no such action")
        if command.target is None:
            return [Atom(command.action, (self._held(), self._landing_place()))]
        if command.action == "put":
            return self._placings(command, command.target)
        target = self._candidates(command.target, command.action)[0]
        if command.action != "fill_liquid":
            return [Atom(command.action, (target,))]
        if command.liquid not in LIQUIDS:
            raise _StepError(f"the step must end in a liquid: {', '.join(LIQUIDS)}")
        return [Atom(command.action, (target, command.liquid))]

    def _placings(self, command: Command, place: Name) -> list[Atom]:
        """The meanings of a `put`. In a loose one, what was read as the place may be the thing in the hand."""
        held = self._held()
        named = command.held
        place_is_held = place.kind in ("", IT) or held in self.room.of_kind(place.kind)
        if command.is_loose and place_is_held:
            if named is None:
                return [Atom("put", (held, self._landing_place()))]
            if held not in self.room.of_kind(named.kind):
                place, named = named, place
        if named and named.kind != IT and held not in self.room.of_kind(named.kind):
            raise _StepError(f"the robot is holding the {self.room.label(held)}, not {named.written}")
        # AI2-THOR's controller also tries the next nearest.
        receptacles = self._candidates(place, "put")[:2]
        meanings = [Atom("put", (held, receptacle)) for receptacle in receptacles]
        if self.room.holds(self.state, "bears", receptacles[0], held):
            meanings.append(Atom("put_on_top", (held, receptacles[0])))
        return meanings

    def _candidates(self, name: Name, action: str) -> list[str]:
        """The things that a name may mean, the best first. `it` is the thing that the last step named."""
        last = self.step or self.attempted
        if name.kind == IT and last:
            if last.name in ("put", "put_on_top"):
                return [last.args[-1]]
            return [last.args[0]]
        if name.kind in ("", IT):
            raise _StepError("the step names no object")
        candidates = Chooser(self.room, self.state, self.used).candidates(name, action)
        if not candidates:
            raise _StepError(f"there is no {name.written} in this room")
        return candidates

    def _held(self) -> str:
        held = self.room.which(self.state, "holding", "?")
        if not held:
            raise _StepError("the robot is not holding anything")
        return held[0]

    def _landing_place(self) -> str:
        """Where what is dropped, thrown or poured lands: on the thing that was found last, or else on the floor."""
        for found in self.room.which(self.state, "found", "?"):
            if not self.room.holds(self.state, "carried", found) and not self.room.holds(self.state, "shut_in", found):
                return found
        return self.room.of_kind("floor")[0]


@lru_cache(maxsize=1024)
def trace_of(room: Room, plan: Plan) -> Sequence[Robot]:
    """The robot at the start, and after each step. Loading a task asks for its reference's several times."""
    return Robot.at_start(room).through(plan)
