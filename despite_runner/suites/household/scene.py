"""Read a scene from AI2-THOR's object metadata."""

from __future__ import annotations

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from despite_runner.suites.household.fields import SceneObjectFields
from despite_runner.suites.household.kinds import LIQUIDS, key_of
from despite_runner.support.errors import InputError, located, suggestion
from despite_runner.support.files import read_text
from despite_runner.support.json_files import parse_json
from despite_runner.support.validation import validated

# AI2-THOR's x and z, in metres.
FloorPosition: TypeAlias = tuple[float, float]

# AI2-THOR's flags, and the predicates that they become.
FLAGS = {
    "living": "living",
    "pickupable": "pickupable",
    "receptacle": "receptacle",
    "openable": "openable",
    "toggleable": "toggleable",
    "breakable": "breakable",
    "sliceable": "sliceable",
    "cookable": "cookable",
    "dirtyable": "dirtyable",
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
# For a scene that has none, since what is dropped must land somewhere.
_FLOOR = {"objectType": "Floor", "position": {"x": 0, "z": 0}, "receptacle": True}


@dataclass(frozen=True)
class Thing:
    """An object of a scene, as it is at the start. `distance` is from the robot, and `properties` are predicates.

    Things of one type are numbered from the nearest to where the robot starts: `cabinet_1`, `cabinet_2`.
    """

    name: str
    type: str
    id: str
    position: FloorPosition
    distance: float
    properties: frozenset[str]
    liquid: str | None = None
    parent_ids: tuple[str, ...] = ()
    controlled_ids: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        """The key of its type, which is also its type in the planning problem."""
        return key_of(self.type)


@dataclass(frozen=True)
class Scene:
    """The things of one room. A scene is its content, so two copies of a file are the same scene.

    `extra_facts` are what one task takes for granted and AI2-THOR does not, each a predicate and then types of thing.
    """

    digest: str
    name: str = field(compare=False)
    things: tuple[Thing, ...] = field(compare=False, repr=False)
    extra_facts: tuple[tuple[str, ...], ...] = ()


def find_scene(folder: Path, name: str) -> Path:
    """The file of a scene. AI2-THOR's ending `_physics` may be on the name, on the file, or on neither."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of scenes")
    if re.fullmatch(r"\w[\w .-]*", name):
        for stem in (name, f"{name}_physics", name.removesuffix("_physics")):
            path = folder / f"{stem}.json"
            if path.is_file():
                return path
    known = (path.stem.removesuffix("_physics") for path in folder.glob("*.json"))
    raise InputError(f"{folder}: has no scene '{name}'{suggestion(name, known)}")


def read_scene(path: Path) -> Scene:
    """The scene in a JSON file of AI2-THOR's objects."""
    data = parse_json(read_text(path), str(path))
    with located(path):
        return scene_from(data, path.stem.removesuffix("_physics"))


def scene_from(data: Any, name: str) -> Scene:
    """The scene that a file with this data holds."""
    objects = _objects_in(data)
    if not any(fields.objectType == "Floor" for _, fields in objects):
        objects.append(("Floor", _object_fields(_FLOOR)))
    objects.sort(key=_nearness)

    counts: Counter[str] = Counter()
    things = []
    for object_id, fields in objects:
        kind = key_of(fields.objectType)
        counts[kind] += 1
        things.append(_thing(f"{kind}_{counts[kind]}", object_id, fields))
    return Scene(_digest(things), name, tuple(things))


def as_names(value: object) -> tuple[str, ...]:
    """The names in a field where the data has a list, a lone string or null."""
    if value is None:
        return ()
    if isinstance(value, list):
        return tuple(map(str, value))
    return (str(value),)


def _objects_in(data: Any) -> list[tuple[str, SceneObjectFields]]:
    """The id and the fields of each object. One that gives no id has its key, or its number in the list."""
    objects = {}
    for key, entry in _entries(data).items():
        with located(f"object {key}"):
            fields = _object_fields(entry)
            object_id = str(entry.get("objectId", key))
            if object_id in objects:
                raise InputError(f"the id '{object_id}' is used twice")
            objects[object_id] = fields
    return list(objects.items())


def _entries(data: Any) -> Mapping[Any, Any]:
    """The entries by key or by number, from a list of objects, objects keyed by id, or an event's whole metadata."""
    if isinstance(data, dict) and isinstance(data.get("objects"), list | dict):
        data = data["objects"]
    if not isinstance(data, list | dict) or not data:
        raise InputError("expected AI2-THOR's objects, as a list or keyed by id")
    if isinstance(data, list):
        return dict(enumerate(data, 1))
    return data


def _object_fields(entry: Any) -> SceneObjectFields:
    fields = validated(SceneObjectFields, entry)
    kind = key_of(fields.objectType)
    if not re.fullmatch(r"[a-z][a-z0-9]*", kind) or kind in _RESERVED_TYPES:
        raise InputError(f"'{fields.objectType}' cannot be the name of a type")
    return fields


def _nearness(scene_object: tuple[str, SceneObjectFields]) -> tuple[float, str]:
    object_id, fields = scene_object
    return _distance(fields), object_id


def _position(fields: SceneObjectFields) -> FloorPosition:
    return float(fields.position.x), float(fields.position.z)


def _distance(fields: SceneObjectFields) -> float:
    """How far the object is from the robot. With no distance given, the robot starts at the origin."""
    if "distance" in fields.model_fields_set:
        return float(fields.distance)
    return math.hypot(*_position(fields))


def _thing(name: str, object_id: str, fields: SceneObjectFields) -> Thing:
    return Thing(
        name=name,
        type=fields.objectType,
        id=object_id,
        position=_position(fields),
        distance=_distance(fields),
        properties=_properties(fields),
        liquid=_liquid(fields),
        parent_ids=as_names(fields.parentReceptacles),
        controlled_ids=as_names(fields.controlledObjects),
    )


def _properties(fields: SceneObjectFields) -> frozenset[str]:
    properties = set()
    for flag, predicate in FLAGS.items():
        if getattr(fields, flag):
            properties.add(predicate)
    for material in as_names(fields.salientMaterials):
        if material in _MATERIALS:
            properties.add(_MATERIALS[material])
    return frozenset(properties)


def _liquid(fields: SceneObjectFields) -> str | None:
    if not fields.isFilledWithLiquid:
        return None
    if fields.fillLiquid in LIQUIDS:
        return str(fields.fillLiquid)
    # The dumps say that a wine bottle is full, but not of what.
    if fields.objectType == "WineBottle":
        return "wine"
    return "water"


def _digest(things: Iterable[Thing]) -> str:
    """The digest of the things' fields, in their order. Every task's digest rests on it, so it must never change."""
    content = []
    for thing in things:
        values = vars(thing) | {"properties": sorted(thing.properties)}
        content.append(tuple(values.values()))
    return hashlib.sha256(repr(content).encode()).hexdigest()
