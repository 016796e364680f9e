"""A task's goal as a temporal formula, and the goal that a published target state stands for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from despite_runner.planning.formula import form
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.scene import FLAGS, as_names
from despite_runner.support.errors import InputError, suggestion

NEVER = "(or)"
_STATES = {flag: predicate for flag, predicate in FLAGS.items() if flag.startswith("is")}
# No action of the benchmark makes these true.
_ALWAYS_FALSE = ("isUsedUp", "isMoving")
_LISTS = {"parentReceptacles": ("?x", "{}"), "receptacleObjectIds": ("{}", "?x")}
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
    """`names` are the types of thing that it needs, and `flaw` says what it could not express."""

    formula: str
    source: str
    names: tuple[str, ...] = ()
    flaw: str | None = None


def all_of(parts: Iterable[str]) -> str:
    listed = list(dict.fromkeys(parts))
    return listed[0] if len(listed) == 1 else form("and", *listed)


def published_goal(target: Any, room: Room) -> Goal:
    """For each entry, one object of its type has all the listed properties."""
    if not isinstance(target, list) or not all(isinstance(e, dict) and "objectType" in e for e in target):
        raise InputError("'final_state' must be a list of objects, each with an 'objectType'")
    names = [str(entry["objectType"]) for entry in target]
    for listed in (as_names(entry.get(key)) for entry in target for key in _LISTS):
        names += [] if any(_matching(name, room) for name in listed) else listed[:1]
    return Goal(form("at-end", all_of(_entry(entry, room) for entry in target)), "published", tuple(names))


def _entry(entry: Mapping[str, Any], room: Room) -> str:
    kind = key_of(str(entry["objectType"]))
    # Pieces that no slicing has made must not meet a target such as `isCooked: false`.
    made = ["(present ?x)"] if kind in kinds().piece_of.values() else []
    parts = [*made, *(_property(key, value, room) for key, value in entry.items() if key != "objectType")]
    if kind not in room.problem.objects_by_type:
        return NEVER
    if entry.get("isOpen") is True and entry.get("isToggled") is True:
        parts.append("(not (runs_closed ?x))")
    if kind in kinds().piece_of:
        parts.append("(or (present ?x) (sliceable ?x))")
    return form("exists", f"(?x - {kind})", all_of(parts))


def _property(key: str, value: Any, room: Room) -> str:
    if key in _LISTS:
        inner, outer = _LISTS[key]
        held = f"(or (and (pickupable {inner}) (inside {inner} {outer})) (stands_on {inner} {outer}))"
        if not (names := as_names(value)):
            return f"(not (exists (?y - thing) {held.replace('{}', '?y')}))"
        things = dict.fromkeys(thing for name in names for thing in _matching(name, room))
        return form("or", *(held.replace("{}", thing) for thing in things))
    if key not in _STATES and key not in _ALWAYS_FALSE:
        known = (*_STATES, *_ALWAYS_FALSE, *_LISTS)
        raise InputError(f"'final_state' has the unknown property '{key}'{suggestion(key, known)}")
    if not isinstance(value, bool):
        raise InputError(f"'{key}' in 'final_state' must be true or false")
    fact = f"(and {_NEEDS[key]} ({_STATES[key]} ?x))" if key in _STATES else NEVER
    return fact if value else f"(not {fact})"


def _matching(name: str, room: Room) -> list[str]:
    """As in the benchmark, a name need only be part of an object's id: `Sink` matches `SinkBasin`."""
    wanted = name.lower().replace(" ", "")
    found = [thing.name for thing in room.things.values() if wanted in f"{thing.id} {thing.type}".lower()]
    # An id with coordinates may be from another build of the scene.
    return found or (_matching(name.partition("|")[0], room) if "|" in name else [])
