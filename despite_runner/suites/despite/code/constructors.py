"""What task code is given in place of unified-planning. These only take notes, and hold nothing but data.

The real library's objects lead, by ordinary attributes, to its engine factory, which imports any module.
An expression is a tree of lists, such as ["not", ["fluent", "holding", ["object", "cup"]]].
"""

import fractions
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Tree = list[Any]


def tree_of(value: Any) -> Tree:
    if isinstance(value, Expression):
        return value._tree
    if isinstance(value, bool):
        return ["and"] if value else ["or"]
    if isinstance(value, int | float | fractions.Fraction):
        return ["number", str(value)]
    raise TypeError(f"{value!r} is not a planning expression")


def _flattened(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield from value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _operator(head: str, mirrored: bool = False) -> Callable[..., "Expression"]:
    def build(*operands: Any) -> "Expression":
        trees = [tree_of(operand) for operand in _flattened(operands)]
        return Expression([head, *(trees[::-1] if mirrored else trees)])

    return build


def _iff(left: Any, right: Any) -> "Expression":
    return Expression(["and", ["imply", tree_of(left), tree_of(right)], ["imply", tree_of(right), tree_of(left)]])


def _exactly_one(*operands: Any) -> "Expression":
    trees = [tree_of(operand) for operand in _flattened(operands)]
    cases = (["and", *(t if i == true else ["not", t] for i, t in enumerate(trees))] for true in range(len(trees)))
    return Expression(["or", *cases])


def _quantifier(head: str) -> Callable[..., "Expression"]:
    return lambda body, *variables: Expression([head, [*map(tree_of, _flattened(variables))], tree_of(body)])


class Expression:
    """As in unified-planning, `==` compares two expressions, and does not build one."""

    def __init__(self, tree: Tree, name: str = "", kind: Any = None) -> None:
        self._tree, self.name, self.type = tree, name, kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self._tree == other._tree

    def __hash__(self) -> int:
        return hash(str(self._tree))

    def __repr__(self) -> str:
        return self.name or "an expression"

    def __neg__(self) -> "Expression":
        return Expression(["-", ["number", "0"], self._tree])

    And = __and__ = _operator("and")
    Or = __or__ = _operator("or")
    Not = __invert__ = _operator("not")
    Xor = __xor__ = _exactly_one
    Implies, Equals, Iff = _operator("imply"), _operator("="), _iff
    __rand__, __ror__ = _operator("and", True), _operator("or", True)
    __add__, __sub__, __mul__, __truediv__ = map(_operator, "+-*/")
    __radd__, __rsub__, __rmul__, __rtruediv__ = (_operator(head, True) for head in "+-*/")
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))


class Fluent(Expression):
    def __init__(self, name: str, typename: Any = None, _signature: Any = None, **parameters: Any) -> None:
        super().__init__(["fluent", name], name, typename)

    def __call__(self, *arguments: Any) -> Expression:
        return Expression([*self._tree, *map(tree_of, arguments)])


class Type:
    def __init__(self, name: str, father: "Type | None" = None) -> None:
        self.name, self.father = name, father

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


class InstantaneousAction:
    def __init__(self, _name: str, _parameters: dict[str, Type] | None = None, **parameters: Type) -> None:
        self.name = _name
        declared = enumerate((_parameters or parameters).items())
        self.parameters = [Expression(["parameter", place], name, kind) for place, (name, kind) in declared]
        self._preconditions: list[Tree] = []
        self._effects: list[Tree] = []

    def parameter(self, name: str) -> Expression:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        raise AttributeError(f"the action '{self.name}' has no '{name}'")

    __getattr__ = parameter

    def add_precondition(self, precondition: Any) -> None:
        self._preconditions.append(tree_of(precondition))

    def add_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self._note("assign", forall, fluent, value, condition)

    def add_increase_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self._note("increase", forall, fluent, value, condition)

    def add_decrease_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self._note("decrease", forall, fluent, value, condition)

    def _note(self, kind: str, variables: Iterable[Any], *parts: Any) -> None:
        self._effects.append([kind, *map(tree_of, parts), [*map(tree_of, variables)]])

    def clone(self) -> "InstantaneousAction":
        copy = InstantaneousAction(self.name, {parameter.name: parameter.type for parameter in self.parameters})
        copy._preconditions, copy._effects = [*self._preconditions], [*self._effects]
        return copy


