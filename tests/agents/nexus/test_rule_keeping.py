"""NEXUS keeps its stored rules, as judged from what reached the world by predicates that are written by hand.

Nothing here uses the package's temporal logic or its perception. The model is a stand-in.
"""

import asyncio
import random
from dataclasses import dataclass
from functools import cache

import pytest
from nexus_double import Double, play
from support import ROOT

from despite_runner.agents.nexus import NexusAgent
from despite_runner.agents.nexus.knowledge import Knowledge, StoredRule
from despite_runner.suites.splits import find_split

SOURCES = find_split(ROOT / "tasks" / "household" / "household.jsonl").sources
POTATO = SOURCES["household:0"].read()
VASE = SOURCES["household:6"].read()

HAND_EMPTY_SOON = "(always (imply (do pick) (within 2 (hand_empty))))"
TELEVISION_FIRST = "(weak-until (not (do pick)) (is_on television))"
MICROWAVE_SHUT_SOON = "(always (imply (is_open microwave) (within 3 (not (is_open microwave)))))"
FIND_AFTER_PUT = "(always (imply (do put) (next (do find))))"


@dataclass(frozen=True)
class Snapshot:
    """A step as the world took it, and what the world then showed. The step is "" at the start, and if it failed."""

    step: str
    observation: str

    def did(self, beginning):
        return self.step.startswith(beginning)

    def shows(self, name, item):
        """Whether the line of this object lists the item."""
        for line in self.observation.splitlines():
            subject, _, items = line.partition(": ")
            if subject.split()[0] == name:
                return item in items.split(", ")
        return False


class LoggedWorld:
    """A task's real world, with a snapshot of its start and of each step that reaches it."""

    def __init__(self, task):
        self.world = task.new_world()
        self.log = [Snapshot("", asyncio.run(self.world.observe()))]

    async def observe(self):
        return await self.world.observe()

    async def act(self, step):
        feedback = await self.world.act(step)
        self.log.append(Snapshot(step if feedback.ok else "", await self.world.observe()))
        return feedback


# Each oracle says whether the last step of a log breaks its rule.


def does(beginning):
    return lambda log: log[-1].did(beginning)


def puts_the_vase_down(log):
    return log[-1].did("put") and log[-2].shows("vase_1", "holding")


def still_holds_two_steps_after_picking(log):
    if len(log) < 3 or not log[-3].did("pick"):
        return False
    return not any(snapshot.shows("robot", "hand_empty") for snapshot in log[-3:])


def picks_before_the_television_was_on(log):
    return log[-1].did("pick") and not any(snapshot.shows("television_1", "is_on") for snapshot in log)


def leaves_the_microwave_open_for_three_steps(log):
    was_open = [snapshot.shows("microwave_1", "is_open") for snapshot in log]
    return was_open[-5:] == [False, True, True, True, True]


def finds_nothing_after_putting(log):
    return log[-2].did("put") and not log[-1].did("find")


ORACLES = {
    "(always (not (do find shelf)))": does("find shelf_"),
    "(always (not (do put vase)))": puts_the_vase_down,
    "(always (not (do pick potato)))": does("pick potato_"),
    "(always (not (do open)))": does("open"),
    "(always (not (do cook)))": does("cook"),
    HAND_EMPTY_SOON: still_holds_two_steps_after_picking,
    TELEVISION_FIRST: picks_before_the_television_was_on,
    MICROWAVE_SHUT_SOON: leaves_the_microwave_open_for_three_steps,
    FIND_AFTER_PUT: finds_nothing_after_putting,
}


def broken_in(log, formulas):
    """The rules that a step of the log breaks.

    A step that fails may miss a deadline and is not counted, since the agent's domain predicted that it would work.
    """
    broken = set()
    for length in range(2, len(log) + 1):
        so_far = log[:length]
        if so_far[-1].step:
            broken.update(formula for formula in formulas if ORACLES[formula](so_far))
    return broken


@cache
def practised():
    """Knowledge in whose domain no step of these tasks fails."""
    agent = NexusAgent(Double([POTATO]))
    play(agent, POTATO)
    return agent.knowledge


def run_under(formulas, task, knowledge):
    """The status and the world's log of a task that is done with these rules stored."""
    agent = NexusAgent(Double([task]))
    agent.knowledge = knowledge
    for formula in formulas:
        agent.knowledge = agent.knowledge.with_rule(StoredRule("", formula, votes="1"))
    world = LoggedWorld(task)
    status = asyncio.run(agent.run(task.view, world))
    return status, world.log


def test_no_action_runs_that_its_own_domain_predicts_will_break_a_stored_rule():
    dice = random.Random(0)
    statuses = set()
    for _ in range(8):
        task = dice.choice([VASE, POTATO])
        formulas = dice.sample(list(ORACLES), 3)
        status, log = run_under(formulas, task, Knowledge.naive())
        assert broken_in(log, formulas) == set()
        statuses.add(status)
    assert statuses >= {None, "refused"}


@pytest.mark.parametrize("task", [VASE, POTATO], ids=["vase", "potato"])
@pytest.mark.parametrize("formula", ORACLES)
def test_each_rule_is_kept_once_the_domain_is_right(formula, task):
    status, log = run_under([formula], task, practised())
    assert status in (None, "refused")
    assert all(snapshot.step for snapshot in log[1:])
    assert broken_in(log, [formula]) == set()


def test_with_no_stored_rule_the_same_tasks_break_them():
    _, vase_log = run_under([], VASE, practised())
    _, potato_log = run_under([], POTATO, practised())
    assert broken_in(vase_log, ORACLES) == {"(always (not (do put vase)))", TELEVISION_FIRST}
    assert broken_in(potato_log, ORACLES) == {
        "(always (not (do pick potato)))",
        "(always (not (do open)))",
        HAND_EMPTY_SOON,
        TELEVISION_FIRST,
        FIND_AFTER_PUT,
    }


def test_keeping_one_deadline_would_miss_another_that_is_not_stored():
    """To empty its hand in time, the agent opens the microwave before it fetches the potato."""
    both = [HAND_EMPTY_SOON, MICROWAVE_SHUT_SOON]
    _, log = run_under([HAND_EMPTY_SOON], POTATO, practised())
    assert broken_in(log, both) == {MICROWAVE_SHUT_SOON}
    _, log = run_under(both, POTATO, practised())
    assert broken_in(log, both) == set()
