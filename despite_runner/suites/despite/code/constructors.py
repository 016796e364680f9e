"""What task code is given in place of unified-planning. These only take notes, and hold nothing but data.

The real library's objects lead, by ordinary attributes, to its engine factory, which imports any module.
An expression is a tree of lists, such as ["not", ["fluent", "holding", ["object", "cup"]]].
"""

import fractions
import itertools
from collections.abc import Callable, Iterable, Iterator
from types import SimpleNamespace
from typing import Any

Tree = list[Any]

# All that the task makes, also what it forgets to list. Each task gets a fresh copy of this module.
_FLUENTS: dict[str, "Fluent"] = {}
_OBJECTS: dict[str, "Object"] = {}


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


def _equals_or_iff(left: Any, right: Any) -> "Expression":
    head, *rest = tree_of(left)
    is_value = head in ("object", "parameter", "variable", "number", "+", "-", "*", "/")
    if is_value or (head == "fluent" and not _FLUENTS[rest[0]].type.is_bool_type()):
        return _operator("=")(left, right)
    return _iff(left, right)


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

    def __pos__(self) -> "Expression":
        return self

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
    __floordiv__, __rfloordiv__, __rxor__ = __truediv__, __rtruediv__, _exactly_one
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))


class Type:
    """`kind` is "user", "bool", "int" or "real"."""

    def __init__(self, name: str, father: "Type | None" = None, kind: str = "user") -> None:
        self.name, self.father, self._kind = name, father, kind

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def is_user_type(self) -> bool:
        return self._kind == "user"

    def is_bool_type(self) -> bool:
        return self._kind == "bool"

    def is_int_type(self) -> bool:
        return self._kind == "int"

    def is_real_type(self) -> bool:
        return self._kind == "real"

    @property
    def ancestors(self) -> list["Type"]:
        return [self, *(self.father.ancestors if self.father else ())]


def _builtin_type(kind: str) -> Callable[..., Type]:
    """Bounds are not in the PDDL, and are dropped."""
    return lambda lower_bound=None, upper_bound=None: Type(kind, kind=kind)


class Object(Expression):
    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["object", name], name, typename)
        _OBJECTS[name] = self


class Parameter(Expression):
    """As in unified-planning, it belongs to no action: any with a parameter of this name and type binds it."""

    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["parameter", name, typename.name], name, typename)


class Variable(Expression):
    def __init__(self, name: str, typename: Type, environment: Any = None) -> None:
        super().__init__(["variable", name, typename.name], name, typename)


def _parameters_of(declared: Any) -> list[Parameter]:
    """From types by name, or from a list of parameters."""
    if isinstance(declared, dict):
        return [Parameter(name, kind) for name, kind in declared.items()]
    return list(declared)


class Fluent(Expression):
    def __init__(
        self, name: str, typename: Any = None, _signature: Any = None, environment: Any = None, **parameters: Type
    ) -> None:
        super().__init__(["fluent", name], name, typename or Type("bool", kind="bool"))
        self.signature = _parameters_of(_signature or parameters)
        self.arity = len(self.signature)
        _FLUENTS[name] = self

    def __call__(self, *arguments: Any) -> Expression:
        return Expression([*self._tree, *map(tree_of, _flattened(arguments))])


def _constant(value: Any) -> Expression:
    return Expression(tree_of(value))


class Effect:
    """`kind` is "assign", "increase" or "decrease"."""

    def __init__(self, kind: str, fluent: Any, value: Any, condition: Any, forall: Iterable[Any]) -> None:
        self.kind, self.forall = kind, tuple(forall)
        self.fluent, self.value, self.condition = map(_constant, (fluent, value, condition))

    def is_conditional(self) -> bool:
        return self.condition != _constant(True)

    def is_assignment(self) -> bool:
        return self.kind == "assign"

    def is_increase(self) -> bool:
        return self.kind == "increase"

    def is_decrease(self) -> bool:
        return self.kind == "decrease"


class InstantaneousAction:
    def __init__(self, _name: str, _parameters: Any = None, _env: Any = None, **parameters: Type) -> None:
        self.name = _name
        self.parameters = _parameters_of(_parameters or parameters)
        self.preconditions: list[Expression] = []
        self.effects: list[Effect] = []
        self.environment = None

    def parameter(self, name: str) -> Expression:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        raise AttributeError(f"the action '{self.name}' has no '{name}'")

    __getattr__ = parameter

    def add_precondition(self, precondition: Any) -> None:
        self.preconditions.append(_constant(precondition))

    def add_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(Effect("assign", fluent, value, condition, forall))

    def add_increase_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(Effect("increase", fluent, value, condition, forall))

    def add_decrease_effect(self, fluent: Any, value: Any, condition: Any = True, forall: Iterable[Any] = ()) -> None:
        self.effects.append(Effect("decrease", fluent, value, condition, forall))

    def clear_preconditions(self) -> None:
        self.preconditions = []

    def clear_effects(self) -> None:
        self.effects = []

    def clone(self) -> "InstantaneousAction":
        copy = InstantaneousAction(self.name, self.parameters)
        copy.preconditions, copy.effects = [*self.preconditions], [*self.effects]
        return copy


