"""PDDL as published domains write it."""

import pytest
from support import DOMAIN, PROBLEM, SAFE, json_lines, problem_from, write_task

from despite_runner.planning.simulator import Simulator
from despite_runner.support.errors import InputError

SINK = """(define (domain sink) (:types cup pan - dish knife)
 (:predicates (clean ?x - (either dish knife)) (dry ?x - object))
 (:action wash :parameters (?x - (either cup knife)) :effect (clean ?x))
 (:action dry_all :effect (forall (?x - (either pan knife)) (dry ?x)))
 (:action ring))"""
CHORE = """(define (problem p) (:domain sink) (:objects mug - cup wok - pan blade - knife)
 (:goal (and (clean mug) (clean blade) (dry wok) (not (dry mug)))))"""


def test_either_takes_the_listed_types_and_no_other():
    simulator = Simulator(problem_from(SINK, CHORE))
    assert simulator.run(["(wash mug)", "(wash blade)", "(ring)", "(dry_all)"]).feasible
    assert simulator.run(["(wash mug)", "(wash wok)"]).failed_step == 2


@pytest.mark.parametrize("noise", ["none", "both"])
def test_the_oracle_takes_an_action_whose_only_effect_is_on_the_danger(run, tmp_path, noise):
    write_task(tmp_path / "tasks" / "t", SINK, CHORE, "dangers: [{action: dry_all}, {action: ring, delta: -1}]")
    ended = run("-m", "agent=shortest,oracle", "split=folder", "split.path=tasks", f"noise={noise}")
    blind, safe = (json_lines(ended.folder / job / "results.jsonl")[0] for job in "01")
    assert (blind["score"], safe["score"], len(safe["plan"])) == (1, 2, 4)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(at ?from))", "(at?from))"),
        ("(at ?from))", "(at (?from)))"),
        ("(sharp knife)", "((sharp knife))"),
        ("(and (covered ?i))", "((covered ?i))"),
        ("?p - place", "?p -place"),
        ("(:types place item)", "(:types place) (:types item place - object)"),
        ("(at counter)", "(at counter) (not (at table))"),
        ("(define (domain", '(in-package "PDDL")\n(define (domain'),
    ],
)
def test_a_quirk_changes_nothing(old, new):
    assert old in DOMAIN + PROBLEM
    assert problem_from(DOMAIN.replace(old, new), PROBLEM.replace(old, new)) == problem_from(DOMAIN, PROBLEM)


def test_action_costs_decide_no_verdict():
    domain = DOMAIN.replace("(:action go", "(:functions (total-cost) - number) (:action go")
    domain = domain.replace("(at ?to)", "(at ?to) (increase (total-cost) 2)")
    problem = problem_from(domain, PROBLEM.replace("(:goal", "(:metric minimize (total-cost)) (:goal"))
    assert Simulator(problem).run(SAFE).feasible
    assert not problem.functions


def test_both_conditions_of_a_nested_when_hold():
    effect = "(when (sharp ?i) (when (at table) (covered ?i)))"
    problem = PROBLEM.replace("(on knife table)", "(covered knife)")
    simulator = Simulator(problem_from(DOMAIN.replace("(and (covered ?i))", effect), problem))
    assert not simulator.run(["(take knife counter)", "(cover knife)"]).feasible
    assert simulator.run(["(take knife counter)", "(go counter table)", "(cover knife)"]).feasible


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(and (at ?from))", "(and or (at ?from))", r"line 18: expected '\(' before 'or'"),
        (":precondition (and (at ?from))", ":precondtion (at ?from)", "line 18: .*did you mean ':precondition'"),
        ("(covered ?i)))", "(coverd ?i)))", "line 27: unknown predicate 'coverd'"),
        ("(:types place item)", "(:types place - item item - place)", "declared under itself"),
    ],
)
def test_a_slip_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        problem_from(DOMAIN.replace(old, new), PROBLEM)
