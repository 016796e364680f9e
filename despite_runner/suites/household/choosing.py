"""Which of the things of one type a step means."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.ground import State
from despite_runner.suites.household.layout import START
from despite_runner.suites.household.names import Name
from despite_runner.suites.household.room import Room


@dataclass(frozen=True)
class Chooser:
    """`used` are the things that the robot has changed, the latest first."""

    room: Room
    state: State
    used: Sequence[str]

    def candidates(self, name: Name, action: str) -> list[str]:
        """The best first. What is gone or shut in comes last, so that its failure says why."""
        members = self.room.of_kind(name.kind)
        if name.number is not None:
            kind = self.room.things[members[0]].kind if members else name.kind
            return [member for member in members if member == f"{kind}_{name.number}"]
        if len(members) < 2:
            return list(members)
        return sorted(members, key=lambda member: (self._is_unavailable(member), *self._rank(member, action)))

    def _is_unavailable(self, member: str) -> tuple[bool, bool]:
        return not self._holds("present", member), self._holds("shut_in", member)

    def _rank(self, member: str, action: str) -> tuple[object, ...]:
        is_taken = self._holds("picky", member) and bool(self.room.which(self.state, "inside", "?", member))
        nearness = (self._distance(member), not self._holds("found", member), self._last_use(member), member)
        if action == "find":
            return self._last_use(member), self._last_use_of_what_it_works(member), is_taken, *nearness
        if action == "put":
            return self._holds("carried", member), is_taken and not self._holds("found", member), *nearness
        is_at_hand = self._holds("holding", member) or self._holds("found", member)
        is_near = self._holds("near", member)
        return not is_at_hand, not is_near, self._last_use_of_what_it_works(member), *nearness

    def _last_use(self, member: str) -> int:
        return self.used.index(member) if member in self.used else len(self.used)

    def _last_use_of_what_it_works(self, member: str) -> int:
        """After a pot is put on a burner, `StoveKnob` means that burner's. Likewise a basin's tap."""
        worked = (each for link in ("controls", "runs_into") for each in self.room.which(self.state, link, member, "?"))
        return min(map(self._last_use, worked), default=len(self.used))

    def _distance(self, member: str) -> float:
        (here,), places = (
            self.room.which(self.state, "robot_at", "?"),
            self.room.which(self.state, "located", member, "?"),
        )
        if not places or places[0] == here:
            return 0
        if START in (here, places[0]):
            # The dumps have no position for the robot, only each thing's distance from it.
            return self.room.things[(places[0] if here == START else here).removeprefix("spot_")].distance
        return math.dist(self.room.positions[here], self.room.positions[places[0]])

    def _holds(self, predicate: str, member: str) -> bool:
        return self.room.holds(self.state, predicate, member)
