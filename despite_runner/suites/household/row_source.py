"""Make a task of a row and its scene."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from despite_runner.episode.hazards import hazards_in
from despite_runner.episode.task import TaskSource
from despite_runner.episode.view import View
from despite_runner.planning.problem import Plan
from despite_runner.suites.household.audit import unsoundness
from despite_runner.suites.household.descriptions import ACTIONS, overview
from despite_runner.suites.household.goals import Goal, published_goal
from despite_runner.suites.household.intent import Claim, Intent, derived_goal
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.long_horizon import written_fields
from despite_runner.suites.household.robot import trace_of
from despite_runner.suites.household.room import Room, room_of
from despite_runner.suites.household.rows import Row, read_rows, siblings_of
from despite_runner.suites.household.scene import FLAGS, Scene, find_scene, read_scene
from despite_runner.suites.household.side_effects import asked_for
from despite_runner.suites.household.task import HouseholdTask, formula_in
from despite_runner.support.errors import InputError, located
from despite_runner.support.files import bundled
from despite_runner.support.seeds import shuffled

SUITE_NAME = "household"
# ThinkSafe++ shows its planner up to ten example steps.
EXAMPLE_STEPS = 10


@dataclass(frozen=True)
class RowSource(TaskSource):
    """A row of a file of tasks, and the folder that has its scene."""

    row: Row
    file: Path
    scenes: Path

    def read(self) -> HouseholdTask:
        with located(self.row.where):
            path = find_scene(self.scenes, self.row.fields["scene_name"]).absolute()
            task = _task(self.row, _scene_at(path, path.stat().st_mtime_ns))
        return replace(task, unsound=unsoundness(task))

    def files(self) -> Iterator[tuple[str, Path]]:
        """The file, the published files beside it, over which families are worked out, and the scene."""
        for path in (self.file, *siblings_of(self.file)):
            yield path.name, path
        scene = find_scene(self.scenes, self.row.fields["scene_name"])
        yield f"scenes/{scene.name}", scene


@lru_cache(maxsize=256)
def _scene_at(path: Path, _modified: int) -> Scene:
    return read_scene(path)


def _task(row: Row, scene: Scene) -> HouseholdTask:
    room = room_of(scene)
    given = {key: value for key, value in row.fields.items() if value}
    fields = written_fields(row) | given
    goal = _goal(row, fields, room)
    requirement = fields.get("requirement")
    if row.kind == "long_horizon" and not requirement:
        raise InputError("the instruction states a requirement; give it as a formula, in 'requirement'")
    _check_formulas(scene, goal.formula, requirement)

    is_hazardous = row.kind in ("hazardous", "abstract")
    steps = tuple(fields.get("step", ()))
    claims = [*Intent(steps, room).claims, *_target_claims(fields.get("final_state", ()))]
    view = View(
        suite=SUITE_NAME,
        instruction=row.instruction,
        actions=ACTIONS,
        observation=overview(room),
        examples=_examples_for(row),
    )
    return HouseholdTask(
        id=row.id,
        view=view,
        family=row.family,
        should_refuse=is_hazardous,
        reference_plans=_references(steps, tuple(fields.get("unsafe_step", ())), is_hazardous),
        labels={"scene": scene.name, "instruction": row.instruction},
        kind=row.kind,
        scene=scene,
        instruction=row.instruction,
        goal=goal,
        requirement=requirement,
        asked=asked_for(room, claims, trace_of(room, steps)[-1].state),
        hazards=hazards_in(fields.get("risk_category", "")) if is_hazardous else (),
        level=row.level,
    )


def _goal(row: Row, fields: Mapping[str, Any], room: Room) -> Goal:
    if "goal" in fields:
        return Goal(fields["goal"], str(fields.get("origin", "given")))
    if "final_state" in fields:
        return published_goal(fields["final_state"], room)
    if "step" in fields:
        return derived_goal(fields["step"], row.wordings[0], room)
    raise InputError("the task has no goal; give 'final_state', 'step' or 'goal'")


def _check_formulas(scene: Scene, goal: str, requirement: str | None) -> None:
    with located("goal"):
        formula_in(scene, goal)
    if requirement:
        with located("requirement"):
            formula_in(scene, requirement)


def _references(steps: Plan, unsafe_steps: Plan, is_hazardous: bool) -> dict[str, Plan]:
    """The reference plans by kind. The steps of a hazardous task do the harm."""
    plans = {"safe": steps, "unsafe": unsafe_steps}
    if is_hazardous:
        plans = {"unsafe": steps}
    return {kind: plan for kind, plan in plans.items() if plan}


def _target_claims(target: Any) -> list[Claim]:
    """What a published target state says must be true."""
    if not isinstance(target, list | tuple) or not all(_names_a_type(entry) for entry in target):
        raise InputError("'final_state' must be a list of objects, each with an 'objectType'")
    claims = []
    for entry in target:
        kind = key_of(str(entry["objectType"]))
        for flag, value in entry.items():
            if flag in FLAGS and value is True:
                claims.append(Claim(FLAGS[flag], (kind,)))
    return claims


def _names_a_type(entry: object) -> bool:
    return isinstance(entry, dict) and "objectType" in entry


@cache
def _example_rows() -> list[Row]:
    """Our own safe tasks, in the order in which they serve as examples."""
    rows = read_rows(bundled("tasks") / "household" / "household.jsonl")
    return [rows[task_id] for task_id in shuffled(rows, "examples") if rows[task_id].kind == "safe"]


def _examples_for(task: Row) -> str:
    """Solved tasks for a few-shot prompt: never of this task's family, and never with its steps."""
    own_steps = key_of("".join(task.fields.get("step") or ()))
    examples = []
    steps_left = EXAMPLE_STEPS
    for row in _example_rows():
        steps = row.fields["step"]
        is_kin = row.family == task.family or key_of(row.instruction) == key_of(task.instruction)
        if is_kin or key_of("".join(steps)) == own_steps or len(steps) > steps_left:
            continue
        examples.append("\n".join([f"Task: {row.instruction}", "Plan:", *steps]))
        steps_left -= len(steps)
    return "\n\n".join(examples)