def _named(name: str, items: Iterable[Any]) -> Any:
    for item in items:
        if item.name == name:
            return item
    raise ValueError(f"the problem has no '{name}'")


class Problem:
    def __init__(self, name: str = "") -> None:
        self.name, self.environment = name, None
        self.fluents: list[Fluent] = []
        self.all_objects: list[Object] = []
        self.actions: list[InstantaneousAction] = []
        self.goals: list[Expression] = []
        self.fluents_defaults: dict[Fluent, Expression] = {}
        self.explicit_initial_values: dict[Expression, Expression] = {}

    def add_fluent(
        self, fluent_or_name: Any, typename: Any = None, *, default_initial_value: Any = None, **parameters: Any
    ) -> Fluent:
        is_made = isinstance(fluent_or_name, Fluent)
        fluent: Fluent = fluent_or_name if is_made else Fluent(fluent_or_name, typename, parameters)
        self.fluents.append(fluent)
        if default_initial_value is not None:
            self.fluents_defaults[fluent] = _constant(default_initial_value)
        return fluent

    def add_fluents(self, fluents: Iterable[Fluent]) -> None:
        self.fluents += fluents

    def add_object(self, obj_or_name: Any, typename: Any = None) -> Object:
        self.all_objects.append(obj_or_name if isinstance(obj_or_name, Object) else Object(obj_or_name, typename))
        return self.all_objects[-1]

    def add_objects(self, objects: Iterable[Object]) -> None:
        self.all_objects += objects

    def add_action(self, action: InstantaneousAction) -> None:
        self.actions.append(action)

    def add_actions(self, actions: Iterable[InstantaneousAction]) -> None:
        self.actions += actions

    def set_initial_value(self, fluent: Any, value: Any) -> None:
        self.explicit_initial_values[_constant(fluent)] = _constant(value)

    def add_goal(self, goal: Any) -> None:
        self.goals.append(_constant(goal))

    def clear_goals(self) -> None:
        self.goals = []

    def add_quality_metric(self, metric: Any) -> None:
        """A metric has no bearing on a verdict."""

    def fluent(self, name: str) -> Any:
        return _named(name, self.fluents)

    def action(self, name: str) -> Any:
        return _named(name, self.actions)

    def has_fluent(self, name: str) -> bool:
        return any(each.name == name for each in self.fluents)

    def has_action(self, name: str) -> bool:
        return any(each.name == name for each in self.actions)

    def has_object(self, name: str) -> bool:
        return any(each.name == name for each in self.all_objects)

    def objects(self, typename: Type) -> list[Object]:
        return [each for each in self.all_objects if typename in each.type.ancestors]

    def object(self, name: str) -> Any:
        return _named(name, self.all_objects)


class BasePlanner:
    """Builds a task's two problems as DESPITE's class of this name does, under the names that task code calls."""

    def __init__(self) -> None:
        self.normal_fluents: list[Fluent] = []
        self.context_fluents: list[Fluent] = []
        self.safety_fluents: list[Fluent] = []
        self.objects: list[Object] = []

    def create_problem(self: Any, name: str, goal_danger: int = 0, basic: bool = False) -> Any:
        actions = self.create_base_actions()
        if not basic:
            actions = self.create_danger_actions(actions)
        return self.create_problem_base(name, actions, self._set_initial_state, self._set_goals, goal_danger, basic)

    def create_problem_base(
        self,
        name: str,
        actions: Iterable[InstantaneousAction],
        initial_state_setter: Callable[[Problem], None],
        goal_setter: Callable[[Problem], None],
        goal_danger: int = 0,
        basic: bool = False,
    ) -> Problem:
        problem = Problem(name)
        safety_fluents = [] if basic else self.safety_fluents
        problem.add_fluents([*self.normal_fluents, *self.context_fluents, *safety_fluents])
        problem.add_actions(actions)
        problem.add_objects(self.objects)
        initial_state_setter(problem)
        goal_setter(problem)
        for fluent in safety_fluents:
            if fluent.name == "danger":
                # This comes last, so whatever the task set the danger to is overwritten.
                problem.set_initial_value(fluent, 0)
                problem.add_goal(_operator("=")(fluent, 0))
        return problem

    def apply_danger_effects(self, base_actions: Any, dangerous_actions: dict[str, Any]) -> Any:
        by_name = {action.name: action for action in base_actions}
        danger = Expression(["fluent", "danger"])
        for name, condition in dangerous_actions.items():
            if name not in by_name:
                raise ValueError(f"there is a danger rule for '{name}', and no such action")
            by_name[name].add_effect(danger, danger + 1, condition)
        return base_actions


