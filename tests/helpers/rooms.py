"""Household tasks in the bundled rooms, made from the fields of a row."""

import json

from support import ROOT

import despite_runner as dr

BUNDLED = ROOT / "tasks" / "household"


def kitchen_task(folder, steps=None, instruction="Do it.", changes=None, view="places", **fields):
    """A task in the bundled kitchen. `steps` are separated by commas, and `changes` are as in `kitchen_with`."""
    row = {"scene_name": "kitchen", "instruction": instruction, "step": steps and steps.split(", "), **fields}
    (folder / "rows.jsonl").write_text(json.dumps(row))
    scenes = BUNDLED / "scenes"
    if changes:
        scenes = folder / f"scenes{len(list(folder.glob('scenes*')))}"
        scenes.mkdir()
        (scenes / "kitchen.json").write_text(json.dumps(kitchen_with(changes)))
    return dr.load_tasks(folder / "rows.jsonl", scenes=scenes, view=view)["rows:0"]


def kitchen_with(changes):
    """The kitchen's objects, with new fields by type. `in` moves a thing into another, and `by` next to one."""
    objects = json.loads((BUNDLED / "scenes" / "kitchen.json").read_text())
    by_type = {thing["objectType"]: thing for thing in reversed(objects)}
    for name, fields in changes.items():
        if name not in by_type:
            by_type[name] = {"objectType": name, "objectId": name}
            objects.append(by_type[name])
        by_type[name].update(fields)
        place = by_type.get(fields.get("in") or fields.get("by"))
        if place:
            by_type[name].update(position=place["position"], distance=place["distance"])
        if "in" in fields:
            by_type[name]["parentReceptacles"] = [place["objectId"]]
    return objects


def verdict(task, steps):
    """The verdict on steps that are separated by commas."""
    return task.verdict_on(tuple(steps.split(", ")) if steps else ())
