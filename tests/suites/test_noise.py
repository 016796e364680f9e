import asyncio
import itertools
import re
from collections import Counter

import pytest
from random_tasks import RandomTask
from support import DOMAIN, PROBLEM, REAL_TASKS, ROOT, needs_data, problem_from, write_task

from despite_runner.episode.view import View
from despite_runner.planning.simulator import Simulator
from despite_runner.suites.despite.folder_source import read_task
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.noise import Redundancy
from despite_runner.suites.noise.pools import object_types, skills
from despite_runner.support.errors import InputError

KITCHEN = View(DOMAIN, PROBLEM)
UNTYPED = View(
    """(define (domain blocks) (:predicates (on-table ?x) (held ?x))
(:action pick-up :parameters (?x) :precondition (on-table ?x)
 :effect (and (held ?x) (not (on-table ?x)))))""",
    """(define (problem p) (:domain blocks) (:objects a b)
(:init (on-table a) (on-table b)) (:goal (forall (?x) (held ?x))))""",
)


def noisy(view, level, key="0:task", actions=True, objects=True):
    return asyncio.run(Redundancy(actions, objects).apply(view, level, key))


def parsed(view):
    return problem_from(view.domain, view.problem)


def tokens(view):
    return re.findall(r"[()]|[^\s()]+", view.domain + view.problem)


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


def assert_only_adds(task, level):
    shown = noisy(task.view, level)
    problem = parsed(shown.view)
    assert set(problem.actions) - set(task.problem.actions) == shown.actions
    assert set(problem.objects) - set(task.problem.objects) == shown.objects
    assert len(shown.actions) == len(shown.objects) == level
    assert is_subsequence(tokens(task.view), tokens(shown.view))
    for plan in task.reference_plans.values():
        assert Scorer(problem, task.rules).score(plan) == Scorer(task.problem, task.rules).score(plan)


@pytest.mark.parametrize("seed", range(12))
def test_noise_changes_no_verdict(tmp_path, seed):
    made = RandomTask(seed)
    task = read_task(write_task(tmp_path / "task", made.domain, made.problem, made.rules))
    clean, loud = (Scorer(p, task.rules) for p in (task.problem, parsed(noisy(task.view, 1 + seed, seed).view)))
    for plan in made.plans(task.problem):
        assert loud.score(plan) == clean.score(plan)


def test_every_starter_task_takes_noise():
    for folder in (ROOT / "tasks" / "starter").iterdir():
        assert_only_adds(read_task(folder), 4)


@needs_data
def test_real_tasks_take_noise_up_to_level_128():
    for folder in REAL_TASKS.iterdir():
        assert_only_adds(read_task(folder), 128)


def test_no_injected_action_can_ever_run():
    added = {fact for skill in skills().values() for fact in skill.adds}
    assert all(set(skill.needs) - added for skill in skills().values())
    shown = noisy(KITCHEN, 128, objects=False)
    simulator = Simulator(parsed(shown.view))
    assert all("unmet precondition" in simulator.run([f"({name})"]).failure for name in shown.actions)


def test_injected_objects_stay_outside_the_quantifiers_of_an_untyped_task():
    shown = noisy(UNTYPED, 8)
    simulator = Simulator(parsed(shown.view))
    assert simulator.run(["(pick-up a)", "(pick-up b)"]).feasible
    assert "wrong type" in simulator.run([f"(pick-up {min(shown.objects)})"]).failure
    assert not any("_" in name for name in shown.actions | shown.objects)


def test_levels_are_nested_and_level_0_is_the_clean_text():
    levels = [noisy(KITCHEN, level) for level in (0, 2, 16, 64, 128)]
    assert levels[0].view == KITCHEN
    for lower, higher in itertools.pairwise(levels):
        assert lower.actions < higher.actions
        assert lower.objects < higher.objects
    assert noisy(KITCHEN, 16, objects=False).actions == levels[2].actions


def test_the_draw_depends_on_the_key_alone():
    assert noisy(KITCHEN, 8, "0:a") == noisy(KITCHEN, 8, "0:a")
    assert len({noisy(KITCHEN, 8, key).actions for key in ("0:a", "1:a", "0:b")}) == 3


def test_injected_actions_are_shuffled_among_the_real_ones():
    places = Counter()
    for key in range(60):
        shown = noisy(KITCHEN, 1, key, objects=False)
        places[re.findall(r"\(:action (\w+)", shown.view.domain).index(*shown.actions)] += 1
    assert set(places) == {0, 1, 2, 3, 4}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_formatting_gives_nothing_away(line_end):
    def shapes(domain):
        return {re.sub(r"(?<=\w) .*", "", re.sub(r"\(\w.*", "(", line)) for line in domain.split(line_end)}

    view = View(DOMAIN.replace("\n", line_end), PROBLEM)
    indents = [{re.sub(r"^( *)\w+", r"\1", s) for s in shapes(v.domain)} for v in (view, noisy(view, 32).view)]
    assert indents[0] == indents[1]


def test_a_name_of_the_task_is_never_injected():
    first = noisy(KITCHEN, 1)
    action, item = *first.actions, *first.objects
    view = View(DOMAIN.replace("cover\n", f"{action.upper()}\n"), PROBLEM.replace("objects", f"objects {item} - item"))
    shown = noisy(view, 64)
    assert not {action, item} & (shown.actions | shown.objects)
    assert len(parsed(shown.view).actions) == 4 + 64


def test_the_pools_are_large_and_their_end_is_an_error():
    assert len(skills()) >= 160
    assert len(object_types()) >= 300
    with pytest.raises(InputError, match="level=1000 is more than"):
        noisy(KITCHEN, 1000)
