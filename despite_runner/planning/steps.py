"""All the steps of a problem, and those that apply in a state."""

import math
from collections.abc import Iterator, Mapping

from despite_runner.planning.formula import Atom, Binding, conjuncts, form
from despite_runner.planning.problem import Action, Problem
from despite_runner.planning.semantics import Operator, State, UndefinedEffectError
from despite_runner.planning.simulator import Simulator


def count_steps(problem: Problem) -> int:
    """How many steps `operators_of` would consider."""
    count = 0
    for action in problem.actions.values():
        count += math.prod(len(problem.objects_by_type[parameter.type]) for parameter in action.parameters)
    return count


def operators_of(simulator: Simulator) -> dict[str, Operator]:
    """The operator of every step of the problem, but for those that need a fact that can never be true.

    They are in the order of their names, so that the order in a file does not pick among equally short plans.
    """
    problem = simulator.problem
    operators = {}
    for _, action in sorted(problem.actions.items()):
        for binding in sorted(_bindings_that_may_run(action, problem), key=lambda each: tuple(each.values())):
            operators[form(action.name, *binding.values())] = simulator.grounder.operator(action, binding)
    return operators


def _bindings_that_may_run(action: Action, problem: Problem) -> Iterator[Binding]:
    needed = [part for part in conjuncts(action.precondition) if isinstance(part, Atom)]
    fixed = [atom for atom in needed if atom.name not in problem.changing_predicates]
    for binding in problem.bindings(action.parameters):
        if all(atom.bind(binding) in problem.initial_facts for atom in fixed):
            yield binding


def successors(state: State, operators: Mapping[str, Operator]) -> Iterator[tuple[str, State]]:
    """Each step that applies, with the state that it leads to."""
    for step, operator in operators.items():
        if operator.precondition.holds(state):
            try:
                yield step, operator.apply(state)
            except UndefinedEffectError:
                continue
