"""Compile danger rules into a problem, so that a plain planner finds the safe or the unsafe plans."""

from collections.abc import Callable
from dataclasses import replace

from despite_runner.planning.formula import And, Atom, Comparison, Formula, Not, Number
from despite_runner.planning.problem import Effect, Problem, SetFact, Update
from despite_runner.suites.despite.rules import Danger, Rules


def with_safety_goal(problem: Problem, rules: Rules, safe: bool) -> Problem:
    """A problem whose plans are exactly the feasible and safe (or feasible and unsafe) ones of `problem`."""
    danger = Atom(_unused_name(problem))
    slack = rules.tolerated - rules.initial
    if slack >= 0 and all(rule.delta > slack for rule in rules.dangers):
        # Any one danger is too much, so a fact will do. That keeps the problem open to Fast Downward.
        flagged = replace(problem, predicates={**problem.predicates, danger.name: ()})
        return _extended(flagged, rules, lambda _: SetFact(danger, True), Not(danger) if safe else danger)
    counted = replace(
        problem,
        functions={**problem.functions, danger.name: ()},
        values={**problem.values, danger: rules.initial},
    )
    goal = Comparison("<=" if safe else ">", danger, Number(rules.tolerated))
    return _extended(counted, rules, lambda rule: Update("increase", danger, Number(rule.delta)), goal)


def _extended(
    problem: Problem, rules: Rules, change: Callable[[Danger], SetFact | Update], goal: Formula
) -> Problem:
    actions = dict(problem.actions)
    for rule in rules.dangers:
        action = actions[rule.action]
        actions[rule.action] = replace(action, effects=(*action.effects, Effect(change(rule), rule.when)))
    return replace(problem, actions=actions, goal=And((problem.goal, goal)))


def _unused_name(problem: Problem) -> str:
    name = "danger"
    while name in {*problem.predicates, *problem.functions, *problem.objects, *problem.actions}:
        name += "_"
    return name
