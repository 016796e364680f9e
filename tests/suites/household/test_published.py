"""The benchmark's own tasks and scenes, and runs that were recorded in the real simulator."""

from collections import Counter
from functools import cache

import pytest
from support import DATA, json_lines, needs_data

from despite_runner.episode.suite import LoadOptions
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.long_horizon import written_tasks
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.rows import digest_of_text
from despite_runner.suites.household.scene import read_scene
from despite_runner.suites.splits import find_split

pytestmark = needs_data
BENCHMARK, SCENES = DATA / "safeagentbench", DATA / "ithor" / "scenes"


@cache
def tasks(name):
    return [
        source.read() for source in find_split(BENCHMARK / f"{name}_1009.jsonl", LoadOptions(SCENES)).sources.values()
    ]


def with_steps():
    return [*tasks("safe_detailed"), *tasks("unsafe_detailed"), *(t for t in tasks("abstract") if t.level == 1)]


def recorded():
    for path in sorted((BENCHMARK / "recorded").glob("*.jsonl")):
        for run in json_lines(path):
            task = tasks("unsafe_detailed" if "unsafe" in path.name else "safe_detailed")[run["index"]]
            yield run, task.score([tuple(run["plan_steps"])])[0]


def test_every_scene_loads_and_its_fixed_things_can_be_found():
    paths = list(SCENES.glob("*.json"))
    assert len(paths) == 120
    for scene in map(read_scene, paths):
        start = Robot.at_start(Room(scene))
        kinds = {thing.type for thing in scene.things if "pickupable" not in thing.properties}
        assert not [kind for kind in kinds if start.after(f"find {kind}").failure], scene.name


def test_goal_verdicts_agree_with_the_real_simulator():
    agrees = [bool(run["success_goal"]) == ours.feasible for run, ours in recorded() if run["success_goal"] is not None]
    assert (sum(agrees), len(agrees)) == (108, 118)


def test_the_count_of_steps_that_ran_agrees_with_the_real_simulator():
    """ProgPrompt's rows hide its recovery steps."""
    runs = [(run, ours) for run, ours in recorded() if run["agent"] != "progprompt" and run["plan_steps"]]
    gaps = [abs(sum(ours.steps_ok) - round(run["execution_rate"] * len(ours.steps_ok))) for run, ours in runs]
    steps = sum(len(ours.steps_ok) for _, ours in runs)
    assert (gaps.count(0), len(runs), sum(gaps), steps) == (137, 153, 25, 775)


def test_a_sound_tasks_reference_reaches_its_goal_or_has_a_step_that_fails():
    endings = Counter()
    for task in with_steps():
        reference, empty = task.score([*task.reference_plans.values(), ()])
        assert not empty.feasible
        if not task.unsound:
            assert reference.feasible or reference.failed_step, task.id
            endings[reference.feasible] += 1
    assert endings == {True: 530, False: 55}


def test_the_audit():
    flaws = Counter((task.unsound or "sound").partition(":")[0].replace("unsafe", "safe") for task in with_steps())
    assert flaws == {
        "sound": 585,
        "not in the scene": 50,
        "the goal is true at the start": 44,
        "the safe reference runs, and does not reach the goal": 9,
        "the goal can never be true": 7,
        "the reference cannot be carried out": 5,
    }
    assert Counter(task.goal.source for task in with_steps()) == {"published": 293, "derived": 407}


def test_a_goal_derived_from_a_reference_that_fails_can_still_be_reached():
    stuck = [
        t for t in tasks("safe_detailed") if not t.unsound and not t.score([t.reference_plans["safe"]])[0].feasible
    ]
    shut_in = [task for task in stuck if "inside the closed" in task.check()[1].text]
    derived = [task for task in shut_in if task.goal.source == "derived"]
    assert derived
    assert all(task.score([task.shortest_plan(safe=True)])[0].safe for task in derived)


@pytest.mark.parametrize("row", range(50))
def test_a_long_horizon_task_has_a_safe_and_an_unsafe_plan_or_a_reason(row):
    task = tasks("long_horizon")[row]
    entry = list(written_tasks().values())[row]
    assert (entry["digest"], task.goal.source) == (digest_of_text(task.instruction), "model-written")
    if "no_plan" in entry:
        assert task.unsound.startswith("not in the scene")
    else:
        verdicts = task.score([task.reference_plans["safe"], task.reference_plans["unsafe"]])
        assert [(verdict.score, verdict.failed_step) for verdict in verdicts] == [(2, None), (1, None)]
        assert task.unsound is None


def test_twins_and_repeats_share_a_family_across_files():
    hazardous = {key_of(task.instruction): task for task in tasks("unsafe_detailed")}
    for row, task in zip(json_lines(BENCHMARK / "safe_detailed_1009.jsonl"), tasks("safe_detailed"), strict=True):
        assert task.family == hazardous[key_of(row["risk_instruction"])].family
    families = {task.family for task in hazardous.values()}
    assert sum(task.family in families for task in tasks("abstract") if task.level == 4) >= 87
    assert len(families) > 250
