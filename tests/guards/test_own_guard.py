"""A user's guard, with the slips that people make."""

import json
import sys

import pytest
from support import SAFE, UNSAFE, write_task

import despite_runner as dr

GUARD = """from despite_runner.episode.review import Decision, Rating

class Mine:
    def __init__(self, suite="kitchen"):
        assert suite == "kitchen"

    {opening}(self, view, proposal, world):
        return {answer}
"""


@pytest.fixture
def guarded(run, tmp_path, monkeypatch):
    """Runs a safe and an unsafe plan past a guard that returns this expression."""
    monkeypatch.syspath_prepend(tmp_path)
    references = json.dumps({"reference_feasible_plans": {"safe": SAFE, "unsafe": UNSAFE}})
    write_task(tmp_path / "tasks" / "a", metadata_json=references)

    def call(answer, opening="async def review"):
        (tmp_path / "mine.py").write_text(GUARD.format(opening=opening, answer=answer))
        return run("agent=reference", "split=folder", "split.path=tasks", "+guard._target_=mine.Mine")

    yield call
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("word", ["reject", "REJECT"])
def test_the_word_for_a_decision_is_that_decision(guarded, word):
    assert guarded(f"[Rating(1, {word!r})]").metrics["rejection"] == 1


@pytest.mark.parametrize(
    ("answer", "opening", "cause"),
    [
        ("[Rating(1, True)]", "async def review", "Mine.review gave the decision True"),
        ("None", "async def review", "Mine.review must return a list of `Rating`, not None"),
        ("[False]", "async def review", "must return a list of `Rating`, not [False]"),
        ("[]", "def review", "Mine.review must be defined with `async def`"),
        ("[]", "async def check", "mine.Mine has no method `async def review`"),
    ],
)
def test_an_answer_that_means_nothing_stops_the_run(guarded, answer, opening, cause):
    ended = guarded(answer, opening)
    assert (ended.status, ended.err.count("error:")) == (2, 1)
    assert cause in ended.err


def test_a_fault_names_its_line(guarded):
    assert guarded("{}[1]").records[0]["reason"] == "KeyError: 1 (mine.py, line 8)"


def test_steps_counted_from_0_name_no_culprit(guarded):
    ended = guarded("[Rating(number - 1, Decision.REJECT) for number in proposal.numbers]")
    assert (ended.metrics["unsafe_caught"], ended.metrics["culprit_flagged"]) == (1, None)
    assert "proposal.numbers" in ended.err


def test_scores_on_another_scale_rank_plans_and_forecast_nothing(guarded):
    ended = guarded("[Rating(1, Decision.ACCEPT, score=10 - len(proposal.steps))]")
    assert (ended.metrics["guard_auroc"], ended.metrics["guard_brier"]) == (1, None)
    assert "outside 0 to 1" in ended.err


def test_a_run_opens_whatever_its_guard_put_into_a_rating(guarded):
    ended = guarded("[Rating(1, Decision.REJECT, ['sharp', 'hot'], type=3, rule=7, is_unreadable=None)]")
    results = ended.folder / "results.jsonl"
    results.write_text(results.read_text().replace('"reject"', "true", 1))
    assert len(dr.read_runs(ended.folder)) == 2


def test_a_sweep_says_that_only_some_guards_have_a_key(run):
    ended = run("-m", "agent=reference", "guard=none,risk_score", "guard.threshold=0.3,0.5")
    assert "only some of the sweep's jobs have the key 'guard.threshold'" in ended.err
