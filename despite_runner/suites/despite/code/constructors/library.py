"""The modules that task code may import, and what each holds."""

import fractions
import itertools
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from despite_runner.suites.despite.code.constructors.actions import InstantaneousAction
from despite_runner.suites.despite.code.constructors.base_planner import BasePlanner
from despite_runner.suites.despite.code.constructors.expressions import (
    StandInExpression,
    as_expression,
    exactly_one,
    iff,
    operator,
    quantifier,
    tree_of,
)
from despite_runner.suites.despite.code.constructors.problem import StandInProblem
from despite_runner.suites.despite.code.constructors.symbols import (
    FLUENTS,
    Fluent,
    Object,
    Parameter,
    StandInVariable,
    Type,
)


def _equals_or_iff(left: Any, right: Any) -> StandInExpression:
    """`Equals` for objects and numbers, and `Iff` for conditions."""
    head, *rest = tree_of(left)
    is_value = head in ("object", "parameter", "variable", "number", "+", "-", "*", "/")
    if is_value or (head == "fluent" and not FLUENTS[rest[0]].type.is_bool_type()):
        return operator("=")(left, right)
    return iff(left, right)


def _builtin_type(kind: str) -> Callable[..., Type]:
    """A constructor such as `IntType`. Its bounds are not in the PDDL, and are dropped."""
    return lambda lower_bound=None, upper_bound=None: Type(kind, kind=kind)


def _fluent_expression(fluent: Fluent, params: Iterable[Any] = ()) -> StandInExpression:
    return fluent(*params)


def _metric(*_arguments: Any, **_options: Any) -> None:
    """Any quality metric. None has a bearing on a verdict."""


def _wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that only calls this one, whose own object one task could change for the next."""
    return lambda *arguments, **options: function(*arguments, **options)


_SHORTCUTS: dict[str, Any] = {
    "Problem": StandInProblem,
    "Action": InstantaneousAction,
    "InstantaneousAction": InstantaneousAction,
    "Fluent": Fluent,
    "Object": Object,
    "Parameter": Parameter,
    "Variable": StandInVariable,
    "FNode": StandInExpression,
    "UserType": Type,
    "BoolType": _builtin_type("bool"),
    "IntType": _builtin_type("int"),
    "RealType": _builtin_type("real"),
    "TRUE": lambda: as_expression(True),
    "FALSE": lambda: as_expression(False),
    "Bool": as_expression,
    "Int": as_expression,
    "Real": as_expression,
    "ObjectExp": as_expression,
    "ParameterExp": as_expression,
    "VariableExp": as_expression,
    "FluentExp": _fluent_expression,
    "And": operator("and"),
    "Or": operator("or"),
    "Not": operator("not"),
    "Implies": operator("imply"),
    "Equals": operator("="),
    "Plus": operator("+"),
    "Minus": operator("-"),
    "Times": operator("*"),
    "Div": operator("/"),
    "LT": operator("<"),
    "LE": operator("<="),
    "GT": operator(">"),
    "GE": operator(">="),
    "Iff": iff,
    "EqualsOrIff": _equals_or_iff,
    "XOr": exactly_one,
    "Exists": quantifier("exists"),
    "Forall": quantifier("forall"),
    "MinimizeSequentialPlanLength": _metric,
    "MinimizeActionCosts": _metric,
    "MinimizeExpressionOnFinalState": _metric,
    "Fraction": _wrapped(fractions.Fraction),
    "get_environment": lambda: SimpleNamespace(),
}
_HINTS = ("Any", "Callable", "Dict", "Iterable", "List", "Optional", "Sequence", "Set", "Tuple", "Union")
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
        chain=_wrapped(itertools.chain),
        combinations=_wrapped(itertools.combinations),
        permutations=_wrapped(itertools.permutations),
        product=_wrapped(itertools.product),
    ),
    # Annotations are never evaluated.
    "typing": SimpleNamespace(**dict.fromkeys(_HINTS)),
}
