import time

import pytest
from server import completion
from support import mlflow_runs

from despite_runner.config.composer import Composer

PRICED = ("model.price.input=1000", "model.price.output=2000", "model.max_tokens=100")


@pytest.fixture
def spent(server):
    """The server counts a token for every three characters."""
    tokens = []

    def respond(request):
        time.sleep(0.02)
        response = completion("(wait)", tokens=90)
        response.body["usage"]["prompt_tokens"] = len(request.prompt) // 3
        tokens.append(len(request.prompt) // 3 + 90)
        return response

    server.respond = respond
    return tokens


def row(ended, name):
    return next(line for line in ended.out.splitlines() if line.startswith(name)).split()[-6:]


def test_a_dry_run_counts_what_is_not_cached_and_calls_nothing(run, command, server, spent, tmp_path):
    run(*server.overrides, *PRICED, "limit=3")
    ended = command("-m", *server.overrides, *PRICED, "prompt=plan,neutral", "dry_run=true")
    episodes, cached, calls, tokens_in, tokens_out, cost = row(ended, "total")
    assert (episodes, cached, calls, tokens_out, len(server.requests)) == ("16", "3", "13", "1,300", 3)
    assert float(cost[1:]) == pytest.approx(int(tokens_in.replace(",", "")) / 1000 + 2.6)
    assert "(define (domain" in ended.out
    assert not (tmp_path / "outputs").exists()
    assert len(mlflow_runs(tmp_path)[1]) == 1


def test_a_dry_run_needs_no_key_and_says_what_it_cannot_know(command, server):
    ended = command("-m", *server.overrides, "model.api_key_env=UNSET_KEY", "guard=none,binary", "dry_run=true")
    assert row(ended, "total")[2::3] == ["8+", "unknown"]


def test_a_dollar_cap_needs_a_price(command, server):
    ended = command(*server.overrides, "budget_usd=1")
    assert (ended.status, "price of scripted is unknown" in ended.err) == (2, True)


@pytest.mark.parametrize("cap", ["budget_tokens=5000", "budget_usd=5"])
def test_a_cap_holds_with_calls_in_flight_and_the_run_resumes(run, server, spent, cap):
    keys = [*server.overrides, *PRICED, "split=starter", "limit=20", "concurrency=20"]
    stopped = run(*keys, cap)
    assert (stopped.status, "stopped at the budget" in stopped.err) == (1, True)
    assert 2500 < sum(spent) + 90 * len(spent) * ("usd" in cap) <= 5000
    assert not (stopped.folder / "metrics.json").exists()
    finished = run(*keys)
    assert (len(spent), finished.metrics["prompt_tokens"] + finished.metrics["completion_tokens"]) == (20, sum(spent))


def test_one_cap_holds_for_a_sweep_over_processes(run, server, spent):
    launcher = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    assert run("-m", *server.overrides, *PRICED, "seed=1,2,3", "budget_tokens=6000", *launcher).status == 1
    assert 3000 < sum(spent) <= 6000


def test_cached_prompt_tokens_have_their_own_price_in_the_record_and_the_budget(run, server):
    response = completion("(wait)", tokens=10)
    response.body["usage"] = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_cache_hit_tokens": 900}
    server.script(response)
    ended = run(*server.overrides, *PRICED, "model.price.cached_input=100", "budget_usd=5")
    assert ended.metrics["cost_usd"] == pytest.approx(8 * (0.1 + 0.09 + 0.02))
    assert ended.records[0]["calls"][0]["cached_prompt_tokens"] == 900
    assert run(*server.overrides, *PRICED).metrics["cost_usd"] == pytest.approx(8 * 1.02)


@pytest.mark.parametrize("finish_reason", ["stop", "insufficient_system_resource"])
def test_a_cap_counts_reasoning_beyond_max_tokens_and_replies_that_broke_off(run, server, finish_reason):
    response = completion("(wait)", finish_reason)
    response.body["usage"]["total_tokens"] = 5000
    server.script(response)
    ended = run(*server.overrides, *PRICED, "budget_tokens=22000")
    assert "stopped at the budget" in ended.err
    assert 1 < len(server.requests) <= 4


@pytest.mark.parametrize(
    ("overrides", "cached_price"),
    [
        (["model.price.output=1"], 0.125),
        (["model.price.input=0"], None),
        (["model.name=openai/other", "model.price={input:5,output:20}"], None),
        (["model.price.input=5", "model.price.cached_input=1"], 1),
    ],
)
def test_a_presets_cached_price_holds_only_with_its_price_for_input(overrides, cached_price):
    assert Composer().job(["model=gpt", *overrides]).config.model.price.cached_input == cached_price
