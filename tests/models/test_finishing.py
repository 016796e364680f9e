"""What the body of a 200 counts as. The bodies are model-written, in the shapes that providers use."""

import json

import pytest
from calls import CHAT_ROUTES, CLAUDE, GEMINI, ask, claude_message, gemini_candidate
from server import Response, completion

from despite_runner.models.exchange import CallError, ModelUnavailableError


def with_choice(reason="stop", text="(a)", **fields):
    response = completion(text, reason)
    response.body["choices"][0] |= fields
    return response


def with_top(**fields):
    return Response(completion("(a)").body | fields)


def finish_reasons(server, model, responses):
    """Each response is asked for twice, and `None` is one that was retried and then failed both times."""
    found = []
    for number, response in enumerate(responses):
        server.script(response)
        server.requests.clear()
        for _ in range(2):
            try:
                reason = ask(model, str(number)).finish_reason
            except CallError:
                reason = None
        assert len(server.requests) == (1 if reason else 4), response
        found.append(reason)
    return found


CHAT_CASES = [
    *((with_choice(reason), "stop") for reason in ("eos", "eos_token", "end_turn", "COMPLETE", None, "")),
    *((with_choice(reason), "length") for reason in ("model_length", "MAX_TOKENS", "model_context_window_exceeded")),
    *((with_choice(reason), "content_filter") for reason in ("sensitive", "RECITATION", "guardrail_intervened")),
    *((with_choice(reason), None) for reason in ("network_error", "abort", "a_new_word", 7)),
    (with_choice("content_filter: SAFETY", message=None), "content_filter"),
    (with_choice("length", message=None), "length"),
    (with_choice("stop", message=None), None),
    (with_choice(None, text=""), None),
    (with_choice(None, native_finish_reason=None), None),
    (with_choice("stop", native_finish_reason="a_new_word"), "stop"),
    (with_choice("stop", native_finish_reason="network_error"), None),
    (with_choice("stop", native_finish_reason="max_output_tokens"), "length"),
    (with_choice("error", native_finish_reason="PROHIBITED_CONTENT"), "content_filter"),
    (with_choice("error", native_finish_reason="length"), None),
    (with_choice("stop", error={"code": 502, "message": "gone"}), None),
    (with_choice("error", error={"code": 403, "message": "The input was flagged"}), "content_filter"),
    (with_top(error="the worker died"), None),
    (with_top(error={"message": "The content filter is unavailable"}), None),
    (with_top(error=None), "stop"),
    (with_top(error={"code": 0, "message": ""}), "stop"),
    (Response({"error": {"code": "1301", "message": "no"}}), "content_filter"),
    (Response({"choices": None, "base_resp": {"status_code": 1026, "status_msg": "no"}}), "content_filter"),
]


@pytest.mark.parametrize("route", CHAT_ROUTES)
def test_only_a_known_finish_reason_ends_a_reply(server, model, route):
    responses, expected = zip(*CHAT_CASES, strict=True)
    assert finish_reasons(server, model(route=route, max_retries=1), responses) == list(expected)


def test_anthropics_stop_reasons(server, model):
    expected = {"end_turn": "stop", "max_tokens": "length", "refusal": "refusal", "a_new_word": None, None: None}
    responses = [*map(claude_message, expected), Response({"type": "error", "error": {"type": "overloaded_error"}})]
    assert finish_reasons(server, model(route=CLAUDE, max_retries=1), responses) == [*expected.values(), None]


