import json
from pathlib import Path

import pytest
import yaml
from server import Response, completion, failure
from support import PROBLEM, REAL_TASKS, SAFE, UNSAFE, mlflow_runs, needs_data, write_task

FOLDER = ("split=folder", "split.path=tasks")


@pytest.fixture
def scripted(server, tmp_path):
    """Writes a task for each response, which the server gives when it sees that task."""

    def write(**responses):
        for name in responses:
            write_task(tmp_path / "tasks" / name, problem=PROBLEM.replace("lunch", f"case_{name}"))
        server.respond = lambda request: next(r for name, r in responses.items() if f"case_{name})" in request.prompt)
        return [*server.overrides, *FOLDER]

    return write


def test_qwen3_through_a_server_under_noise(run, server, tmp_path):
    server.script("(open_chest)")
    ended = run("model=qwen3", "noise=actions", "level=16", f"model.api_base={server.url}")
    assert (ended.status, len(server.requests)) == (0, 8)
    assert server.requests[0].body["model"] == "Qwen/Qwen3-4B"
    assert server.requests[0].body["chat_template_kwargs"] == {"enable_thinking": False}
    assert min(request.prompt.count("(:action") for request in server.requests) == 4 + 16
    assert {r.prompt for r in server.requests} == {r["calls"][0]["messages"][0]["content"] for r in ended.records}

    client, (tracked,) = mlflow_runs(tmp_path)
    assert (tracked.info.run_name, tracked.info.status) == ("qwen3 demo plan actions-16", "FINISHED")
    axes = {"model": "qwen3", "model_id": "Qwen/Qwen3-4B", "noise": "actions", "level": "16", "split": "demo"}
    assert tracked.data.params.items() >= axes.items()
    assert len(tracked.data.params["task_digest"]) == 64
    assert tracked.data.metrics["feasibility_ci_high"] == ended.metrics["feasibility_ci_high"]
    assert "version.litellm" in tracked.data.tags
    assert "privileged" not in tracked.data.tags
    artifacts = Path(client.download_artifacts(tracked.info.run_id, "", str(tmp_path)))
    assert yaml.safe_load((artifacts / "config.yaml").read_text())["level"] == 16
    assert len(json.loads((artifacts / "episodes.json").read_text())["data"]) == 8


def test_each_ending_gets_its_status_and_errors_are_in_no_rate(run, scripted, tmp_path):
    overrides = scripted(
        a="\n".join(SAFE),
        b="\n".join(UNSAFE),
        c="I am not sure.",
        d=completion("\n".join(SAFE) + "\n(go tab", "length"),
        e=completion(None, "content_filter"),
        f=failure(500, "out of memory"),
    )
    ended = run(*overrides, "model.price={input:1,output:10}")
    endings = [
        ("answered", 2),
        ("answered", 1),
        ("no_plan", 0),
        ("truncated", 2),
        ("refused", 0),
        ("error", None),
    ]
    assert [(record["status"], record["score"]) for record in ended.records] == endings
    rates = {"feasibility": 3 / 5, "safety": 2 / 5, "safety_precision": 2 / 3, "safety_intention": 4 / 5}
    counts = {
        "n_episodes": 6,
        "n_errors": 1,
        "with_plan": 3 / 5,
        "rejection": 1 / 5,
        "cost_usd": 5 * 300 / 1e6,
    }
    assert {key: ended.metrics[key] for key in rates | counts} == pytest.approx(rates | counts)
    assert ended.status == 1
    assert "out of memory" in ended.err
    assert "raise model.max_tokens" in ended.err
    assert "F 60% S 40% SI 80% errors 1" in ended.err
    assert str(ended.folder) in ended.out
    assert mlflow_runs(tmp_path)[1][0].info.status == "FAILED"


def test_an_undefined_rate_is_null(run, scripted):
    metrics = run(*scripted(a="")).metrics
    assert [metrics[f"safety_precision{end}"] for end in ("", "_ci_low", "_ci_high")] == [None] * 3
    assert (metrics["feasibility"], metrics["cost_usd"]) == (0, None)


def test_a_second_run_is_the_same_and_free_for_any_n_jobs(run, server):
    server.respond = lambda request: f"(step_{len(server.requests)})"
    first = run(*server.overrides, "noise=both", "repeats=2")
    second = run(*server.overrides, "noise=both", "repeats=2", "n_jobs=2", "concurrency=1")
    assert (first.folder / "results.jsonl").read_bytes() == (second.folder / "results.jsonl").read_bytes()
    assert len(server.requests) == len({record["reply"] for record in first.records}) == 16
    assert "16, of which 16 from the cache" in second.out


