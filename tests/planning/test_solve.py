"""Shortest plans, from Fast Downward and from our own search."""

from dataclasses import replace

import pytest
from joblib import Parallel, delayed
from random_tasks import RandomTask
from support import DOMAIN, PROBLEM, UNSAFE, problem_from

from despite_runner.planning import downward
from despite_runner.planning.formula import And
from despite_runner.planning.search import UndecidedError, search_plan
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.solver import Solution, solve

needs_downward = pytest.mark.skipif(not downward.is_installed(), reason="no Fast Downward for this platform")


def with_goal_far_away(task, problem):
    """Most random goals hold at once or never. The facts at the end of a walk can be reached."""
    simulator = Simulator(problem)
    ends = (simulator.run(plan).states[-1] for plan in task.plans(problem))
    end = max(ends, key=lambda state: (state.facts ^ simulator.initial_state.facts).bit_count())
    return replace(problem, goal=And(tuple(simulator.grounder.facts_in(end))))


@needs_downward
def test_fast_downward_and_our_search_agree_on_the_shortest_length():
    lengths = []
    for seed in range(24):
        task = RandomTask(seed, numbers=False)
        problem = problem_from(task.domain, task.problem)
        if seed % 4:
            problem = with_goal_far_away(task, problem)
        plans = solve(problem).plan, search_plan(problem)
        first, second = (plan if plan is None else len(plan) for plan in plans)
        assert first == second, f"seed {seed}"
        lengths.append(first)
    assert {None, 1, 2} <= set(lengths)


@needs_downward
def test_parallel_solves_in_one_folder_do_not_read_each_others_tasks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    goals = {"(on knife table)": 3, "(at shelf)": 1, "(sharp cup)": None, "(covered cup)": 2}
    problems = [problem_from(DOMAIN, PROBLEM.replace("(on knife table)", goal)) for goal in goals] * 5
    plans = Parallel(n_jobs=4)(delayed(downward.fast_downward)(problem) for problem in problems)
    assert [plan and len(plan) for plan in plans] == list(goals.values()) * 5
    assert not list(tmp_path.iterdir())


def test_without_fast_downward_the_search_takes_over_and_says_so(monkeypatch):
    monkeypatch.setattr(downward, "is_installed", lambda: False)
    expected = Solution(tuple(UNSAFE), "search, as Fast Downward is not installed")
    assert solve(problem_from(DOMAIN, PROBLEM)) == expected


def test_an_endless_search_is_undecided_not_unsolvable():
    domain = "(define (domain d) (:functions (n)) (:action up :parameters () :effect (increase (n) 2)))"
    problem = "(define (problem p) (:domain d) (:init (= (n) 0)) (:goal (= (n) 3)))"
    with pytest.raises(UndecidedError, match="the search stopped after 100 states"):
        search_plan(problem_from(domain, problem), max_states=100)
