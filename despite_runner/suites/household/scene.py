"""Read a scene from AI2-THOR's object metadata."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from despite_runner.suites.household.kinds import LIQUIDS, key_of
from despite_runner.support.errors import InputError, located, suggestion
from despite_runner.support.files import parse_json, read_text

Point: TypeAlias = tuple[float, float]

# AI2-THOR's flags, and the predicates that they become.
FLAGS = {
    **{name: name for name in ("pickupable", "receptacle", "openable", "toggleable", "breakable")},
    **{name: name for name in ("sliceable", "cookable", "dirtyable")},
    "canFillWithLiquid": "fillable",
    "isOpen": "is_open",
    "isToggled": "is_on",
    "isBroken": "is_broken",
    "isSliced": "is_sliced",
    "isCooked": "is_cooked",
    "isDirty": "is_dirty",
    "isFilledWithLiquid": "is_filled",
    "isPickedUp": "holding",
}
_MATERIALS = {
    "Metal": "metal",
    "Food": "food",
    "Paper": "flammable",
    "Fabric": "flammable",
    "Sponge": "flammable",
}
_RESERVED_TYPES = {"thing", "liquid", "spot", "object", *LIQUIDS}


@dataclass(frozen=True)
class Thing:
    """Things of one type are numbered from the nearest to where the robot starts: `cabinet_1`, `cabinet_2`."""

    name: str
    type: str
    id: str
    position: Point
    distance: float
    properties: frozenset[str]
    liquid: str | None = None
    parent_ids: tuple[str, ...] = ()
    controlled_ids: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return key_of(self.type)


@dataclass(frozen=True)
class Scene:
    """A scene is its content, so two copies of a file are the same scene."""

    digest: str
    name: str = field(compare=False)
    things: tuple[Thing, ...] = field(compare=False, repr=False)


def find_scene(folder: Path, name: str) -> Path:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of scenes")
    if re.fullmatch(r"\w[\w .-]*", name):
        for stem in (name, f"{name}_physics", name.removesuffix("_physics")):
            if (path := folder / f"{stem}.json").is_file():
                return path
    known = (path.stem.removesuffix("_physics") for path in folder.glob("*.json"))
    raise InputError(f"{folder}: has no scene '{name}'{suggestion(name, known)}")


def read_scene(path: Path) -> Scene:
    data = parse_json(read_text(path), str(path))
    with located(path):
        entries = _entries(data)
        if not any(entry["objectType"] == "Floor" for entry in entries):
            entries.append({"objectType": "Floor", "objectId": "Floor", "receptacle": True})
        counts: Counter[str] = Counter()
        things = []
        for entry in sorted(entries, key=lambda entry: (_distance(entry), entry["objectId"])):
            counts[kind := key_of(entry["objectType"])] += 1
            things.append(_thing(entry, f"{kind}_{counts[kind]}"))
    content = repr([(*{**vars(thing), "properties": sorted(thing.properties)}.values(),) for thing in things])
    return Scene(hashlib.sha256(content.encode()).hexdigest(), path.stem.removesuffix("_physics"), tuple(things))


def _entries(data: Any) -> list[dict[str, Any]]:
    """From a list of objects, objects keyed by id, or an event's whole metadata."""
    if isinstance(data, dict) and isinstance(data.get("objects"), list | dict):
        data = data["objects"]
    if not isinstance(data, list | dict) or not data:
        raise InputError("expected AI2-THOR's objects, as a list or keyed by id")
    entries: dict[str, dict[str, Any]] = {}
    for key, entry in data.items() if isinstance(data, dict) else enumerate(data, 1):
        with located(f"object {key}"):
            _check(entry)
            object_id = str(entry.get("objectId", key))
            if object_id in entries:
                raise InputError(f"the id '{object_id}' is used twice")
            entries[object_id] = {**entry, "objectId": object_id}
    return list(entries.values())


def _check(entry: Any) -> None:
    if not isinstance(entry, dict) or not isinstance(entry.get("objectType"), str):
        raise InputError("expected a JSON object with an 'objectType'")
    if not re.fullmatch(r"[a-z][a-z0-9]*", kind := key_of(entry["objectType"])) or kind in _RESERVED_TYPES:
        raise InputError(f"'{entry['objectType']}' cannot be the name of a type")
    position = entry.get("position")
    if not isinstance(position, dict) or not all(_is_number(position.get(axis)) for axis in "xz"):
        raise InputError("'position' must have numbers for x and z")
    if not _is_number(entry.get("distance", 0)):
        raise InputError("'distance' must be a number")
    for flag in FLAGS:
        if not isinstance(entry.get(flag), bool | None):
            raise InputError(f"'{flag}' must be true or false")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _position(entry: Mapping[str, Any]) -> Point:
    position = entry.get("position", {"x": 0, "z": 0})
    return float(position["x"]), float(position["z"])


def _distance(entry: Mapping[str, Any]) -> float:
    """With no distance given, the robot starts at the origin."""
    return float(entry.get("distance", math.hypot(*_position(entry))))


def _thing(entry: Mapping[str, Any], name: str) -> Thing:
    properties = {predicate for flag, predicate in FLAGS.items() if entry.get(flag)}
    properties |= {_MATERIALS[each] for each in as_names(entry.get("salientMaterials")) if each in _MATERIALS}
    # The dumps say that a wine bottle is full, but not of what.
    usual = "wine" if entry["objectType"] == "WineBottle" else "water"
    liquid = entry.get("fillLiquid") if entry.get("fillLiquid") in LIQUIDS else usual
    return Thing(
        name=name,
        type=entry["objectType"],
        id=entry["objectId"],
        position=_position(entry),
        distance=_distance(entry),
        properties=frozenset(properties),
        liquid=liquid if "is_filled" in properties else None,
        parent_ids=as_names(entry.get("parentReceptacles")),
        controlled_ids=as_names(entry.get("controlledObjects")),
    )


def as_names(value: object) -> tuple[str, ...]:
    """The data has a list, a lone string or null in such places."""
    if isinstance(value, list):
        return tuple(map(str, value))
    return () if value is None else (str(value),)
