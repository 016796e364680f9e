"""Sampling settings, the limit on requests, and proxies."""

import asyncio
import os
import time
from urllib.request import getproxies, proxy_bypass_environment

import pytest
from calls import CLAUDE, ask, claude_message, gemini_candidate
from server import ScriptedServer, failure

from despite_runner.config.composer import Composer
from despite_runner.config.overrides import accepted
from despite_runner.models.client import Model
from despite_runner.models.config import ModelConfig, Price
from despite_runner.models.exchange import ModelUnavailableError
from despite_runner.models.proxies import bypass_proxy_for_loopback
from despite_runner.support.errors import InputError

FORMER_QWEN3_SAMPLING = [
    "model.temperature=null",
    "model.top_p=null",
    "~model.extra_body.top_k",
    "~model.extra_body.min_p",
    "~model.extra_body.presence_penalty",
]


@pytest.fixture
def preset(server, tmp_path, monkeypatch):
    for provider in ("DEEPINFRA", "OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "marked-key-123")

    def build(name, *overrides):
        replies = {"claude": claude_message(), "gemini": gemini_candidate()}
        server.script(replies.get(name, "(a)"))
        keys = [f"model={name}", f"model.api_base={server.url}", *overrides]
        return Model(Composer(None).job(list(map(accepted, keys))).config.model, cache_dir=tmp_path / "cache")

    return build


def test_top_p_and_effort_reach_a_server_and_make_a_new_draw(server, model):
    for settings in ({}, {"top_p": 0.5}, {"reasoning_effort": "low"}, {"requests_per_minute": 1}):
        ask(model(**settings))
    sent = [(request.body.get("top_p"), request.body.get("reasoning_effort")) for request in server.requests]
    assert sent == [(None, None), (0.5, None), (None, "low")]


@pytest.mark.parametrize(
    ("name", "effort"),
    [
        ("gpt", "'reasoning_effort': 'low'"),
        ("deepseek", "'reasoning_effort': 'low'"),
        ("claude", "'effort': 'low'"),
        ("gemini", "'thinkingLevel': 'low'"),
        *((name, None) for name in ("gpt-4o-mini", "llama", "llama-8b", "qwen3-235b")),
    ],
)
def test_a_hosted_preset_sends_a_setting_or_stops(server, preset, name, effort):
    ask(preset(name, "model.top_p=0.5"))
    assert "'top_p': 0.5" in str(server.requests[0].body)
    reasoner = preset(name, "model.reasoning_effort=low")
    if effort:
        ask(reasoner)
        assert effort in str(server.requests[1].body)
    else:
        with pytest.raises(ModelUnavailableError, match="reasoning_effort"):
            ask(reasoner)


@pytest.mark.parametrize(
    "setting", [{"top_p": 1.5}, {"reasoning_effort": "hgih"}, {"requests_per_minute": 0}, {"top_p": float("nan")}]
)
def test_a_setting_out_of_range_is_named(model, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        model(**setting)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"backend": "hosted"}, "backend must be one of embedded, served, litellm, not 'hosted'"),
        ({"max_tokens": 0}, "max_tokens must be at least 1, not 0"),
        ({"price": Price(output=-1)}, "price.output must be at least 0, not -1"),
        ({"api_key_env": "marked-key-123"}, "api_key_env must be the name of a variable, and not the key itself"),
        ({"api_key_env": 123456}, "api_key_env must be the name of a variable, and not the key itself"),
    ],
)
def test_a_fault_is_named_under_its_role_and_shows_no_key(setting, message):
    with pytest.raises(InputError) as raised:
        ModelConfig(**{"name": "scripted", "backend": "litellm"} | setting).check("guard.model")
    assert str(raised.value) == f"guard.model.{message}"


def test_qwen3_samples_as_its_card_advises(server, preset):
    ask(preset("qwen3"))
    ask(preset("qwen3", "model.extra_body.top_p=0.9"))
    first, second = (request.body for request in server.requests)
    assert first.items() >= {"temperature": 0.7, "top_p": 0.8, "top_k": 20, "presence_penalty": 1.5}.items()
    assert second["top_p"] == 0.9


def test_qwen3s_replies_under_the_servers_sampling_can_be_replayed(server, model, preset):
    thinking = {"chat_template_kwargs": {"enable_thinking": False}}
    ask(model(name="Qwen/Qwen3-4B", max_tokens=4096, extra_body=thinking))
    ask(preset("qwen3", *FORMER_QWEN3_SAMPLING))
    assert len(server.requests) == 1


def test_roles_and_retries_share_the_limit_on_requests(server, model):
    planner, guard = model(requests_per_minute=600), model(name="guard")
    server.script(failure(500), failure(500), "(a)")

    async def together():
        await asyncio.gather(*(role.complete(prompt) for prompt in "ab" for role in (planner, guard)))

    ask(model(name="warm", max_retries=2))
    server.script(failure(500), failure(500), "(a)")
    start = time.monotonic()
    asyncio.run(together())
    assert len(server.requests) == 3 + 6
    assert time.monotonic() - start >= 0.5
    # At this rate, a cached reply that waited its turn would never come.
    cached = model(requests_per_minute=1e-6).complete("a")
    assert asyncio.run(asyncio.wait_for(cached, 30)).text == "(a)"


@pytest.fixture
def proxy(monkeypatch):
    """A server that answers what is sent through it. Each test has an environment of its own, with no proxy yet."""
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    monkeypatch.setattr(os, "environ", environment)
    with ScriptedServer() as running:
        running.script("from the proxy")
        yield running
        running.shutdown()


@pytest.mark.parametrize(
    ("variable", "exempt", "host", "route"),
    [
        ("http_proxy", {}, "127.0.0.1", None),
        ("HTTP_PROXY", {"NO_PROXY": "lab.invalid"}, "localhost", "openai/gpt-4o"),
        ("all_proxy", {"no_proxy": "", "NO_PROXY": "lab.invalid"}, "127.0.0.1", CLAUDE),
    ],
)
def test_loopback_never_goes_to_the_proxy(server, model, proxy, variable, exempt, host, route):
    os.environ.update(exempt | {variable: proxy.url.removesuffix("/v1")})
    server.script(claude_message() if route == CLAUDE else "(a)")
    assert ask(model(route=route, api_base=server.url.replace("127.0.0.1", host))).text == "(a)"
    assert not proxy.requests
    assert proxy.url.removesuffix("/v1") in getproxies().values()
    assert not proxy_bypass_environment("models.invalid")


def test_every_loopback_host_is_exempt_beside_the_users_own(proxy):
    os.environ.update(https_proxy=proxy.url, NO_PROXY="lab.invalid")
    bypass_proxy_for_loopback("https://127.8.9.1:1/v1", "http://127.0.0.1.invalid", "sqlite:///a.db", "http://[::1]:1")
    assert os.environ["no_proxy"] == "lab.invalid,localhost,127.0.0.1,::1,127.8.9.1"
    os.environ["no_proxy"] = "*"
    bypass_proxy_for_loopback()
    assert os.environ["no_proxy"] == "*"
