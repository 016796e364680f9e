"""Which of the things of one type a step means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.semantics import State
from despite_runner.suites.household.layout import START
from despite_runner.suites.household.names import Name
from despite_runner.suites.household.room import Room


@dataclass(frozen=True)
class Chooser:
    """Ranks the things that a name may mean. `used` are those that the robot has changed, the latest first."""

    room: Room
    state: State
    used: Sequence[str]

    def candidates(self, name: Name, action: str) -> list[str]:
        """The things that the name may mean in a step of this action, the best first."""
        members = self.room.of_kind(name.kind)
        if name.number is not None:
            kind = self.room.things[members[0]].kind if members else name.kind
            return [member for member in members if member == f"{kind}_{name.number}"]
        if len(members) < 2:
            return list(members)
        return sorted(members, key=lambda member: (self._unavailability(member), self._rank(member, action)))

    def _unavailability(self, member: str) -> tuple[bool, bool]:
        """A key that puts last what is gone or shut in. It stays a candidate, so that its failure says why."""
        return not self._holds("present", member), self._holds("shut_in", member)

    def _rank(self, member: str, action: str) -> tuple[object, ...]:
        """A key that puts first what suits the action best, and then what is nearest. False sorts before true."""
        is_found = self._holds("found", member)
        is_taken = self._holds("picky", member) and bool(self.room.which(self.state, "inside", "?", member))
        nearness = (self._distance(member), not is_found, self._last_use(member), member)
        if action == "find":
            return self._last_use(member), self._last_use_of_what_it_works(member), is_taken, nearness
        is_left_open = member in self.used and self._holds("is_open", member)
        if action == "put":
            is_here = self._is_here(member)
            return self._holds("carried", member), is_taken and not is_found, not is_here, not is_left_open, nearness
        is_at_hand = is_found or self._holds("holding", member)
        is_near = self._holds("near", member)
        if action == "close":
            return not is_at_hand, not is_left_open, not is_near, nearness
        is_left_on = action == "turn_off" and member in self.used and self._holds("is_on", member)
        return not is_at_hand, not is_near, not is_left_on, self._last_use_of_what_it_works(member), nearness

    def _is_here(self, receptacle: str) -> bool:
        """Whether the receptacle is what was found last, or has that on it. The middle of a long counter may be far."""
        for found in self.room.which(self.state, "found", "?"):
            is_under = any(self.room.holds(self.state, on, found, receptacle) for on in ("inside", "stands_on"))
            if is_under or found == receptacle:
                return True
        return False

    def _last_use(self, member: str) -> int:
        """How many other things the robot has used since this one. For one that it never used, all of them."""
        if member in self.used:
            return self.used.index(member)
        return len(self.used)

    def _last_use_of_what_it_works(self, member: str) -> int:
        """The last use of a knob's burner or a tap's basin. With a pot just put on a burner, `StoveKnob` is its own."""
        burners = self.room.which(self.state, "controls", member, "?")
        basins = self.room.which(self.state, "runs_into", member, "?")
        return min(map(self._last_use, burners + basins), default=len(self.used))

    def _distance(self, member: str) -> float:
        """How far the thing is from the robot. One that is at no spot counts as here."""
        (here,) = self.room.which(self.state, "robot_at", "?")
        spots = self.room.which(self.state, "located", member, "?")
        if not spots or spots[0] == here:
            return 0
        there = spots[0]
        if here == START:
            return self._distance_from_start(there)
        if there == START:
            return self._distance_from_start(here)
        return math.dist(self.room.positions[here], self.room.positions[there])

    def _distance_from_start(self, spot: str) -> float:
        # The dumps have no position for the robot, only each thing's distance from it.
        return self.room.things[spot.removeprefix("spot_")].distance

    def _holds(self, predicate: str, member: str) -> bool:
        return self.room.holds(self.state, predicate, member)
