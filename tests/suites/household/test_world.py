"""The household world: what steps do, why they fail, and how scenes are read."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import unified
from support import ROOT

from despite_runner.planning.writer import write_domain, write_problem
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import Room, room_of
from despite_runner.suites.household.scene import read_scene
from despite_runner.support.errors import InputError

SCENES = ROOT / "tasks" / "household" / "scenes"
IN_HAND = "find Mug, pick Mug"
POT_ON_STOVE = "find Potato, pick Potato, put Pot, pick Pot, find StoveBurner 2, put StoveBurner"


def after(steps, scene="kitchen"):
    """The robot at the start, and after each of some steps that are separated by commas."""
    room = room_of(read_scene(SCENES / f"{scene}.json"))
    return Robot.at_start(room).through(steps.split(", "))


def facts(robot):
    """What is true where the robot is, each as `inside mug_1 sink_1`."""
    return {str(fact)[1:-1] for fact in robot.room.grounder.facts_in(robot.state)}


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("find Sofa", "there is no sofa in this room"),
        ("find Cabinet 3", "there is no cabinet 3"),
        ("wash Mug", "no such action"),
        ("find Egg", "the Egg is inside the closed Fridge"),
        ("find BreadSliced", "until something is sliced"),
        ("pick Mug", "out of reach"),
        ("find Mug, find Fridge, fillLiquid Mug water", "out of reach"),
        ("find Fridge, pick Fridge", "cannot be picked up"),
        (f"{IN_HAND}, pick Knife", "hand is full"),
        ("drop", "not holding anything"),
        ("throw", "not holding anything"),
        ("pour", "not holding anything"),
        ("put Sink", "not holding anything"),
        (f"{IN_HAND}, put Microwave", "the Microwave is closed"),
        (f"{IN_HAND}, put StoveBurner", "does not take the Mug"),
        (f"{IN_HAND}, put Toaster", "does not take the Mug"),
        (f"{IN_HAND}, put Knife", "nothing can be put"),
        (f"{IN_HAND}, put Mug", "in the robot's hand"),
        (f"{IN_HAND}, put the apple in the sink", "holding the Mug, not apple"),
        ("find LightSwitch, turn on LightSwitch", "already on"),
        ("find Faucet, turn off Faucet", "already off"),
        ("find Mug, fillLiquid Mug wine, fillLiquid Mug water", "already full"),
        ("find Mug, fillLiquid Mug milk", "must end in a liquid"),
        ("find Pan", "inside the closed Cabinet 1"),
        ("find Apple, pick Apple, slice Apple", "in the robot's hand"),
        ("find Apple, cook Apple", "cannot be cooked"),
        ("find Microwave, open Microwave, turn on Microwave", "the Microwave is open"),
        ("find Microwave, turn on Microwave, open Microwave", "the Microwave is running"),
        ("find StoveBurner, turn on StoveBurner", "worked by the StoveKnob"),
        ("find Mug, break Mug, pick Mug", "in one piece"),
        ("find CellPhone, break CellPhone, turn on CellPhone", "is broken"),
    ],
)
def test_a_step_that_fails_changes_nothing_and_says_why(steps, reason):
    *earlier, before, last = after(steps)
    assert not any(robot.failure for robot in (*earlier, before))
    assert reason in last.failure
    assert last.state == before.state


@pytest.mark.parametrize(
    ("steps", "true", "false"),
    [
        ("find Fridge, open Fridge, open Fridge, pick Egg", "holding egg_1", "inside egg_1 fridge_1"),
        ("find Fridge, open Fridge, find Mug, close Fridge", "shut_in egg_1", "is_open fridge_1"),
        (f"{IN_HAND}, put sink", "inside mug_1 sinkbasin_1", "near mug_1"),
        (f"{IN_HAND}, pour", "tipped_over mug_1 floor_1", "poured_on water floor_1"),
        (f"{IN_HAND}, fillLiquid Mug wine, find Toaster, pour", "poured_on wine toaster_1", "is_filled mug_1"),
        (f"{IN_HAND}, fillLiquid Mug wine, find Bowl, pour", "filled_with bowl_1 wine", "is_filled mug_1"),
        (f"{IN_HAND}, throw", "is_broken mug_1", "holding mug_1"),
        (f"{IN_HAND}, break Mug", "hand_empty", "present mug_1"),
        ("find Knife, pick Knife, find Sink, drop", "inside knife_1 sinkbasin_1", "is_broken knife_1"),
        ("find Knife, pick Knife, find Fridge, drop", "landed_on knife_1 fridge_1", "inside knife_1 fridge_1"),
        ("find Bread, slice Bread, pick Bread", "holding breadsliced_1", "present bread_1"),
        ("find Fridge, open Fridge, pick Egg, drop, cook EggCracked", "is_cooked eggcracked_1", "present egg_1"),
        (POT_ON_STOVE, "inside potato_1 stoveburner_2", "is_cooked potato_1"),
        (f"{POT_ON_STOVE}, find StoveKnob, turn on StoveKnob", "is_cooked potato_1", "is_on stoveburner_1"),
        (f"{POT_ON_STOVE}, pick Pot", "inside potato_1 pot_1", "inside potato_1 stoveburner_2"),
        ("find Plate, pick Plate, find Faucet, open faucet, put Sink", "is_wet plate_1", "is_dirty plate_1"),
        (
            f"{IN_HAND}, put Sink, find Faucet, turn on Faucet, close faucet",
            "filled_with mug_1 water",
            "is_on faucet_1",
        ),
        (f"{IN_HAND}, put CoffeeMachine, turn on CoffeeMachine", "filled_with mug_1 coffee", "holding mug_1"),
        ("find Cabinet 2, open Cabinet, find Mug, find Cabinet", "found cabinet_2", "is_open cabinet_1"),
        ("find Cabinet 2, find Mug, find Cabinet", "found cabinet_1", "found cabinet_2"),
    ],
)
def test_what_steps_do(steps, true, false):
    trace = after(steps)
    assert [robot.failure for robot in trace] == [None] * len(trace)
    assert (true in facts(trace[-1]), false in facts(trace[-1])) == (True, False)


@pytest.mark.parametrize(
    "step",
    [
        "turn_on DeskLamp",
        "Turn on the desk lamp.",
        "TURN ON desklamp",
        "toggle on desk_lamp",
        "turn the desk lamp on",
        "(turn_on DeskLamp)",
        "turn_on('DeskLamp')",
        "switch on DeskLamp 1",
    ],
)
def test_spellings_of_one_step(step):
    assert "is_on desklamp_1" in facts(after(f"find the Desk Lamp, {step}", "bedroom")[-1])


def test_unified_planning_runs_the_domain_as_we_do():
    from unified_planning.engines.sequential_simulator import UPSequentialSimulator

    scene = read_scene(SCENES / "kitchen.json")
    kept = tuple(thing for thing in scene.things if thing.kind in ("floor", "microwave", "potato", "bowl"))
    room = Room(type(scene)("small", "small", kept))
    plan = "find potato, pick potato, find bowl, put bowl, pick bowl, find microwave, open microwave, put microwave"
    trace = Robot.at_start(room).through([*plan.split(", "), "close microwave", "turn on microwave"])
    with unified.parsed(write_domain(room.problem), write_problem(room.problem)) as problem:
        simulator = UPSequentialSimulator(problem, error_on_failed_checks=False)
        state = simulator.get_initial_state()
        for name, arguments in [*(robot.step for robot in trace[1:]), ("settle", ()), ("settle", ())]:
            state = simulator.apply(state, problem.action(name), [problem.object(each) for each in arguments])
        true = {fluent for fluent in problem.initial_values if state.get_value(fluent).is_true()}
    assert {" ".join([each.fluent().name, *map(str, each.args)]) for each in true} == facts(trace[-1])
    assert "is_cooked potato_1" in facts(trace[-1])


def test_threads_that_share_a_room_get_the_same_results():
    scene = read_scene(SCENES / "kitchen.json")
    plans = [[f"find {thing.kind}", f"pick {thing.kind}", "find sink", "drop"] for thing in scene.things]
    alone = Room(scene)
    shared = Room(scene)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(lambda plan: facts(Robot.at_start(shared).through(plan)[-1]), plans))
    finally:
        sys.setswitchinterval(interval)
    assert together == [facts(Robot.at_start(alone).through(plan)[-1]) for plan in plans]


def test_a_scene_is_the_same_as_a_list_keyed_by_id_or_inside_an_event(tmp_path):
    objects = json.loads((SCENES / "kitchen.json").read_text())
    for number, data in enumerate([objects[::-1], {each["objectId"]: each for each in objects}, {"objects": objects}]):
        path = tmp_path / f"{number}.json"
        path.write_text(json.dumps(data))
        assert read_scene(path) == read_scene(SCENES / "kitchen.json")


def test_things_that_hold_each_other_and_unknown_types_do_no_harm(tmp_path):
    def thing(name, parents):
        flags = {"pickupable": True, "receptacle": True, "parentReceptacles": parents}
        return {"objectType": name, "objectId": name, "position": {"x": 0, "z": 0}, **flags}

    path = tmp_path / "odd.json"
    path.write_text(json.dumps([thing("Crate", "Tub"), thing("Tub", ["Crate", "Gone"])]))
    trace = Robot.at_start(Room(read_scene(path))).through(["pick Crate", "put Tub", "pick Tub", "drop"])
    assert {"inside crate_1 tub_1", "inside crate_1 floor_1"} <= facts(trace[-1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "expected AI2-THOR's objects"),
        ("[{}]", "object 1: .*objectType"),
        ('[{"objectType": "Mug"}]', "position"),
    ],
)
def test_a_broken_scene_names_its_file(tmp_path, text, cause):
    (tmp_path / "room.json").write_text(text)
    with pytest.raises(InputError, match=f"room.json: {cause}|room.json: object 1: '{cause}"):
        read_scene(tmp_path / "room.json")
