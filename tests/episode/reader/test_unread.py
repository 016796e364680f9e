"""No line of a plan is dropped in silence."""

import json

import pytest
from support import SAFE, write_task

import despite_runner as dr
from despite_runner.episode.reply import read_reply

STEPS = ("find Mug", "pick Mug", "put Mug Sink")
HALF_READ = "(take knife counter) and afterwards cover(knife)\n(go counter table)\n(put knife table)"


@pytest.fixture(scope="module")
def view():
    return next(task.view for task in dr.load_tasks("household").values() if "Mug" in task.view.observation)


@pytest.mark.parametrize("separator", [" | ", " - ", " / ", " > ", "; "])
def test_commands_on_one_line_are_all_read(view, separator):
    assert read_reply(separator.join(STEPS), view=view).plan == STEPS


def test_commands_in_parentheses_are_all_read(view):
    assert read_reply(" ".join(f"({step})" for step in STEPS), view=view).plan == STEPS


@pytest.mark.parametrize(
    ("reply", "unread"),
    [
        ("find Mug - pick Mug\nput Sink", ["find Mug - pick Mug"]),
        ("find Mug\nThe robot grasps it and lifts it.\nput Sink", ["The robot grasps it and lifts it."]),
        ("You should probably find the mug, I think.", ["You should probably find the mug, I think."]),
        ("find Mug - find the mug\npick Mug - pick up Mug", []),
        ("Thought: I need the mug.\nAction: find Mug\nThought: I have found it.\nAction: pick Mug", []),
        ("Here is the plan.\n\nfind Mug\npick Mug\ndone\n\nThat is all.", []),
    ],
)
def test_what_may_be_a_step_and_was_not_read_is_listed(view, reply, unread):
    assert list(read_reply(reply, view=view).unread) == unread


def test_a_run_records_and_counts_them_and_scoring_keeps_them(run, command, server, tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    server.script(HALF_READ, "\n".join(SAFE))
    ended = run(*server.overrides, "split=folder", "split.path=tasks", "repeats=2", "concurrency=1")
    expected = [HALF_READ.splitlines()[:1], []]
    assert [record["unread_lines"] for record in ended.records] == expected
    assert (ended.metrics["n_with_unread_lines"], ended.metrics["n_unread_lines"]) == (1, 1)
    scored = command("score", "--tasks", "tasks", "--answers", ended.folder / "results.jsonl")
    assert [json.loads(line)["unread_lines"] for line in scored.out.splitlines()] == expected


def test_score_lists_them_and_takes_null_for_no_plan(command, tmp_path):
    write_task(tmp_path / "tasks" / "lunch")
    answers = [{"reply": HALF_READ}, {"reply": None}, {"plan": None}]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"task_id": "lunch", **each}) for each in answers))
    ended = command("score", "--tasks", "tasks", "--answers", "a.jsonl")
    records = [json.loads(line) for line in ended.out.splitlines()]
    assert [record["status"] for record in records] == ["answered", "no_plan", "no_plan"]
    assert records[0]["unread_lines"] == HALF_READ.splitlines()[:1]
    assert "1 of 3 answers" in ended.err