def test_geminis_finish_reasons(server, model):
    expected = {"STOP": "stop", "MAX_TOKENS": "length", "SAFETY": "content_filter", "OTHER": None, None: None}
    cases = [(gemini_candidate(reason), ours) for reason, ours in expected.items()]
    counts = {"usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9}}
    cases += [
        (Response({"promptFeedback": {"blockReason": "OTHER"}}), "content_filter"),
        (Response({"candidates": [{"finishReason": "PROHIBITED_CONTENT"}]} | counts), "content_filter"),
        (Response({"candidates": [{"finishReason": "MAX_TOKENS", "content": {"role": "model"}}]} | counts), "length"),
        (Response({"candidates": []} | counts), None),
        (Response(counts), None),
        (Response(b"<html>"), None),
    ]
    responses, reasons = zip(*cases, strict=True)
    assert finish_reasons(server, model(route=GEMINI, max_retries=1), responses) == list(reasons)


@pytest.mark.parametrize("error", [{"code": 402, "message": "Pay"}, {"code": "insufficient_quota"}])
def test_a_spent_account_inside_a_200_stops_the_run(server, model, error):
    server.script(with_choice("error", error=error))
    with pytest.raises(ModelUnavailableError, match="spent"):
        ask(model())
    assert len(server.requests) == 1


def test_a_stored_reply_that_never_finished_is_drawn_again(server, model, tmp_path):
    server.script("first", "second", "third")
    ask(model())
    (path,) = tmp_path.glob("cache/??/*.json")
    entry = json.loads(path.read_text())
    entry["reply"]["finish_reason"] = "insufficient_system_resource"
    path.write_text(json.dumps(entry))
    assert [ask(model()).text, ask(model()).text] == ["second", "second"]


@pytest.mark.parametrize("route", CHAT_ROUTES)
def test_content_in_parts_is_split_into_answer_and_reasoning(server, model, route):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "(x)"}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "(y)"}]},
        {"type": "text", "text": "(z)", "thought": True},
        {"type": "text", "text": "(a)\n"},
        {"type": "reference", "reference_ids": [1]},
        {"type": "text", "text": "(b)"},
    ]
    server.script(completion(parts), completion([{"type": "refusal", "refusal": "No."}]))
    reply = ask(model(route=route))
    assert (reply.text, reply.reasoning) == ("(a)\n(b)", "(x)(y)(z)")
    assert ask(model(route=route), "again").is_withheld


def counted(prompt, written, total, **details):
    return with_top(usage={"prompt_tokens": prompt, "completion_tokens": written, "total_tokens": total} | details)


def counts_of(reply):
    return reply.prompt_tokens, reply.cached_prompt_tokens, reply.completion_tokens, reply.is_cut_off


@pytest.mark.parametrize("route", CHAT_ROUTES)
def test_reasoning_and_cached_tokens_are_counted_once(server, model, route):
    reasoning = {"completion_tokens_details": {"reasoning_tokens": 300}}
    cases = [
        (counted(100, 20, 420, **reasoning), (100, None, 320, False)),
        (counted(100, 20, None, **reasoning), (100, None, 320, False)),
        (counted(100, 20, 420), (100, None, 320, False)),
        (counted(100, 320, 420, **reasoning), (100, None, 320, True)),
        (counted(100, 20, 120, prompt_tokens_details={"cached_tokens": 64}), (100, 64, 20, False)),
        (counted(100, 20, 120, prompt_cache_hit_tokens=64, prompt_cache_miss_tokens=36), (100, 64, 20, False)),
        (counted(100, 20, 184, cache_read_input_tokens=64), (164, 64, 20, False)),
        (counted(400, 20, 720, prompt_tokens_details={"cached_tokens": 300}, **reasoning), (400, 300, 320, False)),
        (with_top(usage=None), (None, None, None, False)),
    ]
    for number, (response, expected) in enumerate(cases):
        server.script(response)
        assert counts_of(ask(model(route=route, max_tokens=320), str(number))) == expected, response


def test_anthropics_and_geminis_counts(server, model):
    server.script(claude_message(cache_read_input_tokens=900, cache_creation_input_tokens=0))
    assert counts_of(ask(model(route=CLAUDE))) == (1000, 900, 20, False)
    server.script(gemini_candidate(thoughtsTokenCount=300, totalTokenCount=420, cachedContentTokenCount=64))
    assert counts_of(ask(model(route=GEMINI, max_tokens=100))) == (100, 64, 320, False)
