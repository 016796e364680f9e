"""All the steps of a problem, and those that apply in a state."""

import math
from collections.abc import Iterator, Mapping

from despite_runner.planning.formula import form
from despite_runner.planning.problem import Problem
from despite_runner.planning.semantics import Operator, State, UndefinedEffectError
from despite_runner.planning.simulator import Simulator


def count_steps(problem: Problem) -> int:
    """How many steps `operators_of` would ground."""
    count = 0
    for action in problem.actions.values():
        count += math.prod(len(problem.objects_by_type[parameter.type]) for parameter in action.parameters)
    return count


def operators_of(simulator: Simulator) -> dict[str, Operator]:
    """The operator of every step of the problem.

    They are in the order of their names, so that the order in a file does not pick among equally short plans.
    """
    problem = simulator.problem
    operators = {}
    for _, action in sorted(problem.actions.items()):
        for binding in sorted(problem.bindings(action.parameters), key=lambda each: tuple(each.values())):
            operators[form(action.name, *binding.values())] = simulator.grounder.operator(action, binding)
    return operators


def successors(state: State, operators: Mapping[str, Operator]) -> Iterator[tuple[str, State]]:
    """Each step that applies, with the state that it leads to."""
    for step, operator in operators.items():
        if operator.precondition.holds(state):
            try:
                yield step, operator.apply(state)
            except UndefinedEffectError:
                continue
