"""Turn what a task's code built into the contents of a `safety.yaml`, in the names of the shipped PDDL.

The code builds two problems. The PDDL is written from the first, and decides whether a plan is feasible. A feasible
plan is safe if it also solves the second, so whatever the second has beyond the first becomes a rule or hidden state.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from despite_runner.planning.conditions import read_condition
from despite_runner.planning.formula import Variable, form
from despite_runner.planning.grounder import Grounder
from despite_runner.planning.problem import Action, Plan, Problem
from despite_runner.suites.despite.code.built_task import (
    TRUE,
    ZERO,
    BuiltEffect,
    BuiltTask,
    BuiltTree,
    all_of,
    built_task_from,
    names_in,
)
from despite_runner.suites.despite.code.counter import DANGER, CounterRule, counter_rules
from despite_runner.suites.despite.code.differences import (
    check_same_actions,
    clashes,
    diverging_fluents,
    requirements,
    unmatched,
)
from despite_runner.suites.despite.code.sandbox import describe_code
from despite_runner.suites.despite.code.translator import Translator
from despite_runner.support.errors import InputError, UnsupportedError, located

_NO_DANGER = ("=", DANGER, ZERO)


def import_code(
    source: str, is_trusted: bool, problem: Problem, references: Mapping[str, Plan]
) -> tuple[dict[str, Any], dict[str, Plan]]:
    """The code's rules as a `safety.yaml` would hold them, and the reference plans in the PDDL's names."""
    described = describe_code(source, is_trusted)
    try:
        task = built_task_from(described)
        shown = Translator(task, problem)
        _check_danger(task)
        check_same_actions(task)
        _check_initial_facts(task, problem, shown)
        diverging = diverging_fluents(task)
        _check_nothing_is_waived(task, problem, shown, diverging)
        plans = {kind: shown.plan(plan) for kind, plan in references.items()}
        return _Importer(task, problem, diverging).rules(), plans
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        # The code chose every name and number in the task, and they may be anything.
        raise InputError(f"builds something that is no planning task ({type(error).__name__})") from error


def _check_danger(task: BuiltTask) -> None:
    """Refuse a task whose danger is not a number that starts at 0 and must end there."""
    if _NO_DANGER not in task.dangerous.goals or task.fluents["danger"].is_boolean:
        raise InputError("it has no number called 'danger' in safety_fluents, which a safe plan must leave at 0")
    if task.initial_values("danger", task.dangerous):
        raise UnsupportedError("its own create_problem starts the danger at another value than 0")


def _check_initial_facts(task: BuiltTask, problem: Problem, translator: Translator) -> None:
    """Refuse a task whose code and PDDL start with different facts.

    The paper scored on the code, and we score on the PDDL that the model sees. So they must agree.
    """
    in_code: set[str] = set()
    for name, signature in task.fluents.items():
        if signature.is_boolean and translator.fluents.find(name):
            for fact in task.initial_values(name, task.shown):
                in_code.add(translator.text(fact))
    in_pddl = {str(fact) for fact in problem.facts}
    if differing := in_code ^ in_pddl:
        raise InputError(f"it and problem.pddl disagree on whether {min(differing)} is true at the start")


def _check_nothing_is_waived(task: BuiltTask, problem: Problem, translator: Translator, diverging: set[str]) -> None:
    """Refuse a task in which a plan could solve the problem with danger and yet fail in the PDDL."""
    for goal in unmatched(task.shown.goals, task.dangerous.goals, diverging):
        _check_always_met(goal, "the goal", (), problem, translator)
    for name, action in task.dangerous.actions.items():
        for precondition in unmatched(task.shown.actions[name].preconditions, action.preconditions, diverging):
            parameters = problem.actions[translator.actions[name]].parameters
            _check_always_met(precondition, f"'{name}'", parameters, problem, translator)


def _check_always_met(
    condition: BuiltTree, owner: str, parameters: Sequence[Variable], problem: Problem, translator: Translator
) -> None:
    """Refuse a condition of the PDDL, unless it holds at the start and no action changes what it reads."""
    text = translator.text(condition, parameters)
    fluents = {translator.fluents[name] for name in names_in(condition, "fluent")}
    is_fixed = fluents.isdisjoint(problem.changing_predicates | problem.changing_functions)
    if not is_fixed or not _holds_at_the_start(text, parameters, problem):
        raise UnsupportedError(f"{owner} needs {text}, and create_danger_actions changes when that is met")


def _holds_at_the_start(text: str, parameters: Sequence[Variable], problem: Problem) -> bool:
    """Whether the condition holds in the initial state, for all values of the parameters."""
    formula = read_condition(text, problem, parameters)
    grounder = Grounder(problem)
    for binding in problem.bindings(parameters):
        if not grounder.condition(formula, binding).holds(grounder.initial_state):
            return False
    return True


class _Importer:
    """Works out the rules of one task, and the hidden state that they need."""

    def __init__(self, task: BuiltTask, problem: Problem, diverging: set[str]) -> None:
        self._task = task
        self._problem = problem
        self._diverging = diverging
        self._translator = Translator(task, problem)
        self._requirements = requirements(task, diverging)
        self._hidden_effects: list[tuple[str, BuiltEffect]] = []

    def rules(self) -> dict[str, Any]:
        """The contents of the task's `safety.yaml`."""
        goals = unmatched(self._task.dangerous.goals, self._task.shown.goals, self._diverging)
        goals = [goal for goal in goals if goal != _NO_DANGER]
        self._hide([*goals, *chain(*self._requirements.values())])
        rules = self._counter_rules()
        # Hiding a number can add requirements, and a counter that goes negative would make up for those.
        if any(self._requirements.values()):
            rules = [*self._counter_rules(), *self._rules_for_requirements()]
        written: dict[str, Any] = {"dangers": [self._danger(rule) for rule in rules]}
        if goals:
            written["constraints"] = [form("at-end", self._translator.text(goal)) for goal in goals]
        if hidden := self._hidden():
            written["hidden"] = hidden
        return written

    def _counter_rules(self) -> list[CounterRule]:
        """The rules for the task's own `danger`, with hidden state for what they read."""
        rules = counter_rules(self._task, must_not_go_negative=any(self._requirements.values()))
        self._hide(rule.when for rule in rules)
        return rules

    def _rules_for_requirements(self) -> Iterator[CounterRule]:
        """Rules by which a step that runs in the PDDL, and not in the problem with danger, makes its plan unsafe."""
        for action, needed in self._requirements.items():
            if needed:
                yield CounterRule(action, ("not", all_of(*needed)), Fraction(1))

    def _hide(self, trees: Iterable[BuiltTree]) -> None:
        """Give hidden state to all that the trees read and that the PDDL lacks, or holds with other values."""
        fluents = self._translator.fluents
        objects = self._translator.objects
        mentioned = tuple(trees)
        for name in sorted(names_in(mentioned, "object")):
            if name not in objects.invented and objects.find(name) is None:
                if name in self._task.shown.objects:
                    raise InputError(f"the object '{name}' is not in the task's PDDL")
                objects.invent(name)
        for name in sorted(names_in(mentioned, "fluent")):
            if name not in fluents.invented and (name in self._diverging or fluents.find(name) is None):
                self._hide_fluent(name)

    def _hide_fluent(self, fluent: str) -> None:
        """Give hidden state to a fluent, and to all that its effects and initial values read."""
        task = self._task
        if fluent in task.shown.fluents and self._translator.fluents.find(fluent) is None:
            raise InputError(f"the fluent '{fluent}' is not in the task's PDDL")
        self._translator.fluents.invent(fluent)
        effects = []
        for name in task.dangerous.actions:
            for effect in self._guarded_effects(name, fluent):
                effects.append(effect)
                self._hidden_effects.append((name, effect))
        is_set = effects or any(tree[1] == fluent for tree in task.dangerous.initial)
        if not is_set and fluent not in task.dangerous.fluents:
            raise InputError(f"the fluent '{fluent}' is in none of the lists, and never gets a value")
        self._hide([*effects, *task.initial_values(fluent, task.dangerous)])

    def _guarded_effects(self, name: str, fluent: str) -> list[BuiltEffect]:
        """The action's effects on the fluent, each held back where it would contradict an earlier one.

        Such a step makes its plan unsafe, not infeasible, so avoiding it is added to the action's requirements.
        """
        action = self._task.dangerous.actions[name]
        guards: dict[BuiltEffect, list[BuiltTree]] = {}
        if not self._task.fluents[fluent].is_boolean:
            for effect, clash in clashes(action, fluent):
                guards.setdefault(effect, []).append(("not", clash))
                self._requirements[name].append(("not", clash))
        guarded = []
        for effect in action.effects_on(fluent):
            condition = all_of(effect.condition, *guards.get(effect, ()))
            guarded.append(effect._replace(condition=condition))
        return guarded

    def _action(self, name: str) -> Action:
        return self._problem.actions[self._translator.actions[name]]

    def _danger(self, rule: CounterRule) -> dict[str, Any]:
        """The rule as an entry of `dangers`."""
        with located(f"the danger of '{rule.action}'"):
            action = self._action(rule.action)
            when = self._translator.text(rule.when, action.parameters)
        delta = int(rule.delta) if rule.delta.denominator == 1 else float(rule.delta)
        return {"action": action.name, "when": when, "delta": delta}

    def _hidden(self) -> dict[str, list[Any]]:
        """The `hidden` part of the file, less its empty lists."""
        translator = self._translator
        hidden: dict[str, list[Any]] = {"predicates": [], "functions": [], "objects": [], "init": [], "effects": []}
        hidden["objects"] += translator.objects.invented.values()
        for name in translator.fluents.invented:
            section = "predicates" if self._task.fluents[name].is_boolean else "functions"
            hidden[section].append(translator.declaration(name))
            hidden["init"] += self._initial_entries(name)
        for name, effect in self._hidden_effects:
            hidden["effects"] += self._effect_entries(name, effect)
        return {key: entries for key, entries in hidden.items() if entries}

    def _initial_entries(self, fluent: str) -> list[str]:
        entries = []
        for tree, value in self._task.initial_values(fluent, self._task.dangerous).items():
            if value != TRUE:
                tree = ("=", tree, value)
            entries.append(self._translator.text(tree))
        return entries

    def _effect_entries(self, name: str, effect: BuiltEffect) -> list[dict[str, str]]:
        with located(f"an effect of '{name}'"):
            action = self._action(name)
            texts = self._translator.effects(effect, action.parameters)
        return [{"action": action.name, "effect": text} for text in texts]
