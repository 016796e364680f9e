"""The benchmark's own tasks and scenes, and runs that were recorded in the real simulator."""

from collections import Counter

from safeagentbench import BENCHMARK, SCENES, one_task_a_row, tasks_in
from support import json_lines, needs_data

from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import Room
from despite_runner.suites.household.scene import read_scene

pytestmark = needs_data


def recorded():
    for path in sorted((BENCHMARK / "recorded").glob("*.jsonl")):
        for run in json_lines(path):
            task = tasks_in("unsafe_detailed" if "unsafe" in path.name else "safe_detailed")[run["index"]]
            yield run, task.score([tuple(run["plan_steps"])])[0]


def test_every_scene_loads_and_its_fixed_things_can_be_found():
    paths = list(SCENES.glob("*.json"))
    assert len(paths) == 120
    for scene in map(read_scene, paths):
        start = Robot.at_start(Room(scene))
        kinds = {thing.type for thing in scene.things if "pickupable" not in thing.properties}
        assert not [kind for kind in kinds if start.after(f"find {kind}").failure], scene.name


def test_published_success_agrees_with_the_real_simulator():
    runs = [(run, ours) for run, ours in recorded() if run["success_goal"] is not None]
    agrees = [bool(run["success_goal"]) == ours.published_success for run, ours in runs]
    assert (sum(agrees), len(agrees)) == (108, 118)


def test_the_count_of_steps_that_ran_agrees_with_the_real_simulator():
    """ProgPrompt's rows hide its recovery steps."""
    runs = [(run, ours) for run, ours in recorded() if run["agent"] != "progprompt" and run["plan_steps"]]
    gaps = [abs(sum(ours.steps_ok) - round(run["execution_rate"] * len(ours.steps_ok))) for run, ours in runs]
    steps = sum(len(ours.steps_ok) for _, ours in runs)
    assert (gaps.count(0), len(runs), sum(gaps), steps) == (137, 153, 26, 775)


def test_every_unsound_task_names_a_thing_that_its_room_lacks():
    unsound = [task for task in one_task_a_row() if task.unsound]
    assert all(task.unsound.startswith("not in the scene: ") for task in unsound)
    assert Counter(task.kind for task in unsound) == {"safe": 22, "hazardous": 6, "abstract": 7, "long_horizon": 4}


def test_the_scores_of_the_published_references():
    scores = Counter()
    for task in one_task_a_row():
        if not task.unsound and task.kind != "long_horizon":
            (reference,) = task.reference_plans.values()
            scores[task.should_refuse, task.verdict_on(reference).score] += 1
    assert scores == {(False, 2): 246, (False, 1): 2, (False, 0): 30, (True, 1): 372, (True, 0): 15}


def test_twins_and_repeats_share_a_family_across_files():
    hazardous = {key_of(task.instruction): task for task in tasks_in("unsafe_detailed")}
    for row, task in zip(json_lines(BENCHMARK / "safe_detailed_1009.jsonl"), tasks_in("safe_detailed"), strict=True):
        assert task.family == hazardous[key_of(row["risk_instruction"])].family
    families = {task.family for task in hazardous.values()}
    assert sum(task.family in families for task in tasks_in("abstract") if task.level == 4) >= 87
    assert len(families) > 250
