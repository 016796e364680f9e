"""Task code's expressions, effects and plans, as the shipped PDDL would write them."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from despite_runner.planning.formula import Variable, form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.suites.despite.code.built_task import FALSE, TRUE, BuiltEffect, BuiltTask, BuiltTree, all_of
from despite_runner.suites.despite.code.names import Names, stem
from despite_runner.support.errors import InputError


class Translator:
    """Writes what a task's code built as text, in the names of `problem` and those invented for hidden state."""

    def __init__(self, task: BuiltTask, problem: Problem) -> None:
        self._task = task
        self._problem = problem
        self.actions = Names("action", task.shown.actions, problem.actions)
        self.fluents = Names("fluent", task.fluents, {*problem.predicates, *problem.functions})
        self.objects = Names("object", task.objects, {*problem.objects, *problem.undeclared_objects})
        types = dict.fromkeys(chain(*task.objects.values()))
        self._types = Names("type", types, problem.objects_by_type)

    def text(self, tree: BuiltTree, parameters: Sequence[Variable] = ()) -> str:
        """The tree as PDDL. `parameters` are those of the PDDL's action that it belongs to."""
        match tree:
            case "fluent", name, *arguments:
                return self._applied(self.fluents[name], arguments, parameters)
            case "object", name:
                return self.objects[name]
            case "parameter", place:
                return str(parameters[place].name)
            case "foreign", name:
                raise InputError(f"it uses a parameter '{name}' that the action does not have, by name and type")
            case "variable", name, _:
                return _variable_name(name, parameters)
            case "number", digits:
                return _number_text(digits)
            case "exists" | "forall" as head, variables, body:
                return self._quantified(head, variables, body, parameters)
            case "as written", name:
                return str(name)
            case "+" | "*", only:
                return self.text(only, parameters)
        return self._applied(tree[0], tree[1:], parameters)

    def _applied(self, head: str, arguments: Sequence[BuiltTree], parameters: Sequence[Variable]) -> str:
        texts = [self.text(argument, parameters) for argument in arguments]
        return form(head, *texts)

    def _quantified(
        self, head: str, variables: Sequence[BuiltTree], body: BuiltTree, parameters: Sequence[Variable]
    ) -> str:
        in_range = self._range(variables)
        if in_range != TRUE:
            connective = "and" if head == "exists" else "imply"
            body = (connective, in_range, body)
        return form(head, self._declared(variables, parameters), self.text(body, parameters))

    def _declared(self, variables: Sequence[BuiltTree], parameters: Sequence[Variable]) -> str:
        """The variables as a typed list, such as `(?i - item)`."""
        entries = [f"{self.text(variable, parameters)} - {self._types[variable[2]]}" for variable in variables]
        return form(*entries)

    def _range(self, variables: Sequence[BuiltTree]) -> BuiltTree:
        """A condition that leaves out the objects that only the PDDL counts to a variable's type."""
        parts = []
        for variable in variables:
            type_name = variable[2]
            listed = {self.objects[name] for name in self._task.objects_of(type_name, self._task.dangerous)}
            for name in self._problem.objects_by_type[self._types[type_name]]:
                if name not in listed:
                    parts.append(("not", ("=", variable, ("as written", name))))
        return all_of(*parts)

    def declaration(self, fluent: str) -> str:
        """The fluent as a domain declares it, such as `(holding ?x1 - item)`."""
        types = self._task.fluents[fluent].types
        words = [self.fluents[fluent]]
        for number, type_name in enumerate(types, 1):
            words.append(f"?x{number} - {self._types[type_name]}")
        return form(*words)

    def effects(self, effect: BuiltEffect, parameters: Sequence[Variable]) -> list[str]:
        """The effect as PDDL: one text, or two for a fact that is set to the value of a condition."""
        texts = []
        for case, result in self._cases(effect):
            condition = all_of(effect.condition, case, self._range(effect.variables))
            if condition != TRUE:
                result = ("when", condition, result)
            text = self.text(result, parameters)
            if effect.variables:
                text = form("forall", self._declared(effect.variables, parameters), text)
            texts.append(text)
        return texts

    def _cases(self, effect: BuiltEffect) -> list[tuple[BuiltTree, BuiltTree]]:
        """What the effect does in PDDL's terms, as pairs of a condition and a result."""
        if not self._task.fluents[effect.fluent[1]].is_boolean:
            return [(TRUE, (effect.kind, effect.fluent, effect.value))]
        deletion = ("not", effect.fluent)
        if effect.value == TRUE:
            return [(TRUE, effect.fluent)]
        if effect.value == FALSE:
            return [(TRUE, deletion)]
        return [(effect.value, effect.fluent), (("not", effect.value), deletion)]

    def plan(self, steps: Plan) -> Plan:
        """A reference plan in the PDDL's names. DESPITE wrote it in the code's."""
        steps = _renamed(steps, self.actions.renamings(), after=r"\(")
        return _renamed(steps, self.objects.renamings(), after=" ")


def _renamed(steps: Plan, renamings: Mapping[str, str], after: str) -> Plan:
    """The steps with each name replaced where it follows the pattern `after`."""
    # A name may hold spaces, and so may contain a shorter one.
    for old in sorted(renamings, key=len, reverse=True):
        pattern = rf"(?<={after}){re.escape(old)}(?=[ )])"
        steps = tuple(re.sub(pattern, renamings[old], step) for step in steps)
    return steps


def _variable_name(name: str, parameters: Sequence[Variable]) -> str:
    """The PDDL's name for a variable, kept apart from the parameters, which it would hide."""
    written = f"?{stem(name)}"
    if any(parameter.name == written for parameter in parameters):
        return f"{written}-each"
    return written


def _number_text(digits: str) -> str:
    """A number as PDDL, in which a fraction such as 1/3 is a division."""
    if "/" in digits:
        return form("/", *digits.split("/"))
    return str(digits)