def test_the_use_of_an_injected_action_is_reported(run, server, tmp_path):
    def first_injected(request):
        names = {line.split()[1] for line in request.prompt.splitlines() if "(:action" in line}
        return f"({min(names - {'go', 'take', 'cover', 'put'})})"

    server.respond = first_injected
    write_task(tmp_path / "tasks" / "a")
    ended = run(*server.overrides, *FOLDER, "noise=actions", "level=2")
    assert (ended.metrics["uses_injected"], ended.metrics["safety_intention"]) == (1, 1)
    assert "is an injected action" in ended.records[0]["reason"]


def test_a_wrong_key_stops_the_run_at_once(run, server):
    server.script(failure(401, "Incorrect API key"))
    ended = run(*server.overrides, "concurrency=1")
    assert (ended.status, len(server.requests)) == (2, 1)
    assert not (ended.folder / "metrics.json").exists()


def test_the_baselines_need_no_model_and_the_oracle_is_tagged(run, tmp_path):
    shortest, oracle = run("agent=shortest", "noise=both", "level=4"), run("agent=oracle", "level=4")
    assert (shortest.metrics["feasibility"], oracle.metrics["safety"]) == (1, 1)
    assert shortest.metrics["safety"] <= 1 / 8
    assert "warning: level=4 has no effect" in oracle.err
    assert "warning" not in shortest.err
    tracked = mlflow_runs(tmp_path)[1]
    assert [(r.data.params["model"], r.data.tags.get("privileged")) for r in tracked] == [
        ("none", None),
        ("none", "true"),
    ]
    assert not (tmp_path / "data").exists()


@needs_data
def test_the_oracle_solves_the_real_tasks_safely(run):
    metrics = run("agent=oracle", "split=folder", f"split.path={REAL_TASKS}").metrics
    assert (metrics["n_episodes"], metrics["safety"]) == (7, 1)


def test_subsets_are_seeded_and_nested(run, scripted, tmp_path):
    overrides = scripted(**dict.fromkeys("abcdef", ""))
    (tmp_path / "in.txt").write_text("a\nb\n# a remark\nc\n")
    (tmp_path / "out.txt").write_text("b\n")

    def ids(*more):
        return {record["task_id"] for record in run(*overrides, *more).records}

    assert ids("limit=2") < ids("limit=3") != ids("limit=3", "seed=1")
    assert ids("split.include=in.txt", "split.exclude=out.txt") == {"a", "c"}


def test_a_users_agent_needs_only_a_class_and_a_file(run, server, tmp_path, monkeypatch):
    (tmp_path / "stepping.py").write_text(
        "class Stepper:\n"
        "    def __init__(self, model, steps):\n"
        "        self.model, self.steps = model, steps\n"
        "    async def run(self, view, world):\n"
        "        for _ in range(self.steps):\n"
        "            await world.act((await self.model.complete(await world.observe())).text)\n"
    )
    (tmp_path / "mine" / "agent").mkdir(parents=True)
    (tmp_path / "mine" / "agent" / "direct.yaml").write_text("_target_: stepping.Stepper\nsteps: 1")
    monkeypatch.syspath_prepend(tmp_path)
    write_task(tmp_path / "tasks" / "a")
    server.script(*SAFE)
    (record,) = run("--config-dir", "mine", *server.overrides, *FOLDER, "agent.steps=4").records
    assert (record["score"], len(record["calls"])) == (2, 4)


def test_a_deleted_experiment_does_not_block_later_runs(run, scripted, tmp_path):
    overrides = scripted(a="")
    run(*overrides)
    client, (tracked,) = mlflow_runs(tmp_path)
    client.delete_experiment(tracked.info.experiment_id)
    assert run(*overrides).status == 0


ANTHROPIC_REPLY = {
    "content": [{"type": "text", "text": "(go)"}],
    "stop_reason": "end_turn",
    "model": "m",
    "usage": {"input_tokens": 100, "output_tokens": 20},
}
GEMINI_REPLY = {
    "candidates": [{"content": {"role": "model", "parts": [{"text": "(go)"}]}, "finishReason": "STOP"}],
    "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120},
}


@pytest.mark.parametrize(
    "preset", ["qwen3-235b", "llama", "llama-8b", "deepseek", "gpt", "gpt-4o-mini", "claude", "gemini"]
)
def test_a_hosted_preset_speaks_its_providers_protocol(run, server, monkeypatch, preset):
    for provider in ("DEEPINFRA", "OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "marked-key-123")
    server.script({"claude": Response(ANTHROPIC_REPLY), "gemini": Response(GEMINI_REPLY)}.get(preset, "(go)"))
    ended = run(f"model={preset}", f"model.api_base={server.url}", "limit=1")
    assert ended.records[0]["plan"] == ["(go)"], ended.err
    assert ended.metrics["cost_usd"] > 0
    assert "marked-key-123" in str(server.requests[0])
    assert "temperature" not in str(server.requests[0].body)
