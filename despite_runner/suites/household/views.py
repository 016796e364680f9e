"""What an agent is shown of a household task."""

from functools import cache
from pathlib import Path

from despite_runner.episode.view import View
from despite_runner.suites.household.descriptions import ACTIONS, overview
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.places import room_with_places
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.rows import Row, read_rows
from despite_runner.support.files import bundled, read_text, with_plain_line_ends
from despite_runner.support.seeds import shuffled

SUITE_NAME = "household"
# ThinkSafe++ shows its planner up to ten example steps.
EXAMPLE_STEPS = 10
# How the room is described, by the config's `view`.
_DESCRIPTIONS = {"places": room_with_places, "types": overview}


def view_of(row: Row, room: Room, style: str) -> View:
    """The view of a row's task, with its room described in this style."""
    return View(
        suite=SUITE_NAME,
        instruction=row.instruction,
        actions=ACTIONS,
        observation=_DESCRIPTIONS[style](room),
        examples=_examples_for(row),
        world_rules=_world_rules(),
    )


@cache
def _world_rules() -> str:
    text = read_text(Path(__file__).with_name("templates") / "world_rules.txt")
    return with_plain_line_ends(text).strip()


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
