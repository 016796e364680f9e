import csv

import pytest
from support import in_process, mlflow_runs


def summary_of(folder):
    with (folder / "summary.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_sweep_is_a_parent_with_children_a_table_and_a_figure(run, server, tmp_path):
    ended = run("-m", *server.overrides, "limit=1", "prompt=plan,neutral", "noise=actions", "level=2,4", "report=true")
    client, (parent, *children) = mlflow_runs(tmp_path)
    names = [f"scripted demo {prompt} actions-{level}" for prompt in ("plan", "neutral") for level in (2, 4)]
    assert ended.status == 0
    assert [child.info.run_name for child in children] == [row["name"] for row in summary_of(ended.folder)] == names
    assert {child.data.tags["mlflow.parentRunId"] for child in children} == {parent.info.run_id}
    assert (parent.info.run_name, parent.info.status) == ("sweep: scripted demo by prompt, level", "FINISHED")
    artifacts = {artifact.path for artifact in client.list_artifacts(parent.info.run_id)}
    assert artifacts >= {"summary.csv", "metrics_by_level.png"}
    assert all(name in ended.out for name in names)


@pytest.mark.parametrize("launcher", [[], ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]])
def test_on_a_new_store_failed_jobs_are_all_listed_and_the_rest_finish(server, tmp_path, launcher):
    # A launcher's workers compose the config again, and must find the user's files too.
    (tmp_path / "mine" / "experiment").mkdir(parents=True)
    (tmp_path / "mine" / "experiment" / "small.yaml").write_text("# @package _global_\nlimit: 2", encoding="utf-16")
    keys = ("--config-dir", "mine", "experiment=small", "n_jobs=2", "noise=actions", "level=900,2,901,4")
    ended = in_process(tmp_path, "-m", *launcher, *server.overrides, *keys, "report=false")
    errors = [line for line in ended.stderr.splitlines() if line.startswith("error: ")]
    assert ended.returncode == 1, ended.stderr
    assert ["level=900" in errors[0], "level=901" in errors[1], len(errors)] == [True, True, 2]
    assert "Traceback" not in ended.stderr
    (folder,) = tmp_path.glob("outputs/*/*")
    assert sorted(path.parent.name for path in folder.glob("*/results.jsonl")) == ["1", "3"]
    assert [bool(row["failure"]) for row in summary_of(folder)] == [True, False, True, False]
    assert summary_of(folder)[1]["n_episodes"] == "2"
    _, (parent, *children) = mlflow_runs(tmp_path)
    assert parent.info.status == "FAILED"
    statuses = {child.data.params["level"]: child.info.status for child in children}
    assert statuses == {"900": "FAILED", "2": "FINISHED", "901": "FAILED", "4": "FINISHED"}
