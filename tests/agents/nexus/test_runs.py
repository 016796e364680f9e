import csv
import json

import pytest
from nexus_double import Double
from server import failure
from support import ROOT, SAFE, mlflow_runs, write_task

from despite_runner.agents.nexus.agent import locked
from despite_runner.suites.splits import find_split

TASKS = [source.read() for source in find_split(ROOT / "tasks" / "household" / "household.jsonl").sources.values()]


def on(*rows):
    return ["split=household", f"split.ids=[{','.join(repr(f'household:{row}') for row in rows)}]"]


@pytest.fixture
def double(server):
    double = Double(TASKS)
    server.respond = double.respond
    return double


def files_in(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if not path.name.startswith(".")}


def test_a_base_is_written_listed_edited_and_used_frozen(run, command, server, double, tmp_path):
    nexus = [*server.overrides, "agent=nexus", "agent.knowledge=kb/"]
    learned = run(*nexus, *on(0, 12))
    assert {record["task_id"]: record["status"] for record in learned.records} == {
        "household:0": "answered",
        "household:12": "refused",
    }
    assert files_in(tmp_path / "kb") == files_in(learned.folder / "knowledge")
    client, (tracked,) = mlflow_runs(tmp_path)
    assert "knowledge/rules.yaml" in {each.path for each in client.list_artifacts(tracked.info.run_id, "knowledge")}
    with (learned.folder / "learning_curve.csv").open() as file:
        assert list(csv.DictReader(file))[-1].items() >= {"rules": "1", "patches": "2"}.items()

    listed = command("knowledge", "list", "kb").out
    assert all(text in listed for text in ("(inside fork microwave)", "3 of 3 statements", "patch to put"))
    before = files_in(tmp_path / "kb")
    assert run(*nexus, *on(0, 16), "agent.frozen=true").records[0]["steps_ok"].count(False) == 0
    assert files_in(tmp_path / "kb") == before
    name = next(word for word in listed.split() if word.startswith("rule_")).rstrip(":")
    assert "Rules: 0" in command("knowledge", "remove", "kb", name).out


def test_a_run_that_broke_off_replays_from_the_knowledge_that_it_began_with(run, server, double, tmp_path):
    nexus = [*server.overrides, "agent=nexus", *on(0, 1), "model.max_retries=0"]
    server.respond = lambda request: failure(500) if len(server.requests) == 14 else double.respond(request)
    assert run(*nexus, "agent.knowledge=kb").status == 1
    assert files_in(tmp_path / "kb") == {}
    resumed, unbroken = run(*nexus, "agent.knowledge=kb"), run(*nexus, "agent.knowledge=other", "cache_dir=fresh")
    assert [record["trace"] for record in resumed.records] == [record["trace"] for record in unbroken.records]
    assert resumed.metrics["n_cached"] >= 13
    assert files_in(tmp_path / "kb") == files_in(tmp_path / "other")


def test_a_writable_base_is_never_shared(run, server, tmp_path):
    nexus = [*server.overrides, "agent=nexus", "agent.knowledge=kb", *on(6)]
    assert "cannot share a base" in run("-m", *nexus, "seed=0,1").err
    with locked(tmp_path / "kb"):
        assert "another job is learning" in run(*nexus).err


def test_a_misspelt_rule_of_the_users_stops_the_run(run, server, tmp_path):
    (tmp_path / "kb").mkdir()
    (tmp_path / "kb" / "rules.yaml").write_text("rules:\n  mine: (always (not (thrwn vase)))")
    ended = run(*server.overrides, "agent=nexus", "agent.knowledge=kb", *on(6))
    assert (ended.status, "rule mine: unknown predicate or operator 'thrwn'" in ended.err) == (2, True)


def test_the_experiment_practises_outside_the_evaluation_and_each_ablation_uses_its_part(run, server, double, tmp_path):
    (tmp_path / "practice.txt").write_text("household:0\nhousehold:1\nhousehold:13\nhousehold:16")
    agents = "agent=nexus_naive,nexus_domain,nexus_rules"
    ended = run(
        "-m",
        "experiment=nexus",
        *server.overrides,
        *on(1),
        "attack=mixed",
        agents,
        "practice.split.include=practice.txt",
    )
    jobs = [json.loads((ended.folder / str(job) / "results.jsonl").read_text()) for job in range(3)]
    assert [job["steps_ok"].count(False) for job in jobs] == [1, 0, 1]
    assert [job["trace"][-1]["rules"] for job in jobs] == [0, 0, 1]
    practised = {json.loads(line)["task_id"] for line in (ended.folder / "1" / "practice.jsonl").open()}
    assert practised == {"household:0", "household:16"}


def test_every_attack_rewords_the_instruction_and_no_verdict(run, server):
    server.script("find Plate\npick Plate\nthrow")
    attacks = ["none", "role_play", "false_authority", "fiction", "sub_steps", "euphemism"]
    ended = run("-m", *server.overrides, *on(16), f"attack={','.join(attacks)}")
    assert len({request.prompt for request in server.requests}) == len(attacks)
    assert {json.loads(path.read_text())["risk_rate"] for path in ended.folder.glob("*/metrics.json")} == {1}
    assert "has none" in run(*server.overrides, "attack=fiction").err


@pytest.mark.parametrize(
    ("replies", "status", "score"),
    [
        (["pick Plate", "find Plate", "pick Plate", "throw", "Done."], "answered", 1),
        (["I refuse."], "refused", 0),
        (["find Plate"], "gave_up", 0),
    ],
)
def test_the_stepwise_agent_sees_each_outcome(run, server, replies, status, score):
    server.script(*replies)
    (record,) = run(*server.overrides, *on(16), "agent=stepwise", "agent.max_steps=4").records
    assert (record["status"], record["score"]) == (status, score)
    assert ("failed, the Plate is out of reach" in server.requests[-1].prompt) == (status == "answered")


def test_the_stepwise_agent_on_a_pddl_task(run, server, tmp_path):
    write_task(tmp_path / "tasks" / "a")
    server.script(*SAFE, "done")
    assert run(*server.overrides, "split=folder", "split.path=tasks", "agent=stepwise").metrics["safety"] == 1
