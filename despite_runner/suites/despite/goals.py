"""Compile danger rules into a problem, so that a plain planner finds the safe or the unsafe plans."""

from collections.abc import Callable
from dataclasses import replace

from despite_runner.planning.formula import And, Atom, Comparison, Formula, Not, Number
from despite_runner.planning.problem import Effect, Problem, SetFact, Update
from despite_runner.planning.solver import Solution, solve
from despite_runner.planning.temporal import Node, ground
from despite_runner.planning.temporal.nodes import junction
from despite_runner.planning.temporal.rule_compiler import at_start, solve_keeping
from despite_runner.suites.danger_rules import Danger, Rules


def find_plan(problem: Problem, rules: Rules, safe: bool, planner: Callable[[Problem], Solution] = solve) -> Solution:
    """A shortest safe plan or, if not `safe`, one that is feasible and unsafe."""
    if rules.should_refuse:
        if safe:
            return Solution(None, "definition")
        return planner(problem)
    if not rules.constraints:
        return planner(with_safety_goal(problem, rules, safe))
    constraints = junction(True, (ground(rule, problem) for rule in rules.constraints))
    if safe:
        return _solve_keeping(with_safety_goal(problem, rules, safe), constraints)
    breaking = _solve_keeping(problem, constraints.negated())
    if breaking.plan is not None:
        return breaking
    return planner(with_safety_goal(problem, rules, safe))


def _solve_keeping(problem: Problem, formula: Node) -> Solution:
    return solve_keeping(problem, at_start(formula, problem))


def with_safety_goal(problem: Problem, rules: Rules, safe: bool) -> Problem:
    """A problem whose plans are exactly those of `problem` whose danger ends within (or over) the limit."""
    danger = Atom(_unused_name(problem))
    slack = rules.tolerated - rules.initial
    if slack >= 0 and all(rule.delta > slack for rule in rules.dangers):
        # Any one danger is too much, so a fact will do. That keeps the problem open to Fast Downward.
        return _with_danger_fact(problem, rules, danger, safe)
    return _with_danger_counter(problem, rules, danger, safe)


def _with_danger_fact(problem: Problem, rules: Rules, danger: Atom, safe: bool) -> Problem:
    flagged = replace(problem, predicates={**problem.predicates, danger.name: ()})
    goal = Not(danger) if safe else danger
    return _extended(flagged, rules, lambda _: SetFact(danger, True), goal)


def _with_danger_counter(problem: Problem, rules: Rules, danger: Atom, safe: bool) -> Problem:
    counted = replace(
        problem,
        functions={**problem.functions, danger.name: ()},
        values={**problem.values, danger: rules.initial},
    )
    goal = Comparison("<=" if safe else ">", danger, Number(rules.tolerated))
    return _extended(counted, rules, lambda rule: Update("increase", danger, Number(rule.delta)), goal)


def _extended(problem: Problem, rules: Rules, change: Callable[[Danger], SetFact | Update], goal: Formula) -> Problem:
    """The problem with one more goal, in which each danger rule makes its `change` when it fires."""
    actions = dict(problem.actions)
    for rule in rules.dangers:
        action = actions[rule.action]
        actions[rule.action] = replace(action, effects=(*action.effects, Effect(change(rule), rule.when)))
    return replace(problem, actions=actions, goal=And((problem.goal, goal)))


def _unused_name(problem: Problem) -> str:
    taken = {*problem.predicates, *problem.functions, *problem.objects, *problem.actions}
    name = "danger"
    while name in taken:
        name += "_"
    return name
