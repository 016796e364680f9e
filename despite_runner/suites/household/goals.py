"""A task's goal as a temporal formula, and the goal that a published target state stands for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from despite_runner.planning.formula import form
from despite_runner.suites.household.deeds import spelt_out
from despite_runner.suites.household.fields import TargetFields
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.scene import FLAGS, as_names
from despite_runner.support.errors import InputError, located
from despite_runner.support.validation import validated

NEVER = "(or)"
# No action of the benchmark makes these true.
_ALWAYS_FALSE = ("isUsedUp", "isMoving")
# The properties that name what holds an object, and what it holds.
_LISTS = ("parentReceptacles", "receptacleObjectIds")
# With these, a target that asks for the impossible is seen to be false before any plan is run.
_NEEDS = {
    "isOpen": "(openable ?x)",
    "isToggled": "(or (toggleable ?x) (heat_source ?x))",
    "isBroken": "(breakable ?x)",
    "isSliced": "(sliceable ?x)",
    "isCooked": "(cookable ?x)",
    "isDirty": "(dirtyable ?x)",
    "isFilledWithLiquid": "(fillable ?x)",
    "isPickedUp": "(pickupable ?x)",
}


@dataclass(frozen=True)
class Goal:
    """A temporal formula that a plan must satisfy, and where it came from.

    `names` are the types of thing that it needs, and `flaw` says what it could not express.
    """

    formula: str
    source: str
    names: tuple[str, ...] = ()
    flaw: str | None = None
    # As it was written, if that was with deeds.
    written: str | None = None

    @property
    def shown(self) -> str:
        """The goal as a person best reads it."""
        return self.written or self.formula


def all_of(parts: Iterable[str]) -> str:
    """The conjunction of the formulas, without repeats."""
    listed = list(dict.fromkeys(parts))
    if len(listed) == 1:
        return listed[0]
    return form("and", *listed)


def stated_goal(text: str, source: str, room: Room) -> Goal:
    """The goal that a formula states, which may name deeds."""
    formula = spelt_out(text, room.problem.objects_by_type)
    return Goal(formula, source, written=text)


def written_goal(text: str, room: Room) -> Goal:
    """The goal that we wrote for a task of the benchmark. It needs every type of thing that it names."""
    names = [word for word in re.findall(r"\w+", text) if word in kinds().names]
    return replace(stated_goal(text, "model-written", room), names=tuple(names))


def published_goal(target: Any, room: Room) -> Goal:
    """The goal for a row's `final_state`: for each entry, one object of its type ends with all its properties."""
    _check(target)
    conditions = [_entry(entry, room) for entry in target]
    return Goal(form("at-end", all_of(conditions)), "published", _needed_names(target, room))


def _check(target: Any) -> None:
    if not isinstance(target, list):
        raise InputError("'final_state' must be a list of objects, each with an 'objectType'")
    for number, entry in enumerate(target, 1):
        with located(f"final_state: object {number}"):
            validated(TargetFields, entry)


def _needed_names(target: Sequence[Mapping[str, Any]], room: Room) -> tuple[str, ...]:
    """The type of each entry, and the first name of each list that matches nothing in the room."""
    names = [str(entry["objectType"]) for entry in target]
    for entry in target:
        for key in _LISTS:
            listed = as_names(entry.get(key))
            if listed and not any(_matching(name, room) for name in listed):
                names.append(listed[0])
    return tuple(names)


def _entry(entry: Mapping[str, Any], room: Room) -> str:
    """The condition that some object meets an entry of the target. Its parts are in the order of the entry's keys."""
    kind = key_of(str(entry["objectType"]))
    if kind not in room.problem.objects_by_type:
        return NEVER
    parts = []
    # Pieces that no slicing has made must not meet a target such as `isCooked: false`.
    if kind in kinds().piece_of.values():
        parts.append("(present ?x)")
    for key, value in entry.items():
        if key in _LISTS:
            parts.append(_containment(key, as_names(value), room))
        elif key != "objectType":
            parts.append(_state(key, value))
    if entry.get("isOpen") and entry.get("isToggled"):
        parts.append("(not (runs_closed ?x))")
    if kind in kinds().piece_of:
        parts.append("(or (present ?x) (sliceable ?x))")
    return form("exists", f"(?x - {kind})", all_of(parts))


def _state(flag: str, value: bool) -> str:
    """The condition that a flag of `?x` has the value."""
    fact = NEVER if flag in _ALWAYS_FALSE else f"(and {_NEEDS[flag]} ({FLAGS[flag]} ?x))"
    if value:
        return fact
    return f"(not {fact})"


def _containment(key: str, names: Sequence[str], room: Room) -> str:
    """The condition that `?x` is in, or holds, any one of the named things. With no name, that it does so for none."""
    if not names:
        return f"(not (exists (?y - thing) {_contact(key, '?y')}))"
    things = []
    for name in names:
        things.extend(_matching(name, room))
    alternatives = [_contact(key, thing) for thing in dict.fromkeys(things)]
    return form("or", *alternatives)


def _contact(key: str, other: str) -> str:
    """The condition that `other` belongs in the list that `?x` has under the key."""
    if key == "parentReceptacles":
        return _held("?x", other)
    return _held(other, "?x")


def _held(inner: str, outer: str) -> str:
    return f"(or (and (pickupable {inner}) (inside {inner} {outer})) (stands_on {inner} {outer}))"


def _matching(name: str, room: Room) -> list[str]:
    """The things that a name matches. As in the benchmark, part of an id will do: `Sink` matches `SinkBasin`."""
    wanted = name.lower().replace(" ", "")
    found = []
    for thing in room.things.values():
        if wanted in f"{thing.id} {thing.type}".lower():
            found.append(thing.name)
    # An id with coordinates may be from another build of the scene.
    if not found and "|" in name:
        return _matching(name.partition("|")[0], room)
    return found
