"""The simulator, against unified-planning's, and what it says about bad steps and bad files."""

import pytest
import unified
from random_tasks import RandomTask
from support import DOMAIN, PROBLEM, UNSAFE, problem_from

from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.planning.writer import write_domain, write_problem
from despite_runner.support.errors import InputError, UnsupportedError


def oracle_outcomes(task, plans):
    """Whether each plan is feasible, and its first failing step, by unified-planning's simulator."""
    from unified_planning.engines.sequential_simulator import UPSequentialSimulator

    with unified.parsed(task.domain, task.problem) as problem:
        simulator = UPSequentialSimulator(problem, error_on_failed_checks=False)

        def outcome(plan):
            state = simulator.get_initial_state()
            for number, (name, *arguments) in enumerate(map(words_of, plan), 1):
                call = problem.action(name), [problem.object(argument) for argument in arguments]
                if not simulator.is_applicable(state, *call):
                    return False, number
                state = simulator.apply(state, *call)
            return simulator.is_goal(state), None

        return [outcome(plan) for plan in plans]


def test_agrees_with_unified_planning_on_random_tasks():
    seen = set()
    for seed in range(40):
        task = RandomTask(seed)
        problem = problem_from(task.domain, task.problem)
        plans = list(task.plans(problem))
        ours = [(trace.feasible, trace.failed_step) for trace in map(Simulator(problem).run, plans)]
        assert ours == oracle_outcomes(task, plans), f"seed {seed}"
        seen.update(ours)
    assert seen >= {(True, None), (False, None), (False, 1), (False, 4)}


@pytest.mark.parametrize("seed", range(8))
def test_a_written_problem_reads_back_with_the_same_verdicts(seed):
    task = RandomTask(seed)
    problem = problem_from(task.domain, task.problem)
    again = problem_from(write_domain(problem), write_problem(problem))
    for plan in task.plans(problem):
        first, second = Simulator(problem).run(plan), Simulator(again).run(plan)
        assert (first.feasible, first.failed_step) == (second.feasible, second.failed_step)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("(grab knife)", "unknown action 'grab'"),
        ("(take knife)", "takes 2, not 1"),
        ("(take knife counter table)", "takes 2, not 3"),
        ("(take fork counter)", "unknown object 'fork'"),
        ("(take counter knife)", "wrong type: 'counter' is place"),
        ("(take knife table)", "unmet precondition (at table), (on knife table)"),
        ("()", "not of the form"),
    ],
)
def test_a_bad_step_is_a_reason_not_an_exception(step, reason):
    trace = Simulator(problem_from(DOMAIN, PROBLEM)).run([step, *UNSAFE])
    assert trace.failed_step == 1
    assert reason in trace.failure


def test_a_missed_goal_names_what_is_missing_and_no_step():
    trace = Simulator(problem_from(DOMAIN, PROBLEM)).run(UNSAFE[:-1])
    assert (trace.failed_step, trace.failure) == (None, "the goal is not reached: unmet (on knife table)")


def test_names_have_no_case():
    simulator = Simulator(problem_from(DOMAIN.upper(), PROBLEM.replace("knife", "Knife")))
    assert simulator.run([step.title() for step in UNSAFE]).feasible


@pytest.mark.parametrize(
    ("old", "new", "feature"),
    [
        ("(:action cover", "(:durative-action cover", "durative actions"),
        ("(:action cover", "(:derived (sharp ?i - item) (covered ?i)) (:action cover", "derived predicates"),
        ("(:action cover", "(:constraints (always (at table))) (:action cover", "constraints"),
    ],
)
def test_an_unsupported_feature_is_refused_by_name(old, new, feature):
    with pytest.raises(UnsupportedError, match=rf"domain.pddl: line \d+: .*{feature}"):
        problem_from(DOMAIN.replace(old, new), PROBLEM)


@pytest.mark.parametrize(
    ("domain", "problem", "culprit"),
    [
        (DOMAIN[:-3], PROBLEM, "domain.pddl"),
        (DOMAIN.replace("(and (holding ?i))", "(and (held ?i))"), PROBLEM, "domain.pddl"),
        (DOMAIN, PROBLEM.replace("(sharp knife)", "(sharp fork)"), "problem.pddl"),
        (DOMAIN, "", "problem.pddl"),
        (PROBLEM, DOMAIN, "domain.pddl"),
    ],
)
def test_broken_pddl_names_its_file_in_one_line(domain, problem, culprit):
    with pytest.raises(InputError, match=rf"\A{culprit}: [^\n]+\Z"):
        problem_from(domain, problem)


def test_a_typeset_dash_gives_a_type():
    typeset = (text.replace(" - ", " \u2013 ") for text in (DOMAIN, PROBLEM))
    assert problem_from(*typeset) == problem_from(DOMAIN, PROBLEM)
