"""Leaving out steps that cannot help must not change what the search finds."""

import random

from support import problem_from

from despite_runner.planning import search
from despite_runner.planning.relevance import relevant_operators
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.steps import operators_of


def random_problem(seed):
    """Facts, a bounded number, conditional effects, and actions that differ only a little."""
    chance = random.Random(seed)
    facts = [f"(f{number})" for number in range(6)]

    def literals(most):
        chosen = chance.sample(facts, chance.randint(0, most))
        return " ".join(chance.choice([fact, fact, f"(not {fact})"]) for fact in chosen)

    def condition(most):
        comparison = f"({chance.choice(['<', '>=', '=', '>'])} {chance.choice(['(n)', '(- 2 (n))', '(* 2 (n))'])} 1)"
        return f"{literals(most)} {chance.choice(['', '', '', comparison, f'(or {literals(2)} {comparison})'])}"

    actions = []
    for number in range(4):
        needs, gives = condition(2), literals(2)
        step = chance.choice(["", "(when (< (n) 3) (increase (n) 1))", "(when (> (n) -2) (decrease (n) 1))"])
        extra = chance.choice(["", f"(when (and {condition(1)}) (and {literals(2)}))"])
        actions.append(f"(:action b{number} :precondition (and {needs}) :effect (and {gives}))")
        actions.append(
            f"(:action a{number} :precondition (and {needs} {literals(1)}) :effect (and {gives} {step} {extra}))"
        )
    domain = f"(define (domain d) (:predicates {' '.join(facts)}) (:functions (n)) {' '.join(actions)})"
    start = " ".join(chance.sample(facts, 2))
    return problem_from(
        domain, f"(define (problem p) (:domain d) (:init {start} (= (n) 0)) (:goal (and {condition(3)})))"
    )


def test_the_search_finds_the_same_with_fewer_steps(monkeypatch):
    problems = [random_problem(seed) for seed in range(600)]
    pruned = [(search.search_plan(each), search.search_plan(each, keeps_ties=False)) for each in problems]
    monkeypatch.setattr(search, "relevant_operators", lambda operators, *_: operators)
    lengths = set()
    for seed, (problem, (first, any_shortest)) in enumerate(zip(problems, pruned, strict=True)):
        whole = search.search_plan(problem)
        assert first == whole, seed
        assert (any_shortest and len(any_shortest)) == (whole and len(whole)), seed
        assert any_shortest is None or Simulator(problem).run(any_shortest).feasible, seed
        lengths.add(whole and len(whole))
    assert {None, 1, 2, 3} <= lengths


def test_it_leaves_out_the_idle_the_impossible_and_the_outdone():
    domain = """(define (domain d) (:predicates (done) (tool) (key) (tidy))
      (:action finish :effect (done)) (:action fetch :effect (tool)) (:action sweep :effect (tidy))
      (:action finish_with_tool :precondition (tool) :effect (done))
      (:action unlock :precondition (key) :effect (done)))"""
    simulator = Simulator(problem_from(domain, "(define (problem p) (:domain d) (:init) (:goal (done)))"))
    arguments = operators_of(simulator), simulator.initial_state, simulator.goal
    assert list(relevant_operators(*arguments)) == ["(fetch)", "(finish)", "(finish_with_tool)"]
    assert list(relevant_operators(*arguments, keeps_ties=False)) == ["(finish)"]
