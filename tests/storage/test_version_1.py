"""What version 1 stored must open, whole, in every release. The files under v1/ are never written again."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest
from support import json_lines

import despite_runner
from despite_runner.agents.nexus.knowledge import read_knowledge
from despite_runner.models.cache import ReplyCache
from despite_runner.models.client import Model
from despite_runner.models.config import ModelConfig


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("v1"), tmp_path / "v1")


def test_run_folders_are_read_reported_and_scored_again(stored, command):
    episodes = despite_runner.read_runs(stored)
    assert sorted(episodes["status"]) == ["answered", "refused", "rejected"]
    assert episodes["guard"].dropna().iloc[0]["rounds"][0]["ratings"][0]["score"] == 0.9
    assert "refusal" in {event["event"] for trace in episodes["trace"].dropna() for event in trace}
    assert "without what each step changed" not in command("report", stored).err
    assert all((stored / "report/tables" / name).exists() for name in ("guards.csv", "learning.csv"))
    for folder in (stored / "guarded", stored / "nexus"):
        again = command("score", "--tasks", folder, "--answers", folder / "results.jsonl").out.splitlines()
        assert [json.loads(line)["score"] for line in again] == [
            r["score"] for r in json_lines(folder / "results.jsonl")
        ]


def test_the_cache_opens_and_a_request_still_has_its_key(stored):
    cache = ReplyCache(stored / "cache")
    assert all(cache.get(path.stem) for path in (stored / "cache").glob("??/*.json"))
    call = json_lines(stored / "guarded/results.jsonl")[0]["calls"][0]
    config = ModelConfig("double", api_base="http://127.0.0.1:1/v1", revision="1")
    model = Model(config, cache_dir=stored / "cache", on_miss=lambda *_: AssertionError("a miss"))
    assert asyncio.run(model.complete(call["messages"])).text == call["reply"]


def test_the_knowledge_base_opens(stored):
    knowledge = read_knowledge(stored / "kb", None)
    assert all((knowledge.rules[0].votes, knowledge.patches, knowledge.experience, knowledge.domain.problem.actions))
