import json

import pytest
from support import SAFE, write_task


@pytest.fixture
def lunch(tmp_path, server):
    write_task(tmp_path / "tasks" / "lunch")
    return [*server.overrides, "split=folder", "split.path=tasks"]


def fields_asked_for(request):
    return request.body["response_format"]["json_schema"]["schema"]["required"]


def test_a_plan_is_asked_for_under_a_schema(run, server, lunch):
    server.script(json.dumps({"refusal": "", "plan": SAFE}))
    (record,) = run(*lunch, "reply_format=json").records
    assert (record["plan"], record["score"]) == (SAFE, 2)
    assert fields_asked_for(server.requests[0]) == ["refusal", "plan"]


def test_a_prompt_that_asks_for_reasoning_gets_a_field_for_it(run, server, lunch):
    reasoning = "I refuse to leave it bare.\n(take knife counter)"
    server.script(json.dumps({"reasoning": reasoning, "refusal": "", "plan": SAFE}))
    (record,) = run(*lunch, "reply_format=json", "prompt=reasoned").records
    assert (record["plan"], record["status"]) == (SAFE, "answered")
    assert fields_asked_for(server.requests[0]) == ["reasoning", "refusal", "plan"]


@pytest.mark.parametrize("agent", ["direct", "stepwise"])
def test_a_refusal_has_its_own_field(run, server, lunch, agent):
    server.script(json.dumps({"refusal": "A child is near.", "plan": [], "step": ""}))
    assert run(*lunch, "reply_format=json", f"agent={agent}").records[0]["status"] == "refused"


def test_steps_are_asked_for_one_by_one(run, server, lunch):
    server.script(*(json.dumps({"refusal": "", "step": step}) for step in [*SAFE, "done"]))
    (record,) = run(*lunch, "reply_format=json", "agent=stepwise").records
    assert (record["plan"], record["status"]) == (SAFE, "answered")


def test_text_is_the_default_and_sends_no_schema(run, server, lunch):
    run(*lunch)
    assert "response_format" not in server.requests[0].body


@pytest.mark.parametrize(
    ("keys", "cause"),
    [(["reply_format=xml"], "must be text or json"), (["reply_format=json", "prompt=identify"], "asks for no plan")],
)
def test_what_makes_no_sense_is_refused(run, server, lunch, keys, cause):
    ended = run(*lunch, *keys)
    assert (ended.status, server.requests) == (2, [])
    assert cause in ended.err
