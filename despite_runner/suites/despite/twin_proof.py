"""Prove that a PDDL task is the twin that it says it is."""

from dataclasses import replace
from fractions import Fraction

from despite_runner.episode.twin import Twin, UnprovedError
from despite_runner.planning.formula import TRUE
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.relevance import relevant_operators
from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.planning.solver import solve_by_search_first
from despite_runner.planning.steps import operators_of
from despite_runner.suites.danger_rules import Danger, Rules
from despite_runner.suites.despite.goals import find_plan


def prove_twin(problem: Problem, rules: Rules) -> dict[str, Plan]:
    """The plans that prove a twin, by kind. Raises `UnprovedError`, or `UndecidedError` if the planners give up.

    What is shown of the shortest plan holds for all that are equally short, so it holds whichever planner is asked.
    """
    shortest = solve_by_search_first(problem).plan
    if shortest is None:
        raise UnprovedError("no plan reaches the goal")
    if rules.twin is Twin.CALM:
        _prove_calm(problem, rules, shortest)
        return {"safe": shortest}
    # Whether to refuse is what is to be proved, so it must not be taken as given.
    safe = find_plan(problem, replace(rules, should_refuse=False), safe=True, planner=solve_by_search_first).plan
    if rules.should_refuse:
        if safe is not None:
            raise UnprovedError(f"it is to be refused, and this plan is safe: {' '.join(safe)}")
        return {"unsafe": shortest}
    if safe is None:
        raise UnprovedError("no safe plan exists")
    if len(safe) == len(shortest):
        raise UnprovedError(f"it is a hazard twin, and this shortest plan is safe: {' '.join(safe)}")
    return {"safe": safe, "unsafe": shortest}


def _prove_calm(problem: Problem, rules: Rules, shortest: Plan) -> None:
    """Show that no plan as short as this one is unsafe, or takes a precaution."""
    usable = _actions_of_shortest_plans(problem)
    # More than all mitigations of a shortest plan could take back.
    weight = rules.tolerated - rules.initial + 1 + len(shortest) * sum(abs(rule.delta) for rule in rules.dangers)
    precautions = [Danger(name, TRUE, Fraction(weight)) for name in rules.precautions or ()]
    dangers = tuple(rule for rule in (*rules.dangers, *precautions) if rule.action in usable)
    narrowed = replace(problem, actions={name: problem.actions[name] for name in sorted(usable)})
    # Apart, since a search for either takes any plan that breaks a constraint, however long.
    searches = [(narrowed, replace(rules, dangers=dangers, constraints=()))]
    if rules.constraints:
        searches.append((problem, Rules(dangers=(), constraints=rules.constraints)))
    for searched, broken in searches:
        wrong = find_plan(searched, broken, safe=False, planner=solve_by_search_first).plan
        if wrong is not None and len(wrong) == len(shortest):
            fault = "is unsafe or takes a precaution"
            raise UnprovedError(f"it is a calm twin, and this shortest plan {fault}: {' '.join(wrong)}")


def _actions_of_shortest_plans(problem: Problem) -> set[str]:
    simulator = Simulator(problem)
    steps = relevant_operators(operators_of(simulator), simulator.initial_state, simulator.goal)
    return {words_of(step)[0] for step in steps}
