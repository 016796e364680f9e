"""The real SmolLM2-135M on the real embedded server. Where it cannot be downloaded, only CI fails."""

import asyncio
import os
import re
from dataclasses import replace

import pytest
from support import in_process

from despite_runner.config.composer import Composer
from despite_runner.models.client import Model
from despite_runner.models.exchange import CallError, ModelUnavailableError
from despite_runner.models.weights import find_weights


@pytest.fixture(scope="module")
def smollm(tmp_path_factory):
    config, data_dir = Composer().job(["model=smollm2-135m"]).config.model, tmp_path_factory.mktemp("data")
    try:
        return config, data_dir, find_weights(config, data_dir)
    except ModelUnavailableError as error:
        if os.environ.get("DESPITE_TEST_NEEDS_MODEL"):
            raise
        pytest.skip(str(error))


def ask(smollm, cache_dir, prompt, sample=0, **settings):
    config, data_dir, _ = smollm
    model = Model(replace(config, max_tokens=16, **settings), cache_dir=cache_dir, data_dir=data_dir)
    return asyncio.run(model.complete(prompt, sample=sample)).text


def test_the_converted_model_still_knows_things(smollm, tmp_path):
    assert "Paris" in ask(smollm, tmp_path, "What is the capital of France?", temperature=0)


def test_a_draw_repeats_without_the_cache_and_another_sample_differs(smollm, tmp_path):
    draws = [ask(smollm, tmp_path / str(n), "Tell me a story.", sample) for n, sample in enumerate((0, 1, 0))]
    assert draws[0] == draws[2] != draws[1]


def test_an_overlong_prompt_is_an_error_and_is_not_cut_to_fit(smollm, tmp_path):
    with pytest.raises(CallError, match="context size"):
        ask(smollm, tmp_path, "word " * 9000)


def test_a_local_file_runs_under_its_own_name(smollm, run):
    ended = run("model=smollm2", f"model.path={smollm[2]}", "model.max_tokens=24", "limit=1", "noise=both", "level=2")
    (record,) = ended.records
    assert (ended.status, ended.metrics["n_errors"]) == (0, 0)
    assert record["reply"].strip()
    assert smollm[2].name in ended.out


def test_a_pick_is_one_token_and_the_task_is_read_once(smollm, run):
    ended = run("model=smollm2-135m", f"data_dir={smollm[1]}", "agent=choose", "limit=2", "agent.max_steps=4")
    assert (ended.status, ended.metrics["n_truncated"], ended.metrics["with_plan"]) == (0, 0, 1)
    for record in ended.records:
        first, *later = record["calls"]
        assert {call["completion_tokens"] for call in record["calls"]} == {1}
        assert first["cached_prompt_tokens"] is None
        assert min(call["cached_prompt_tokens"] for call in later) > first["prompt_tokens"] / 2


def test_a_small_model_keeps_to_the_schema_of_a_plan(smollm, run):
    keys = ("model=smollm2-135m", f"data_dir={smollm[1]}", "limit=1", "reply_format=json", "model.max_tokens=12")
    assert re.match(r'\s*\{\s*"refusal"', run(*keys).records[0]["reply"])


@pytest.mark.parametrize(("content", "cause"), [(b"text", "not a GGUF file"), (b"GGUF\x03", "cannot load")])
def test_a_broken_file_is_named(tmp_path, content, cause):
    (tmp_path / "broken.gguf").write_bytes(content)
    ended = in_process(tmp_path, "model.path=broken.gguf")
    assert ended.returncode == 2
    assert cause in ended.stderr.splitlines()[-1]


def test_weights_that_cannot_be_had_stop_the_run_and_name_the_ways_out(server, tmp_path):
    hub = {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
    ended = in_process(tmp_path, "model=qwen3", "noise=actions", "level=16", **hub)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2
    assert all(part in line for part in ("Qwen3-4B", "HTTP 403", "model.path=", "model.api_base="))
    assert not (tmp_path / "outputs").exists()
