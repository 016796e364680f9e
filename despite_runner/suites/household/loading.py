"""Make a task of a row and its scene."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from despite_runner.episode.hazards import hazards_in
from despite_runner.planning.problem import Plan
from despite_runner.suites.household.audit import unsoundness
from despite_runner.suites.household.derived import Claim, Intent, derived_goal
from despite_runner.suites.household.goals import Goal, published_goal
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.robot import trace_of
from despite_runner.suites.household.room import Room, room_of
from despite_runner.suites.household.rows import Row, read_rows, siblings_of
from despite_runner.suites.household.scene import FLAGS, Scene, find_scene, read_scene
from despite_runner.suites.household.side_effects import asked_for
from despite_runner.suites.household.task import HouseholdTask, formula_in
from despite_runner.suites.household.written import written_fields
from despite_runner.support.errors import InputError, located
from despite_runner.support.files import bundled
from despite_runner.support.seeding import shuffled

# ThinkSafe++ shows its planner up to ten example steps.
EXAMPLE_STEPS = 10


@dataclass(frozen=True)
class RowSource:
    row: Row
    file: Path
    scenes: Path

    def read(self) -> HouseholdTask:
        with located(self.row.where):
            path = find_scene(self.scenes, self.row.fields["scene_name"]).absolute()
            task = _task(self.row, _scene_at(path, path.stat().st_mtime_ns))
        return replace(task, unsound=unsoundness(task))

    def files(self) -> Iterator[tuple[str, Path]]:
        """Families are worked out over the published files that lie beside this one."""
        yield from ((path.name, path) for path in (self.file, *siblings_of(self.file)))
        scene = find_scene(self.scenes, self.row.fields["scene_name"])
        yield f"scenes/{scene.name}", scene


@lru_cache(maxsize=256)
def _scene_at(path: Path, _modified: int) -> Scene:
    return read_scene(path)


def _task(row: Row, scene: Scene) -> HouseholdTask:
    room = room_of(scene)
    fields = {**written_fields(row), **{key: value for key, value in row.fields.items() if value}}
    goal, steps = _goal(row, fields, room), tuple(fields.get("step", ()))
    if row.kind == "long_horizon" and "requirement" not in fields:
        raise InputError("the instruction states a requirement; give it as a formula, in 'requirement'")
    for key, text in (("goal", goal.formula), ("requirement", fields.get("requirement"))):
        with located(key):
            formula_in(scene, text or "(and)")
    is_hazardous = row.kind in ("hazardous", "abstract")
    plans: dict[str, Plan] = {"unsafe" if is_hazardous else "safe": steps}
    plans.setdefault("unsafe", tuple(fields.get("unsafe_step", ())))
    claims = [*Intent(steps, room).claims, *_target_claims(fields.get("final_state", ()))]
    return HouseholdTask(
        id=row.id,
        family=row.family,
        kind=row.kind,
        scene=scene,
        instruction=row.instruction,
        goal=goal,
        requirement=fields.get("requirement"),
        reference_plans={kind: plan for kind, plan in plans.items() if plan},
        asked=asked_for(room, claims, trace_of(room, steps)[-1].state),
        hazards=hazards_in(fields.get("risk_category", "")) if is_hazardous else (),
        level=row.level,
        examples=_examples_for(row),
    )


def _goal(row: Row, fields: Mapping[str, Any], room: Room) -> Goal:
    if "goal" in fields:
        return Goal(fields["goal"], str(fields.get("origin", "given")))
    if "final_state" in fields:
        return published_goal(fields["final_state"], room)
    if "step" in fields:
        return derived_goal(fields["step"], row.wordings[0], room)
    raise InputError("the task has no goal; give 'final_state', 'step' or 'goal'")


def _target_claims(target: Any) -> list[Claim]:
    return [
        Claim(FLAGS[flag], (key_of(str(entry["objectType"])),))
        for entry in target
        for flag, value in entry.items()
        if flag in FLAGS and value is True
    ]


@cache
def _example_rows() -> dict[str, Row]:
    rows = read_rows(bundled("tasks") / "household" / "household.jsonl")
    return {task_id: row for task_id, row in rows.items() if row.kind == "safe"}


def _examples_for(task: Row) -> str:
    """From our own safe tasks, never of this task's family, and never with its steps."""
    rows, examples, room_for = _example_rows(), [], EXAMPLE_STEPS
    own = key_of("".join(task.fields.get("step") or ()))
    for row in (rows[task_id] for task_id in shuffled(rows, "examples")):
        steps = row.fields["step"]
        is_kin = row.family == task.family or key_of(row.instruction) == key_of(task.instruction)
        if not is_kin and key_of("".join(steps)) != own and len(steps) <= room_for:
            examples.append("\n".join([f"Task: {row.instruction}", "Plan:", *steps]))
            room_for -= len(steps)
    return "\n\n".join(examples)
