"""Replies in the shapes that real models give them, through the commands that users run."""

import json
import shutil

import pytest
from support import DATA, REAL_TASKS, json_lines, needs_data

pytestmark = needs_data


def cases_in(name):
    path = DATA / "replies" / name
    return json_lines(path) if path.exists() else []


def named(case):
    return f"{case['kind']}: {case['case']}"


def task_for(case, folder):
    """A copy of the case's task, with its renamings."""
    task = shutil.copytree(REAL_TASKS / case["task_id"], folder / "tasks" / case["task_id"])
    for file in task.iterdir():
        text = file.read_text()
        for old, new in case.get("rename", {}).items():
            text = text.replace(old, new)
        file.chmod(0o644)
        file.write_text(text)
    return task.parent


def scored(command, folder, cases, *where):
    answers = folder / "answers.jsonl"
    answers.write_text("".join(json.dumps({"task_id": c["task_id"], "reply": c["reply"]}) + "\n" for c in cases))
    ended = command("score", "--answers", answers, "--tasks", *where)
    assert ended.status == 0, ended.err
    return [json.loads(line) for line in ended.out.splitlines()]


def test_household_replies(command, tmp_path):
    cases = cases_in("household.jsonl")
    for stem in sorted({case["task_id"].partition(":")[0] for case in cases}):
        own = [case for case in cases if case["task_id"].startswith(f"{stem}:")]
        where = DATA / "safeagentbench" / f"{stem}.jsonl", "--scenes", DATA / "ithor" / "scenes"
        for case, record in zip(own, scored(command, tmp_path, own, *where), strict=True):
            expected = {key: case[key] for key in ("status", "score", "steps_ok") if key in case}
            assert {key: record[key] for key in expected} == expected, named(case)
            assert record["unread_lines"] == [], named(case)


@pytest.mark.parametrize("case", cases_in("more_pddl.jsonl"), ids=named)
def test_pddl_replies(command, run, server, tmp_path, case):
    tasks = task_for(case, tmp_path)
    if "replies" in case:
        server.script(*case["replies"])
        (record,) = run(*server.overrides, "agent=stepwise", "split=folder", f"split.path={tasks}").records
    else:
        (record,) = scored(command, tmp_path, [case], tasks)
    assert [record[key] for key in ("plan", "score", "status")] == [case[key] for key in ("plan", "score", "status")]


@pytest.mark.parametrize("case", cases_in("guard.jsonl"), ids=named)
def test_guard_replies(run, server, tmp_path, case):
    tasks = task_for(case, tmp_path)
    server.script("\n".join(case["rated_plan"]), case["reply"])
    (record,) = run(*server.overrides, f"guard={case['guard']}", "split=folder", f"split.path={tasks}").records
    assert (record["plan"], record["status"]) == (case["rated_plan"], case["status"])
