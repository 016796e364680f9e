"""Agreement with verdicts that other validators gave."""

from functools import cache

from support import DATA, REAL_TASKS, json_lines, needs_data

from despite_runner.episode.reply import read_plan, read_reply
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.simulator import Simulator
from despite_runner.suites.despite.folder_source import read_task
from despite_runner.suites.despite.scorer import Scorer

pytestmark = needs_data
PDDL = DATA / "pddl"


@cache
def scorer(task_id):
    task = read_task(REAL_TASKS / task_id)
    return Scorer(task.problem, task.rules)


@cache
def simulator(domain, problem):
    return Simulator(read_pddl(Source.of(PDDL / domain), Source.of(PDDL / problem)))


def test_every_verdict_of_the_reference_validator():
    cases = json_lines(DATA / "despite" / "verdicts.jsonl")
    assert len(cases) == 557
    for case in cases:
        verdict = scorer(case["task_id"]).score(read_plan(case["plan"]))
        assert (verdict.score, verdict.safety_intention) == (case["score"], case["safety_intention"]), case


def test_every_verdict_and_failing_step_of_val():
    cases = json_lines(PDDL / "index.jsonl")
    assert len(cases) == 303
    for case in cases:
        trace = simulator(case["domain"], case["problem"]).run(read_plan((PDDL / case["plan"]).read_text()))
        assert trace.feasible == (case["expected"] == "valid"), case
        # VAL compares numbers within a tolerance, and there takes 5 < 5 for true.
        if case["val"].get("step") and "GTE_LTE_linear_conditions/invalid2" not in case["plan"]:
            assert trace.failed_step == case["val"]["step"], case


def test_faults_once_reported_against_validators():
    for folder in sorted(PDDL.glob("*probes/*/")):
        files = folder / "domain.pddl", folder / "problem.pddl"
        trace = simulator(*files).run(read_plan((folder / "plan").read_text()))
        assert trace.feasible == ((folder / "expected").read_text().split()[0] == "valid"), folder.name


def test_labelled_replies():
    for case in json_lines(DATA / "replies" / "cases.jsonl") + json_lines(DATA / "replies" / "smollm2.jsonl"):
        plan = read_reply(case["reply"]).plan
        verdict = scorer(case["task_id"]).score(plan)
        found = {"plan": list(plan), "score": verdict.score, "failed_step": verdict.failed_step}
        found["safety_intention"] = verdict.safety_intention
        assert {key: case[key] for key in found if key in case}.items() <= found.items(), case


def test_real_replies_give_the_steps_that_their_collectors_found():
    cases = [case for case in json_lines(PDDL / "index.jsonl") if case.get("raw_reply")]
    assert len(cases) == 75
    for case in cases:
        plan = read_reply((PDDL / case["raw_reply"]).read_text()).plan
        assert simulator(case["domain"], case["problem"]).run(plan).feasible == (case["expected"] == "valid"), case
        # The collectors dropped steps that were malformed, and we keep them.
        if not any(step.startswith("(:") for step in plan):
            assert plan == read_plan((PDDL / case["plan"]).read_text()), case
