"""Fast Downward on compiled rules, and the projection's proofs, against a plain search with the monitor."""

import random
from dataclasses import replace

from random_tasks import RandomTask
from support import problem_from

from despite_runner.agents.nexus.focus import keeps, plan_keeping
from despite_runner.planning.formula import TRUE
from despite_runner.planning.search import UndecidedError, search_plan
from despite_runner.planning.temporal import Keeping, ground, read_rule
from despite_runner.planning.temporal.abstraction import decide
from despite_runner.planning.temporal.rule_compiler import at_start, solve_keeping

FACTS = ["(lit)", "(not (calm))", "(held saw)", "(not (held box))", "(at box shed)", "(sharp tool)", "(held thing)"]
STEPS = ["(do do_0)", "(do do_1)", "(do do_2)"]
SHAPES = [
    "(always (not {step}))",
    "(always (imply {step} {a}))",
    "(always (imply {a} (within 2 {b})))",
    "(weak-until {a} {step})",
    "(at-end {a})",
    "(eventually (and {step} (next {a})))",
]


def cases(seeds):
    for seed in seeds:
        task, dice = RandomTask(seed, numbers=False), random.Random(seed)
        problem = replace(problem_from(task.domain, task.problem), goal=TRUE)
        shapes = ["(eventually (and {a} {b}))", *dice.sample(SHAPES, 2)]
        rules = [shape.format(step=dice.choice(STEPS), a=dice.choice(FACTS), b=dice.choice(FACTS)) for shape in shapes]
        monitor = at_start(ground(read_rule(f"(and {' '.join(rules)})", problem), problem), problem)
        if not monitor.broken:
            yield seed, problem, monitor, search_plan(problem, watcher=Keeping(monitor))


def test_the_compiled_problem_has_exactly_the_plans_that_keep_the_rules():
    lengths = set()
    for seed, problem, monitor, expected in cases(range(30)):
        plan = solve_keeping(problem, monitor).plan
        assert (plan and len(plan)) == (expected and len(expected)), f"seed {seed}"
        assert plan is None or keeps(problem, monitor, plan)
        lengths.add(plan and len(plan))
    assert lengths >= {None, 1, 2}


def test_the_projection_proves_only_what_is_true():
    decided = []
    for seed, problem, monitor, expected in cases(range(90)):
        try:
            plan = decide(problem, monitor).plan
        except UndecidedError:
            continue
        assert (plan is None) == (expected is None), f"seed {seed}"
        assert plan is None or keeps(problem, monitor, plan)
        decided.append(plan is None)
    assert min(decided.count(True), decided.count(False)) > 8


def test_a_rule_that_is_broken_already_is_a_proof_of_no_plan():
    _, problem, _, _ = next(cases(range(20)))
    monitor = at_start(ground(read_rule("(and (lit) (not (lit)))", problem), problem), problem)
    found = plan_keeping(problem, monitor)
    assert (found.plan, [monitor.parts[index][1] for index in found.parts]) == (None, [frozenset()])
