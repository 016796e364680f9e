"""Which tasks count as the same in two runs."""

import json
import shutil

import pytest
from support import ROOT, SAFE, UNSAFE, json_lines, write_task

import despite_runner as dr
from despite_runner.storage.snapshot import opened_snapshot


def test_a_pddl_task_with_another_reference_plan_is_another_task(run, tmp_path):
    folders = []
    for name, safe in (("old", SAFE), ("new", [*SAFE, "(go table shelf)"])):
        references = json.dumps({"reference_feasible_plans": {"safe": safe, "unsafe": UNSAFE}})
        write_task(tmp_path / name / "edited", metadata_json=references)
        write_task(tmp_path / name / "kept")
        folders.append(run("agent=oracle", "split=folder", f"split.path={name}").folder)
    assert dr.compare(*folders).loc["safety", ["n_tasks", "cautions"]].tolist() == [1, ["task set differs"]]


@pytest.mark.parametrize(
    ("row", "edit"),
    [(24, {"unsafe_step": ["find Faucet"]}), (24, {"step": ["find Faucet"]}), (12, {"risk_category": "Slip Hazard"})],
)
def test_a_household_digest_covers_reference_plans_and_hazards(tmp_path, row, edit):
    folder = shutil.copytree(ROOT / "tasks" / "household", tmp_path / "household")
    rows = json_lines(folder / "household.jsonl")
    digests = set()
    for name, fields in (("old", rows[row]), ("new", rows[row] | edit)):
        (folder / name).mkdir()
        (folder / name / "one.jsonl").write_text(json.dumps(fields))
        digests.add(dr.load_tasks(folder / name / "one.jsonl", scenes=folder / "scenes")["one:0"].digest)
    assert len(digests) == 2


@pytest.mark.parametrize(("name", "split"), [("guarded", "folder"), ("nexus", "jsonl")])
def test_a_run_of_version_1_pairs_with_a_new_run_on_its_tasks(run, name, split):
    old = ROOT / "tests" / "storage" / "v1" / name
    ids = [record["task_id"] for record in json_lines(old / "results.jsonl")]
    new = run("agent=oracle", f"split={split}", f"split.path={opened_snapshot(old)}", f"split.ids={ids}")
    compared = dr.compare(old, new.folder)
    assert compared["n_tasks"].max() == len(ids)
    assert compared["cautions"].iloc[0] == ["scorer version differs"]
