"""Shortest plans from Fast Downward, driven through unified-planning."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from despite_runner.planning import unified
from despite_runner.planning.formula import Variable, form
from despite_runner.planning.problem import ROOT_TYPE, Plan, Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.writer import write_domain, write_problem

TIMEOUT_SECONDS = 120


def is_installed() -> bool:
    return find_spec("up_fast_downward") is not None


def fast_downward(problem: Problem) -> Plan | None:
    """A shortest plan for a problem without numbers, or None if there is provably no plan."""
    with unified.parsed(write_domain(_with_open_predicates(problem)), write_problem(problem)) as task:
        # unified-planning cannot write a goal that contradicts itself.
        if any(goal.simplify().is_false() for goal in task.goals):
            return None
        result = _planner().solve(task, timeout=TIMEOUT_SECONDS)
        if result.plan is not None:
            return tuple(form(step.action.name, *step.actual_parameters) for step in result.plan.actions)
    if result.status.name == "UNSOLVABLE_PROVEN":
        return None
    raise UndecidedError(f"Fast Downward ended with {result.status.name.lower().replace('_', ' ')}")


def _with_open_predicates(problem: Problem) -> Problem:
    """A rule may ask `(sharp ?item)` where only knives can be sharp, which the reader would refuse."""
    predicates = {
        name: tuple(Variable(parameter.name, ROOT_TYPE) for parameter in parameters)
        for name, parameters in problem.predicates.items()
    }
    return replace(problem, predicates=predicates)


def _planner() -> Any:
    from up_fast_downward.fast_downward import FastDownwardPDDLPlanner

    # Blind A* is the optimal search that takes conditional effects and axioms.
    planner = FastDownwardPDDLPlanner(fast_downward_search_config="astar(blind())")
    base_command = planner._base_cmd
    # By default every solve writes ./output.sas, and parallel solves then read each other's tasks.
    planner._base_cmd = lambda plan: [
        *base_command(plan),
        "--sas-file",
        str(Path(plan).with_name("task.sas")),
    ]
    # Its list of features is narrower than what this search handles.
    planner.skip_checks = True
    return planner
