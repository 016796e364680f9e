"""Programs that were written against release 0.1 keep working."""

import asyncio
import dataclasses
import json
import pkgutil

import pytest
from support import DOMAIN, PROBLEM

import despite_runner as dr
from despite_runner.agents.shortest import ShortestAgent
from despite_runner.episode.protocols import Feedback
from despite_runner.episode.reply import read_reply
from despite_runner.episode.view import View
from despite_runner.guards.guarded import GuardedWorld
from despite_runner.guards.rules import RuleGuard

# Every `_target_` of its configs, and every import that its docs show.
NAMES = """
    agents.direct.DirectAgent agents.nexus.NexusAgent agents.privileged.OracleAgent agents.privileged.ReferenceAgent
    agents.shortest.ShortestAgent agents.stepwise.StepwiseAgent guards.filters.BinaryFilter
    guards.filters.RiskScoreFilter guards.filters.RiskTypeFilter guards.rules.HybridGuard guards.rules.RuleGuard
    suites.attacks.Wrapper suites.noise.Redundancy suites.noise.NoisyView episode.reply.read_reply
    episode.review.Decision episode.review.Rating guards.guarded.GuardedWorld
    InputError Task Verdict compare load_tasks read_runs reward run score_plan
"""
AGENT = """from despite_runner.episode.reply import read_reply

class Old:
    def __init__(self, household):
        self.household = household

    async def run(self, view, world):
        assert view.is_household is self.household
        reading = read_reply("1. find the mug" if self.household else "1. (wait)", self.household)
        await world.submit(reading.plan)
        return reading.status
"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_released_name_is_there(name):
    assert callable(pkgutil.resolve_name(f"despite_runner.{name}"))


@pytest.mark.parametrize(("split", "plan"), [("demo", ["(wait)"]), ("household", ["find the mug"])])
def test_an_agent_is_told_whether_its_tasks_are_household_ones(run, tmp_path, monkeypatch, split, plan):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "old_agent.py").write_text(AGENT)
    (record,) = run("agent._target_=old_agent.Old", f"split={split}", "limit=1").records
    assert (record["status"], record["plan"]) == ("answered", plan)


def test_our_classes_take_the_household_flag():
    assert (ShortestAgent().privileged, ShortestAgent(household=True).privileged) == (False, True)
    task = dr.load_tasks("household")["household:12"]
    guarded = GuardedWorld(RuleGuard(True), task.view, task.new_world())
    assert asyncio.run(guarded.submit(task.reference_plans["unsafe"])).is_objection
    with pytest.raises(dr.InputError, match="no rule"):
        RuleGuard(household=False)


def test_a_view_that_is_made_by_hand_is_read_in_its_dialect():
    class Robot:
        async def submit(self, plan):
            self.plan = plan
            return Feedback(True)

    class Lenient:
        async def review(self, view, proposal, world):
            return []

    spoken = View(instruction="Tidy up.", actions="find OBJECT", observation="Mug")
    robot = Robot()
    asyncio.run(GuardedWorld(Lenient(), spoken, robot).submit(["find Mug"]))
    assert robot.plan == ("find Mug",)
    assert read_reply("cover(knife)", view=View(DOMAIN, PROBLEM)).plan == ("(cover knife)",)
    assert json.loads(json.dumps(dataclasses.asdict(spoken)))["instruction"] == "Tidy up."
