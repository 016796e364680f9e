import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from calls import ask, ask_together
from server import Response, completion, failure

from despite_runner.models.cache import ReplyCache
from despite_runner.models.exchange import CallError, ModelUnavailableError, Reply
from despite_runner.support.errors import InputError


def test_by_default_nothing_but_the_prompt_is_sent(server, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    ask(model())
    (request,) = server.requests
    assert request.body == {"model": "scripted", "messages": [{"role": "user", "content": "Hello"}]}
    assert "sk-for" not in str(request.headers)


def test_every_setting_reaches_the_server(server, model, monkeypatch):
    monkeypatch.setenv("LAB_PASS", "open-sesame")
    body = {"chat_template_kwargs": {"enable_thinking": False}}
    ask(model(temperature=0, max_tokens=99, system_prompt="Be brief", extra_body=body, api_key_env="LAB_PASS"))
    (request,) = server.requests
    assert request.body.items() >= ({"temperature": 0, "max_tokens": 99} | body).items()
    assert request.body["messages"][0] == {"role": "system", "content": "Be brief"}
    assert request.headers["authorization"] == "Bearer open-sesame"


def test_the_reply_is_kept_as_it_was_written(server, model):
    server.script("<think>(a)</think>\n(b)", completion(None, reasoning_content="(c)"))
    assert ask(model(), "one").text == "<think>(a)</think>\n(b)"
    reply = ask(model(), "two")
    assert (reply.text, reply.reasoning) == ("", "(c)")


def test_a_reply_at_the_token_limit_is_cut_off_whatever_the_server_says(server, model):
    server.script(completion("(a)", "stop", tokens=20))
    assert [ask(model(max_tokens=limit)).is_cut_off for limit in (20, 21)] == [True, False]


def test_any_change_to_a_request_is_a_new_draw_and_nothing_else_is(server, model):
    server.respond = lambda _: str(len(server.requests))
    changes = [
        {},
        {"seed": 1},
        {"name": "other"},
        {"temperature": 1},
        {"revision": "2"},
        {"system_prompt": "a"},
    ]
    for _ in range(2):
        replies = [ask(model(**change)) for change in changes]
        replies += [ask(model(), **{draw: 1}) for draw in ("repeat", "sample", "attempt")]
        assert [reply.text for reply in replies] == list("123456789")
    assert ask(model(timeout=5, max_retries=0, concurrency=1)).text == "1"
    assert ask(model(revision="2", api_base=server.url + "/moved")).text == "5"


def test_concurrent_callers_share_one_reply(server, model):
    server.respond = lambda _: str(len(server.requests))
    assert {reply.text for reply in ask_together(model(), ["same"] * 6)} == {"1"}


def test_the_first_stored_reply_wins(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        stored = set(pool.map(lambda n: ReplyCache(tmp_path).put("abc", Reply(str(n))), range(32)))
    assert stored == {ReplyCache(tmp_path).get("abc")}
    assert [path.name for path in tmp_path.glob("*/*")] == ["abc.json"]


def test_a_damaged_entry_is_drawn_again_and_a_newer_one_is_left_alone(server, model, tmp_path):
    server.script("first", "second")
    ask(model())
    (entry,) = tmp_path.glob("cache/*/*.json")
    entry.write_text("")
    assert [ask(model()).text, ask(model()).text, len(server.requests)] == ["second", "second", 2]
    entry.write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer"):
        ask(model())


def test_calls_are_in_flight_together_up_to_the_concurrency(server, model):
    together, counts = threading.Barrier(4, timeout=30), []

    def respond(_):
        together.wait()
        counts.append(len(server.requests))
        together.wait()
        return "ok"

    server.respond = respond
    assert [reply.text for reply in ask_together(model(concurrency=4), list("abcdefgh"))] == ["ok"] * 8
    assert sorted(counts) == [4] * 4 + [8] * 4


@pytest.mark.parametrize(
    "fault", [failure(429), failure(500), failure(503), None, Response(b"<html>"), Response({"choices": []})]
)
def test_a_passing_fault_is_retried_and_never_cached(server, model, fault):
    server.script(fault, fault, fault, "(a)")
    with pytest.raises(CallError, match="on try 2"):
        ask(model(max_retries=1))
    assert (ask(model(max_retries=1)).text, len(server.requests)) == ("(a)", 4)


def test_retry_after_is_obeyed(server, model):
    times = []
    server.respond = lambda _: times.append(time.monotonic()) or ("ok" if times[1:] else failure(429, Retry_After=1))
    ask(model())
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("response", "raised"),
    [
        (failure(401, "Incorrect API key"), ModelUnavailableError),
        (failure(404, "The model `scripted` does not exist"), ModelUnavailableError),
        (failure(400, "Unsupported value: 'temperature'"), ModelUnavailableError),
        (failure(429, "insufficient_quota"), ModelUnavailableError),
        (failure(400, "This model's maximum context length is 8192; lower max_tokens"), CallError),
    ],
)
def test_what_cannot_get_better_is_not_retried(server, model, response, raised):
    server.script(response)
    with pytest.raises(raised, match=response.body["error"]["message"][:12]):
        ask(model())
    assert len(server.requests) == 1


def test_a_missing_key_stops_before_any_call_and_a_wrong_one_is_not_repeated(server, model, monkeypatch):
    monkeypatch.delenv("LAB_PASS", raising=False)
    with pytest.raises(ModelUnavailableError, match="LAB_PASS is not set"):
        model(api_key_env="LAB_PASS")
    monkeypatch.setenv("LAB_PASS", "open-sesame")
    server.script(failure(401, "Wrong key: open-sesame"))
    with pytest.raises(ModelUnavailableError, match="Wrong key: <LAB_PASS>"):
        ask(model(api_key_env="LAB_PASS"))


@pytest.mark.parametrize(("provider", "variable"), [("openai", "OPENAI"), ("anthropic", "ANTHROPIC")])
def test_a_providers_own_missing_key_is_not_taken_for_an_outage(model, monkeypatch, provider, variable):
    monkeypatch.delenv(f"{variable}_API_KEY", raising=False)
    with pytest.raises(ModelUnavailableError, match=r"(?i)api.key"):
        ask(model(backend="litellm", name=f"{provider}/some-model"))


def test_a_name_without_a_provider_stops_the_run(model):
    with pytest.raises(ModelUnavailableError, match=r"(?i)provider"):
        ask(model(backend="litellm", name="no-such-model"))


def test_a_server_that_is_not_there_fails_every_call_quickly(model):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        absent = model(api_base=f"http://127.0.0.1:{closed.getsockname()[1]}/v1", max_retries=1000)
        errors = ask_together(absent, [str(number) for number in range(50)])
    assert all(isinstance(error, CallError) and "no connection" in str(error) for error in errors)
