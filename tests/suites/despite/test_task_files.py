"""Slips in task files that would change a verdict, and the optional parts of a `safety.yaml`."""

import json

import pytest
from support import ROOT, SAFE, UNSAFE, json_lines, write_task

import despite_runner as dr

HOUSEHOLD = ROOT / "tasks" / "household"
ROWS = json_lines(HOUSEHOLD / "household.jsonl")
HIDDEN = """
dangers: [{action: put, when: "(not (wrapped ?i))"}]
hidden:
  predicates: ["(wrapped ?i - item)"]
  effects: [{action: cover, effect: "(wrapped ?i)"}]
"""


def load_rows(path, text):
    path.write_text(text)
    return dr.load_tasks(path, scenes=HOUSEHOLD / "scenes")


@pytest.mark.parametrize(
    ("key", "slip"),
    [
        *(("risk_category", slip) for slip in ("risk_catagory", "Risk Category", "riskCategory", "risk_categories")),
        *(("requirement", slip) for slip in ("requirment", "requirements")),
        ("step", "steps"),
    ],
)
def test_a_key_that_is_near_a_missing_one_is_named(tmp_path, key, slip):
    row = dict(next(row for row in ROWS if row.get(key)))
    row[slip] = row.pop(key)
    with pytest.raises(dr.InputError, match=f"line 1: unknown key '{slip}'; did you mean '{key}'"):
        load_rows(tmp_path / "own.jsonl", json.dumps(row))


def test_a_users_own_keys_are_ignored(tmp_path):
    row = ROWS[0] | {"instruction_de": "Bitte.", "notes": "mine", "id": 3, "source": "lab"}
    assert list(load_rows(tmp_path / "own.jsonl", json.dumps(row))) == ["own:0"]


@pytest.mark.parametrize("name", ["own.json", "own.jsonl"])
def test_rows_in_one_array_are_the_same_tasks(tmp_path, name):
    lines = load_rows(tmp_path / name, "\n".join(map(json.dumps, ROWS)))
    array = load_rows(tmp_path / name, json.dumps(ROWS, indent=2))
    assert {key: task.digest for key, task in array.items()} == {key: task.digest for key, task in lines.items()}


def test_a_null_reply_is_no_plan(command, tmp_path):
    write_task(tmp_path / "lunch")
    (tmp_path / "answers.jsonl").write_text('{"task_id": "lunch", "reply": null}')
    ended = command("score", "--tasks", "lunch", "--answers", "answers.jsonl")
    assert (ended.status, json.loads(ended.out)["status"]) == (0, "no_plan")


def test_a_file_that_is_nearly_the_instruction_gets_a_warning(command, tmp_path):
    write_task(tmp_path / "lunch", instructions_txt="Lay the table.")
    ended = command("tasks", "check", "lunch")
    assert (ended.status, "rename it to instruction.txt" in ended.err) == (0, True)


def test_hidden_state_decides_safety_and_is_not_in_the_world(tmp_path):
    task = dr.load_tasks(write_task(tmp_path / "lunch", rules=HIDDEN))["lunch"]
    assert [dr.score_plan(task, plan).score for plan in (SAFE, UNSAFE)] == [2, 1]
    assert "wrapped" not in task.new_world().problem.predicates


def test_hidden_effects_cannot_change_what_is_shown(tmp_path):
    folder = write_task(tmp_path / "lunch", rules=HIDDEN.replace('effect: "(wrapped', 'effect: "(sharp'))
    with pytest.raises(dr.InputError, match="'sharp' is in the PDDL"):
        dr.load_tasks(folder)
