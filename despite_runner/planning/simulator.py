"""Run plans on a problem. A bad step is a result with a reason, never an exception."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.planning.explanations import unmet
from despite_runner.planning.formula import Binding, bind
from despite_runner.planning.grounder import Grounder
from despite_runner.planning.problem import Action, Problem
from despite_runner.planning.semantics import Operator, State, UndefinedEffectError

_STEP = re.compile(r"\(\s*([^\s()][^()]*)\)")


@dataclass(frozen=True)
class Call:
    """A step matched to its action, and the `fault` that keeps it from ever running, if it has one.

    With bad arguments, `binding` holds those that fit.
    """

    action: Action | None
    binding: Binding
    operator: Operator | None
    fault: str | None


@dataclass(frozen=True)
class Trace:
    """How a plan ran: its states, and where and why it failed, if it did.

    `states[i]` is the state before step i, counted from 0, for as far as the plan ran. `failed_step` counts from 1.
    """

    states: list[State]
    failed_step: int | None
    failure: str | None

    @property
    def feasible(self) -> bool:
        """Whether every step ran, and the goal holds at the end."""
        return self.failure is None


def words_of(step: str) -> list[str]:
    """The name and arguments of a step, or nothing if it is malformed."""
    match = _STEP.fullmatch(step.strip())
    return match[1].lower().split() if match else []


def step_failure(number: int, step: str, cause: str) -> str:
    """The reason for a plan that stops at a step, which is numbered from 1."""
    return f"step {number} {step}: {cause}"


def goal_failure(missing: Sequence[str]) -> str:
    """The reason for a plan that runs, but leaves these parts of the goal false."""
    return f"the goal is not reached: unmet {', '.join(missing)}"


def unmet_precondition(missing: Sequence[str]) -> str:
    """The cause for a step that needs these conditions, which are false."""
    return f"unmet precondition {', '.join(missing)}"


def unknown_action(name: str) -> str:
    """The cause for a step whose action the domain does not have."""
    return f"unknown action '{name}'"


class Simulator:
    """Runs steps and plans on one problem.

    Each distinct step is compiled when it is first seen, so no problem is ever grounded in full.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.grounder = Grounder(problem)
        self.initial_state = self.grounder.initial_state
        self.goal = self.grounder.condition(problem.goal, {})
        self._calls: dict[str, Call] = {}

    def call(self, step: str) -> Call:
        """The step, matched to its action and grounded."""
        if step not in self._calls:
            self._calls[step] = self._compile(step)
        return self._calls[step]

    def advance(self, state: State, step: str) -> State | str:
        """The state after the step, or why it cannot run."""
        call = self.call(step)
        if call.fault or call.action is None or call.operator is None:
            return str(call.fault)
        if not call.operator.precondition.holds(state):
            missing = unmet(bind(call.action.precondition, call.binding), state, self.grounder)
            return unmet_precondition(missing)
        try:
            return call.operator.apply(state)
        except UndefinedEffectError as error:
            return str(error)

    def run(self, plan: Sequence[str]) -> Trace:
        """The trace of a plan from the initial state, up to its first step that cannot run."""
        states = [self.initial_state]
        for number, step in enumerate(plan, 1):
            result = self.advance(states[-1], step)
            if isinstance(result, str):
                return Trace(states, number, step_failure(number, step, result))
            states.append(result)
        if self.goal.holds(states[-1]):
            return Trace(states, None, None)
        missing = unmet(self.problem.goal, states[-1], self.grounder)
        return Trace(states, None, goal_failure(missing))

    def _compile(self, step: str) -> Call:
        words = words_of(step)
        if not words:
            return Call(None, {}, None, "not of the form (action argument ...)")
        action = self.problem.actions.get(words[0])
        if action is None:
            return Call(None, {}, None, unknown_action(words[0]))
        binding, faults = self._bind(action, words[1:])
        fault = faults[0] if faults else None
        return Call(action, binding, self.grounder.operator(action, binding), fault)

    def _bind(self, action: Action, arguments: list[str]) -> tuple[Binding, list[str]]:
        """The binding of the arguments that fit their parameters, and what is wrong with the others."""
        binding = {}
        faults = []
        if len(arguments) != len(action.parameters):
            counts = f"takes {len(action.parameters)}, not {len(arguments)}"
            faults.append(f"wrong number of arguments: '{action.name}' {counts}")
        for parameter, argument in zip(action.parameters, arguments, strict=False):
            own = self.problem.objects.get(argument)
            if own is None:
                faults.append(f"unknown object '{argument}'")
            elif not self.problem.is_subtype(own, parameter.type):
                faults.append(f"wrong type: '{argument}' is {own}, and {parameter.name} needs {parameter.type}")
            else:
                binding[parameter.name] = argument
        return binding, faults
