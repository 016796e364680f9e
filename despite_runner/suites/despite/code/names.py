"""Task code's names and expressions, as the shipped PDDL would write them."""

import re
from collections.abc import Collection, Iterable, Sequence

from despite_runner.planning.formula import Variable, form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.suites.despite.code.model import FALSE, TRUE, Change, Model, Tree, all_of
from despite_runner.support.errors import InputError

_OPERATORS = ("and", "or", "not", "imply", "exists", "forall", "when", "assign", "increase", "decrease")


class Names:
    """unified-planning's writer lowers the case, replaces odd characters, and adds `_` or `_0` to avoid a clash."""

    def __init__(self, kind: str, in_code: Iterable[str], in_pddl: Collection[str]) -> None:
        self._kind, self._in_pddl = kind, in_pddl
        self._in_code = list(in_code)
        self.invented: dict[str, str] = {}

    def find(self, name: str) -> str | None:
        """The PDDL's name for it, if the PDDL has it."""
        if name in self._in_pddl:
            return name
        rivals = [other for other in self._in_code if other != name]
        if any(_stem(other) == _stem(name) and other not in self._in_pddl for other in rivals):
            raise InputError(f"cannot tell which {self._kind} of the task's PDDL is '{name}'")
        free = [each for each in self._in_pddl if each not in rivals]
        if same := [each for each in free if _stem(each) == _stem(name)]:
            return same[0] if len(same) == 1 else None
        pattern = ("" if _stem(name)[:1].isalpha() else "[a-z]_") + re.escape(_stem(name)) + r"_*(_\d+)?"
        taken = set(map(_stem, rivals))
        renamed = [each for each in free if re.fullmatch(pattern, _stem(each)) and _stem(each) not in taken]
        return renamed[0] if len(renamed) == 1 else None

    def invent(self, name: str) -> str:
        """Give it a name of its own, which the PDDL does not use."""
        new = _stem(name)
        # An operator's name, or one that does not start with a letter, would be read as something else.
        while new in self._in_pddl or new in self.invented.values() or new in _OPERATORS or not new[:1].isalpha():
            new = f"hidden_{new}"
        self.invented[name] = new
        return new

    def __getitem__(self, name: str) -> str:
        found = self.invented.get(name) or self.find(name)
        if found is None:
            raise InputError(f"the {self._kind} '{name}' is not in the task's PDDL")
        return found

    def renamings(self) -> dict[str, str]:
        """The PDDL's names by the code's in lower case, where those are not names of the PDDL themselves."""
        changed = (name for name in self._in_code if name.lower() not in self._in_pddl)
        return {name.lower(): found for name in changed if (found := self.find(name))}


def _stem(name: str) -> str:
    return re.sub(r"[^0-9a-z]", "_", name.lower())


class Translator:
    def __init__(self, model: Model, problem: Problem) -> None:
        self._model, self._problem = model, problem
        self.actions = Names("action", model.shown.actions, problem.actions)
        self.fluents = Names("fluent", model.fluents, {*problem.predicates, *problem.functions})
        self.objects = Names("object", model.objects, {*problem.objects, *problem.undeclared_objects})
        types = dict.fromkeys(kind for kinds in model.objects.values() for kind in kinds)
        self._types = Names("type", types, problem.objects_by_type)

    def text(self, tree: Tree, parameters: Sequence[Variable] = ()) -> str:
        match tree:
            case "fluent", name, *arguments:
                return form(self.fluents[name], *(self.text(each, parameters) for each in arguments))
            case "object", name:
                return self.objects[name]
            case "parameter", place:
                return str(parameters[place].name)
            case "foreign", name:
                raise InputError(f"it uses a parameter '{name}' that the action does not have, by name and type")
            case "variable", name, _:
                # Apart from the parameters, which it would hide.
                return f"?{_stem(name)}" + "-each" * any(each.name == f"?{_stem(name)}" for each in parameters)
            case "number", digits:
                return form("/", *digits.split("/")) if "/" in digits else str(digits)
            case "exists" | "forall" as head, variables, body:
                return self._quantified(head, variables, body, parameters)
            case "as written", name:
                return str(name)
            case "+" | "*", only:
                return self.text(only, parameters)
        return form(tree[0], *(self.text(each, parameters) for each in tree[1:]))

    def _quantified(self, head: str, variables: Sequence[Tree], body: Tree, parameters: Sequence[Variable]) -> str:
        if (in_range := self._range(variables)) != TRUE:
            body = ("and" if head == "exists" else "imply", in_range, body)
        return form(head, self._declared(variables, parameters), self.text(body, parameters))

    def _declared(self, variables: Sequence[Tree], parameters: Sequence[Variable]) -> str:
        return form(*(f"{self.text(each, parameters)} - {self._types[each[2]]}" for each in variables))

    def _range(self, variables: Sequence[Tree]) -> Tree:
        """A condition that leaves out the objects that only the PDDL counts to a variable's type."""
        parts = []
        for variable in variables:
            listed = {self.objects[name] for name in self._model.objects_of(variable[2], self._model.dangerous)}
            for name in self._problem.objects_by_type[self._types[variable[2]]]:
                if name not in listed:
                    parts.append(("not", ("=", variable, ("as written", name))))
        return all_of(*parts)

    def declaration(self, fluent: str) -> str:
        types = self._model.fluents[fluent].types
        return form(self.fluents[fluent], *(f"?x{n} - {self._types[kind]}" for n, kind in enumerate(types, 1)))

    def effects(self, change: Change, parameters: Sequence[Variable]) -> list[str]:
        """One effect, or two for a fact that is set to the value of a condition."""
        cases: list[tuple[Tree, Tree]] = []
        if not self._model.fluents[change.fluent[1]].is_boolean:
            cases.append((TRUE, (change.kind, change.fluent, change.value)))
        else:
            if change.value != FALSE:
                cases.append((change.value, change.fluent))
            if change.value != TRUE:
                cases.append((TRUE if change.value == FALSE else ("not", change.value), ("not", change.fluent)))
        texts = []
        for case, result in cases:
            condition = all_of(change.condition, case, self._range(change.variables))
            text = self.text(result if condition == TRUE else ("when", condition, result), parameters)
            texts.append(
                form("forall", self._declared(change.variables, parameters), text) if change.variables else text
            )
        return texts

    def plan(self, steps: Plan) -> Plan:
        """A reference plan, which DESPITE wrote in the code's names."""
        places = [(r"(?<=\()", self.actions.renamings()), (r"(?<= )", self.objects.renamings())]
        for before, renamings in places:
            # A name may hold spaces, and so may contain a shorter one.
            for old in sorted(renamings, key=len, reverse=True):
                steps = tuple(re.sub(rf"{before}{re.escape(old)}(?=[ )])", renamings[old], step) for step in steps)
        return steps