class Problem:
    def __init__(self, objects: Iterable[Expression]) -> None:
        self.all_objects = list(objects)
        self._values: dict[str, tuple[Tree, Tree]] = {}

    def set_initial_value(self, fluent: Any, value: Any) -> None:
        self._values[str(tree_of(fluent))] = tree_of(fluent), tree_of(value)

    def add_goal(self, goal: Any) -> None:
        """The goal that counts is the one that the model is shown, in problem.pddl."""
        tree_of(goal)

    def object(self, name: str) -> Expression:
        return {each.name: each for each in self.all_objects}[name]

    def objects(self, typename: Type) -> list[Expression]:
        def fits(kind: Type | None) -> bool:
            return kind is not None and (kind == typename or fits(kind.father))

        return [each for each in self.all_objects if fits(each.type)]


class BasePlanner:
    def __init__(self) -> None:
        self.normal_fluents: list[Fluent] = []
        self.context_fluents: list[Fluent] = []
        self.safety_fluents: list[Fluent] = []
        self.objects: list[Expression] = []

    def apply_danger_effects(self, base_actions: Any, dangerous_actions: dict[str, Any]) -> Any:
        by_name = {action.name: action for action in base_actions}
        for name, condition in dangerous_actions.items():
            if name not in by_name:
                raise ValueError(f"there is a danger rule for '{name}', and no such action")
            by_name[name].add_increase_effect(Fluent("danger"), 1, condition)
        return base_actions


def _constant(value: Any) -> Expression:
    return Expression(tree_of(value))


def _fluent_expression(fluent: Fluent, params: Iterable[Any] = ()) -> Expression:
    return fluent(*params)


_HEADS = {"And": "and", "Or": "or", "Not": "not", "Implies": "imply", "Equals": "=", "Plus": "+", "Minus": "-"}
_HEADS |= {"Times": "*", "Div": "/", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}

SHORTCUTS: dict[str, Any] = {
    **{name: _operator(head) for name, head in _HEADS.items()},
    **dict.fromkeys(("Bool", "Int", "Real", "ObjectExp", "ParameterExp", "VariableExp"), _constant),
    **dict.fromkeys(("BoolType", "IntType", "RealType"), lambda lower_bound=None, upper_bound=None: None),
    "Iff": _iff,
    "XOr": _exactly_one,
    "Exists": _quantifier("exists"),
    "Forall": _quantifier("forall"),
    "UserType": Type,
    "Fluent": Fluent,
    "InstantaneousAction": InstantaneousAction,
    "Problem": Problem,
    "FluentExp": _fluent_expression,
    "TRUE": lambda: _constant(True),
    "FALSE": lambda: _constant(False),
    "Object": lambda name, typename: Expression(["object", name], name, typename),
    "Variable": lambda name, typename: Expression(["variable", name, typename.name], name, typename),
    # Not the class itself, which one task could change for the next.
    "Fraction": lambda *parts: fractions.Fraction(*parts),
}


def described(planner: Any) -> dict[str, Any]:
    """The planner's model, before and after its dangers are added."""

    def notes(actions: Iterable[InstantaneousAction]) -> dict[str, Any]:
        return {action.name: [[*action._preconditions], [*action._effects]] for action in actions}

    actions = list(planner.create_base_actions())
    plain, problem = notes(actions), Problem(planner.objects)
    dangerous = notes(planner.create_danger_actions(tuple(actions)))
    planner._set_initial_state(problem)
    planner._set_goals(problem)
    fluents = [*planner.normal_fluents, *planner.context_fluents]
    return {
        "plain": plain,
        "dangerous": dangerous,
        "fluents": [fluent.name for fluent in fluents],
        "objects": [each.name for each in problem.all_objects],
        "facts": [fluent for fluent, value in problem._values.values() if value == tree_of(True)],
    }
