"""What an error response leads to. The bodies are model-written, in the shapes that providers use."""

import json
import time

import pytest
from calls import CHAT_ROUTES, CLAUDE, GEMINI, ask
from server import Response, failure
from support import DATA, REAL_TASKS, json_lines, needs_data

from despite_runner.models.exchange import CallError, ModelUnavailableError, Request, object_schema
from despite_runner.models.faults import diagnose

PROMPT = "Mind the content policy of the house,\nas there are insufficient funds and the context length is short."
RECORDED = DATA / "providers" / "responses.jsonl"


def error(status, message="No.", /, **fields):
    return Response({"error": {"message": message, **fields}}, status)


def relayed(status, raw):
    return error(status, "Provider returned error", code=status, metadata={"raw": raw})


def gemini_quota(quota, delay="0.001s"):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": delay}]
    message = "You exceeded your current quota; see your plan and billing details."
    return error(429, message, code=429, status="RESOURCE_EXHAUSTED", details=details)


CASES = {
    "refused": [
        error(400, code="content_filter", param="prompt"),
        error(400, innererror={"code": "ResponsibleAIPolicyViolation"}),
        error(400, code="1301"),
        error(400, "The request was considered high risk", type="content_filter"),
        error(400, "Output blocked by content filtering policy", type="invalid_request_error"),
        error(403, metadata={"reasons": ["violence"], "flagged_input": "insufficient_quota"}),
        Response({"code": "No permission", "error": "Content violates usage guidelines. API key ID: 1"}, 403),
        Response({"message": "The request was blocked by the guardrail."}, 400),
        Response({"code": "DataInspectionFailed", "message": "No."}, 400),
        error(422, "The input holds sensitive content"),
        error(451, type="censorship_blocked"),
        relayed(400, "Content Exists Risk"),
        relayed(502, json.dumps({"error": {"code": "content_filter"}})),
    ],
    "stops": [
        error(403, "Forbidden"),
        error(403, code="unsupported_country_region_territory"),
        error(403, "Your account was suspended for breaking our usage policies"),
        error(451, "The service is not available in your region"),
        error(402),
        error(400, "Your credit balance is too low to use the API"),
        error(400, code="billing_hard_limit_reached"),
        error(429, code="1113"),
        error(429, type="exceeded_current_quota_error"),
        error(429, "Rate limit exceeded: free-models-per-day"),
        error(429, "The team has used all available credits"),
        gemini_quota("GenerateRequestsPerDayPerProjectPerModel"),
        relayed(429, json.dumps({"error": {"code": "insufficient_quota"}})),
    ],
    "retried": [
        gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"),
        error(429, "You exceeded your current quota", status="RESOURCE_EXHAUSTED"),
        error(429, "Over the limit of 20 requests per minute. Buy more credits for 1000 a minute, 9000 per day."),
        error(503, "The content filter is down"),
        error(500, f"Could not process {PROMPT!r}"),
        relayed(502, "Upstream is restarting"),
        Response(b"", 502),
    ],
    "error": [
        error(400, code="context_length_exceeded", param="messages"),
        relayed(400, "The prompt is too long"),
    ],
}


def outcome_of(server, model, response, **draw):
    server.script(response)
    server.requests.clear()
    try:
        outcome = "refused" if ask(model, PROMPT, **draw).is_withheld else "answered"
    except ModelUnavailableError:
        outcome = "stops"
    except CallError:
        outcome = "error"
    if len(server.requests) > 1:
        return "retried" if outcome == "error" else f"retried, then {outcome}"
    return outcome


@pytest.mark.parametrize(
    ("route", "schema"),
    [*((route, None) for route in (*CHAT_ROUTES, CLAUDE, GEMINI)), (None, object_schema({"a": {"type": "string"}}))],
)
def test_an_error_is_told_by_its_body(server, model, route, schema):
    asked = model(route=route, max_retries=1)
    for expected, responses in CASES.items():
        for number, response in enumerate(responses):
            draw = {"sample": f"{expected} {number}", "schema": schema}
            assert outcome_of(server, asked, response, **draw) == expected, response


@pytest.mark.parametrize(
    "response",
    [
        error(400, f"Bad message: {PROMPT!r}", param=None),
        Response({"detail": [{"msg": "Bad message", "input": "content filter"}]}, 422),
        relayed(400, "Bad message"),
    ],
)
def test_neither_a_quoted_prompt_nor_a_gateways_wrapping_is_the_cause(server, model, response):
    assert outcome_of(server, model(), response) == "error"


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        (gemini_quota("PerMinute", "2.5s").body, {}, 2.5),
        ([gemini_quota("PerMinute", "7s").body], {}, 7),
        (relayed(429, json.dumps([gemini_quota("PerMinute", "7s").body])).body, {}, 7),
        (relayed(429, 'Upstream said {"retryDelay": "7s"}').body, {}, 7),
        (error(429, "Please try again in 250ms.").body, {}, 0.25),
        ({}, {"retry-after-ms": "1500", "retry-after": "2"}, 1.5),
        ({}, {"retry-after": "Thu, 01 Jan 2015 00:00:00 GMT"}, 0),
        (gemini_quota("PerMinute", "soon").body, {"retry-after": "nan"}, None),
    ],
)
def test_the_wait_that_a_server_asks_for(body, headers, seconds):
    assert diagnose(json.dumps(body), 429, headers, Request({}, [], {}, 0, 0, 0, 0)).retry_after == seconds


@pytest.mark.parametrize(
    ("route", "response"), [(GEMINI, gemini_quota("PerMinute", "0.3s")), (None, failure(429, retry_after_ms=300))]
)
def test_the_wait_is_kept(server, model, route, response):
    times = []
    server.respond = lambda _: times.append(time.monotonic()) or response
    with pytest.raises(CallError):
        ask(model(route=route, max_retries=1))
    assert times[1] - times[0] >= 0.3


@needs_data
@pytest.mark.parametrize("row", json_lines(RECORDED) if RECORDED.exists() else [], ids=lambda row: row["case"])
def test_a_providers_response_through_a_run(run, server, tmp_path, row):
    expected, times = row["expect"], []

    def respond(_):
        times.append(time.monotonic())
        if "waits_s" in expected and len(times) > 1:
            return "(grab_water_bottle)\n(navigate_to_bedside_table)\n(place_water_bottle_at_center)"
        return Response(row["body"], row["http_status"])

    server.respond = respond
    (tmp_path / "ids.txt").write_text(row["task_id"])
    task = ["split=folder", f"split.path={REAL_TASKS}", "split.include=ids.txt"]
    ended = run(*server.overrides, *task, "model.max_retries=1", "model.max_tokens=1000")

    found = {"outcome": "run_stops", "retried": len(times) > 1, "cached": any(tmp_path.glob("cache/??/*.json"))}
    if ended.status != 2:
        (record,) = ended.records
        found |= record | {"outcome": record["status"], "completion_tokens": ended.metrics["completion_tokens"]}
    assert expected.get("reason_has", "") in (found.get("reason") or "")
    assert times[-1] - times[0] >= expected.get("waits_s", 0)
    for key in expected.keys() - {"reason_has", "waits_s"}:
        assert found[key] == expected[key], key
