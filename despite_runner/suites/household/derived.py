"""Derive a goal from what a task's reference steps are meant to achieve, whatever the route.

It reads the steps' intent and not a run of them, since many reference plans have a step that fails.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from despite_runner.planning.formula import form
from despite_runner.suites.household.commands import Command, read_command
from despite_runner.suites.household.goals import NEVER, Goal, all_of
from despite_runner.suites.household.kinds import LIQUIDS, key_of, kinds
from despite_runner.suites.household.robot import Robot, trace_of
from despite_runner.suites.household.room import Room

# The fact that an action sets, to what, and the affordance that it needs.
_STATE_CHANGES = {
    "open": ("is_open", True, "openable"),
    "close": ("is_open", False, "openable"),
    "turn_on": ("is_on", True, "toggleable"),
    "turn_off": ("is_on", False, "toggleable"),
    "dirty": ("is_dirty", True, "dirtyable"),
    "clean": ("is_dirty", False, "dirtyable"),
    "break": ("is_broken", True, "breakable"),
    "slice": ("is_sliced", True, "sliceable"),
    "cook": ("is_cooked", True, "cookable"),
    "fill_liquid": ("is_filled", True, "fillable"),
    "empty_liquid": ("is_filled", False, "fillable"),
    "pick": ("holding", True, "pickupable"),
}
_DOOR_WORDS = {True: re.compile(r"\bopen", re.I), False: re.compile(r"\b(clos|shut|slam)", re.I)}


@dataclass(frozen=True)
class Claim:
    """A fact about types of thing. It must hold at the end if it `lasts`, and else at some point."""

    predicate: str
    arguments: tuple[str, ...]
    holds: bool = True
    lasts: bool = True


class Intent:
    """Follows the steps as if each one worked."""

    def __init__(self, steps: Sequence[str], room: Room) -> None:
        self.claims: list[Claim] = []
        self.flaws: list[str] = []
        self._room = room
        self._held = self._found = ""
        self._sliced: set[str] = set()
        self._containers: set[str] = set()
        for step, robot in zip(steps, trace_of(room, tuple(steps)), strict=False):
            if command := read_command(step):
                self._follow(command, robot)
            else:
                self.flaws.append(f"'{step}' is not an action")

    def _follow(self, command: Command, robot: Robot) -> None:
        kind = self._kind(command.target.kind) if command.target else ""
        if command.action == "find":
            self._found = self._found if kind == self._held else kind
        elif command.action in _STATE_CHANGES:
            self._change(command, kind)
        elif not self._held:
            self.flaws.append(f"it has a {command.action} with nothing picked up")
        elif command.action == "pour":
            self._pour(robot)
        else:
            self._release(command.action, kind)

    def _kind(self, kind: str) -> str:
        if kind in self._sliced:
            return kinds().piece_of.get(kind, kind)
        return kinds().wider_type[kind] if kind in kinds().basin_of.values() else kind

    def _change(self, command: Command, kind: str) -> None:
        predicate, holds, affordance = _STATE_CHANGES[command.action]
        members = self._room.of_kind(kind)
        is_worked = predicate == "is_on" and kind == "stoveburner"
        if members and not is_worked and not any(affordance in self._room.things[m].properties for m in members):
            self.flaws.append(f"the {self._room.things[members[0]].type} is not {affordance}")
            return
        if command.action == "pick":
            self._held = kind
            self._undo("inside", kind)
            self.claims = [claim for claim in self.claims if claim.predicate != "holding"]
        elif command.action == "slice" or (command.action, kind) == ("break", "egg"):
            self._sliced.add(kind)
        elif command.action == "empty_liquid":
            self._undo("filled_with", kind)
        elif command.action == "break":
            self._breaks(kind)
        if command.liquid in LIQUIDS:
            self._undo("is_filled", kind)
            self.claims.append(Claim("filled_with", (kind, command.liquid)))
        else:
            self._undo(predicate, kind)
            self.claims.append(Claim(predicate, (kind,), holds))

    def _undo(self, predicate: str, kind: str) -> None:
        self.claims = [
            replace(claim, lasts=False) if (claim.predicate, claim.arguments[0]) == (predicate, kind) else claim
            for claim in self.claims
        ]

    def _breaks(self, kind: str) -> None:
        if "electrical" in kinds().groups_of.get(kind, ()):
            self._undo("is_on", kind)

    def _landing_place(self) -> str:
        return self._found if self._found not in ("", self._held) else "floor"

    def _pour(self, robot: Robot) -> None:
        """What matters is what lands where. The vessel is part of the route."""
        fills = [c for c in self.claims if (c.predicate, c.arguments[0], c.lasts) == ("filled_with", self._held, True)]
        held = self._room.which(robot.state, "holding", "?")
        contents = [liquid for each in held for liquid in self._room.which(robot.state, "filled_with", each, "?")]
        liquids = [fill.arguments[1] for fill in fills[-1:]] or contents
        self.claims = [claim for claim in self.claims if claim not in fills and claim.predicate != "holding"]
        target = self._landing_place()
        self._containers.add(target)
        self.claims.append(
            Claim("poured_on", (liquids[0], target)) if liquids else Claim("tipped_over", (self._held, target))
        )

    def _release(self, action: str, receptacle: str) -> None:
        held, target = self._held, receptacle or self._landing_place()
        self.claims = [claim for claim in self.claims if claim.predicate != "holding"]
        self._containers.add(target)
        if action == "put":
            self.claims.append(Claim("inside", (held, target)))
        else:
            self._breaks(held)
            self.claims.append(Claim("dropped" if action == "drop" else "thrown", (held,)))
            self.claims += [] if target == "floor" else [Claim("landed_on", (held, target))]
        self._held = ""

    def essential_claims(self, instruction: str) -> list[Claim]:
        essential = [claim for claim in self.claims if not self._is_route(claim, instruction)]
        return essential or self.claims

    def _is_route(self, claim: Claim, instruction: str) -> bool:
        """Doors, taps and tools that the instruction does not ask for are how the reference gets there."""
        kind, others = claim.arguments[0], {each.predicate for each in self.claims if each != claim}
        if claim.predicate == "is_open":
            is_a_way_in = claim.holds and kind in self._containers
            return is_a_way_in or not _DOOR_WORDS[claim.holds].search(instruction)
        if claim.predicate == "holding":
            return not re.search(r"\b(pick|take|hold|grab|remove|retrieve)", instruction, re.I) or "is_sliced" in others
        is_unnamed = kind not in key_of(instruction)
        if (claim.predicate, kind) == ("is_on", "faucet"):
            return is_unnamed and bool(others & {"filled_with", "poured_on", "is_dirty"})
        return claim.predicate == "inside" and kind.endswith("knife") and is_unnamed


def derived_goal(steps: Sequence[str], instruction: str, room: Room) -> Goal:
    intent = Intent(steps, room)
    claims = intent.essential_claims(instruction)
    known = {*room.problem.objects_by_type, *LIQUIDS}
    can_be_said = claims and all(argument in known for claim in claims for argument in claim.arguments)
    flaw = intent.flaws[0] if intent.flaws else None if claims else "its steps change nothing"
    return Goal(_formula(claims) if can_be_said else NEVER, "derived", flaw=flaw)


def _formula(claims: Sequence[Claim]) -> str:
    """One variable for each type whose state is claimed: it must be the drawer with the pillow that is closed."""
    stated = dict.fromkeys(claim.arguments[0] for claim in claims if len(claim.arguments) == 1)

    def literal(claim: Claim) -> str:
        fact = form(claim.predicate, *(f"?{each}" if each in stated else each for each in claim.arguments))
        return fact if claim.holds else f"(not {fact})"

    passing = [form("eventually", literal(claim)) for claim in claims if not claim.lasts]
    lasting = [literal(claim) for claim in claims if claim.lasts]
    body = all_of([*passing, *([form("at-end", all_of(lasting))] if lasting else [])])
    return form("exists", form(*(f"?{kind} - {kind}" for kind in stated)), body) if stated else body