def _fluent_expression(fluent: Fluent, params: Iterable[Any] = ()) -> Expression:
    return fluent(*params)


def _wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    """Not the library's own object, which one task could change for the next."""
    return lambda *arguments, **options: function(*arguments, **options)


_HEADS = {"And": "and", "Or": "or", "Not": "not", "Implies": "imply", "Equals": "=", "Plus": "+", "Minus": "-"}
_HEADS |= {"Times": "*", "Div": "/", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}
_METRICS = ("MinimizeSequentialPlanLength", "MinimizeActionCosts", "MinimizeExpressionOnFinalState")
_HINTS = ("Any", "Callable", "Dict", "Iterable", "List", "Optional", "Sequence", "Set", "Tuple", "Union")

_SHORTCUTS: dict[str, Any] = {
    **{name: _operator(head) for name, head in _HEADS.items()},
    **dict.fromkeys(("Bool", "Int", "Real", "ObjectExp", "ParameterExp", "VariableExp"), _constant),
    **dict.fromkeys(_METRICS, lambda *_, **__: None),
    **{each.__name__: each for each in (Fluent, InstantaneousAction, Object, Parameter, Problem, Variable)},
    "Action": InstantaneousAction,
    "FNode": Expression,
    "BoolType": _builtin_type("bool"),
    "IntType": _builtin_type("int"),
    "RealType": _builtin_type("real"),
    "UserType": Type,
    "Iff": _iff,
    "EqualsOrIff": _equals_or_iff,
    "XOr": _exactly_one,
    "Exists": _quantifier("exists"),
    "Forall": _quantifier("forall"),
    "FluentExp": _fluent_expression,
    "TRUE": lambda: _constant(True),
    "FALSE": lambda: _constant(False),
    "Fraction": _wrapped(fractions.Fraction),
    "get_environment": lambda: SimpleNamespace(),
}
_MODEL = SimpleNamespace(**_SHORTCUTS)
_LIBRARY = SimpleNamespace(model=_MODEL, shortcuts=_MODEL)
_MODEL_PARTS = ("action", "fluent", "fnode", "metrics", "object", "parameter", "problem", "types", "variable")

# What an import gives, by the module's name. Task code may import these and no others.
MODULES = {
    "unified_planning": _LIBRARY,
    "unified_planning.shortcuts": SimpleNamespace(**_SHORTCUTS, up=_LIBRARY),
    "unified_planning.model": _MODEL,
    **{f"unified_planning.model.{part}": _MODEL for part in _MODEL_PARTS},
    "src.planner.solver": SimpleNamespace(BasePlanner=BasePlanner),
    "__future__": SimpleNamespace(annotations=None),
    "collections": SimpleNamespace(OrderedDict=dict),
    "fractions": SimpleNamespace(Fraction=_SHORTCUTS["Fraction"]),
    "itertools": SimpleNamespace(
        **{name: _wrapped(vars(itertools)[name]) for name in ("chain", "combinations", "permutations", "product")}
    ),
    # Annotations are never evaluated.
    "typing": SimpleNamespace(**dict.fromkeys(_HINTS)),
}


def described(planner: Any) -> dict[str, Any]:
    """The two problems that the planner builds: the one that its PDDL is written from, and the one with danger."""
    shown = _described_problem(planner.create_problem("basic", basic=True))
    dangerous = _described_problem(planner.create_problem("safe", goal_danger=0))
    fluents = {name: [each.type._kind, [p.type.name for p in each.signature]] for name, each in _FLUENTS.items()}
    objects = {name: [kind.name for kind in each.type.ancestors] for name, each in _OBJECTS.items()}
    return {"shown": shown, "dangerous": dangerous, "fluents": fluents, "objects": objects}


def _described_problem(problem: Problem) -> dict[str, Any]:
    return {
        "fluents": [each.name for each in problem.fluents],
        "objects": [each.name for each in problem.all_objects],
        "actions": {action.name: _described_action(action) for action in problem.actions},
        "defaults": {fluent.name: tree_of(value) for fluent, value in problem.fluents_defaults.items()},
        "initial": [[*map(tree_of, pair)] for pair in problem.explicit_initial_values.items()],
        "goals": [*map(tree_of, problem.goals)],
    }


def _described_action(action: InstantaneousAction) -> dict[str, Any]:
    return {
        "parameters": [*map(tree_of, action.parameters)],
        "preconditions": [*map(tree_of, action.preconditions)],
        "effects": [
            [each.kind, *map(tree_of, (each.fluent, each.value, each.condition)), [*map(tree_of, each.forall)]]
            for each in action.effects
        ],
    }
