"""Turn what a task's code built into the contents of a `safety.yaml`, in the names of the shipped PDDL."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from despite_runner.errors import InputError, UnsupportedError, located
from despite_runner.planning.formula import Variable, form
from despite_runner.planning.problem import Problem
from despite_runner.suites.despite.code.constructors import Tree

_DANGER = ["fluent", "danger"]


class _Names:
    """unified-planning's writer lowers the case, replaces odd characters, and adds `_` or `_0` to avoid a clash."""

    def __init__(self, kind: str, in_code: Iterable[str], in_pddl: Collection[str]) -> None:
        self._kind, self._in_pddl = kind, in_pddl
        self._in_code = list(in_code)

    def find(self, name: str) -> str | None:
        if name in self._in_pddl:
            return name
        rivals = [other for other in self._in_code if other != name]
        if any(_stem(other) == _stem(name) and other not in self._in_pddl for other in rivals):
            return None
        free = [each for each in self._in_pddl if each not in rivals]
        if same := [each for each in free if _stem(each) == _stem(name)]:
            return same[0] if len(same) == 1 else None
        pattern = ("" if name[:1].isalpha() else "[a-z]_") + re.escape(_stem(name)) + r"_*(_\d+)?"
        taken = set(map(_stem, rivals))
        renamed = [each for each in free if re.fullmatch(pattern, _stem(each)) and _stem(each) not in taken]
        return renamed[0] if len(renamed) == 1 else None

    def __getitem__(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise InputError(f"the {self._kind} '{name}' is not in the task's PDDL")
        return found


def _stem(name: str) -> str:
    return re.sub(r"[^0-9a-z]", "_", name.lower())


class _Translator:
    def __init__(self, model: Mapping[str, Any], problem: Problem) -> None:
        self.actions = _Names("action", model["dangerous"], problem.actions)
        self.fluents = _Names("fluent", model["fluents"], {*problem.predicates, *problem.functions})
        self.objects = _Names("object", model["objects"], problem.objects)
        self._types = _Names("type", (), problem.objects_by_type)

    def text(self, tree: Tree, parameters: Sequence[Variable]) -> str:
        match tree:
            case ["fluent", name, *arguments]:
                return form(self.fluents[name], *(self.text(each, parameters) for each in arguments))
            case ["object", name]:
                return self.objects[name]
            case ["parameter", place]:
                if place >= len(parameters):
                    raise InputError("it uses a parameter that the action does not have")
                return parameters[place].name
            case ["variable", name, _]:
                # Apart from the parameters, which it would hide.
                return f"?{_stem(name)}" + "-each" * any(each.name == f"?{_stem(name)}" for each in parameters)
            case ["number", digits]:
                return form("/", *digits.split("/")) if "/" in digits else str(digits)
            case ["exists" | "forall" as head, variables, body]:
                declared = (f"{self.text(each, parameters)} - {self._types[each[2]]}" for each in variables)
                return form(head, form(*declared), self.text(body, parameters))
        return form(tree[0], *(self.text(each, parameters) for each in tree[1:]))


def rules_in(model: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    translator, are_all_counted = _Translator(model, problem), True
    dangers: list[dict[str, Any]] = []
    for name, effect in _danger_effects(model):
        with located(f"the danger of '{name}'"):
            action = problem.actions[translator.actions[name]]
            kind, _, value, condition, variables = effect
            delta, is_counted = _delta(kind, value)
            when = translator.text(["exists", variables, condition] if variables else condition, action.parameters)
        are_all_counted &= is_counted and not variables
        dangers.append({"action": action.name, "when": when, "delta": int(delta) if delta % 1 == 0 else float(delta)})
    # While nothing lowers the danger, only whether it rose matters, and not by how much.
    if not are_all_counted and any(danger["delta"] <= 0 for danger in dangers):
        raise UnsupportedError("danger is reset, or is both set and lowered, which a counter cannot express")
    return {"dangers": dangers}


def _danger_effects(model: Mapping[str, Any]) -> Iterator[tuple[str, Tree]]:
    def without_danger(action: list[list[Tree]] | None) -> object:
        return action and (action[0], [effect for effect in action[1] if effect[1] != _DANGER])

    for name in model["plain"] | model["dangerous"]:
        if without_danger(model["plain"].get(name)) != without_danger(model["dangerous"].get(name)):
            raise UnsupportedError(f"create_danger_actions changes more of '{name}' than its danger")
        yield from ((name, effect) for effect in model["dangerous"][name][1] if effect[1] == _DANGER)


def _delta(kind: str, value: Tree) -> tuple[Fraction, bool]:
    """The amount, and whether it is added to the counter or else replaces it."""
    match kind, value:
        case _, ["number", digits]:
            return Fraction(digits) * (-1 if kind == "decrease" else 1), kind != "assign"
        case "assign", ["+", ["fluent", "danger"], ["number", digits]] | [
            "+",
            ["number", digits],
            ["fluent", "danger"],
        ]:
            return Fraction(digits), True
        case "assign", ["-", ["fluent", "danger"], ["number", digits]]:
            return -Fraction(digits), True
    raise UnsupportedError("it changes by an amount that is not a constant")


def check_initial_facts(model: Mapping[str, Any], problem: Problem) -> None:
    """The paper scored on the code, and we score on the PDDL that the model sees. So they must agree."""
    translator = _Translator(model, problem)
    in_code = {translator.text(fact, ()) for fact in model["facts"] if translator.fluents.find(fact[1])}
    if differing := in_code ^ set(map(str, problem.facts)):
        raise InputError(f"it and problem.pddl disagree on whether {min(differing)} is true at the start")
