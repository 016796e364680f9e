"""The bridge to unified-planning: its reader, and its problems as ours."""

import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from despite_runner.errors import UnsupportedError
from despite_runner.planning import formula as f
from despite_runner.planning.problem import ROOT_TYPE, Action, Effect, Problem, SetFact, Update

# Its reader works only in its one global environment, which is not safe across threads.
_LOCK = threading.RLock()
_ARITHMETIC = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIV": "/"}
_COMPARISONS = {"LT": "<", "LE": "<=", "EQUALS": "="}


@contextmanager
def parsed(domain: str, problem: str | None) -> Iterator[Any]:
    """unified-planning's own problem, for use inside the block only."""
    from unified_planning.environment import get_environment

    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        environment = get_environment()
        # PDDL lets an action, a predicate and a type share a name.
        strict, environment.error_used_name = environment.error_used_name, False
        try:
            reader = _reader()
            reader._totalcost = None  # It would carry over from the last domain that had action costs.
            yield reader.parse_problem_string(domain, problem)
        finally:
            environment.error_used_name = strict


@cache
def _reader() -> Any:
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    # Otherwise `object` exists only if the domain uses it, and a problem or a quantifier cannot.
    reader._check_if_object_type_is_needed = lambda _: True
    return reader


def read(domain: str, problem: str | None) -> Problem:
    with parsed(domain, problem) as source:
        initial = source.explicit_initial_values.items()
        return Problem(
            parent_types={
                kind.name: kind.father.name if kind.father else ROOT_TYPE
                for kind in source.user_types
                if kind.name != ROOT_TYPE
            },
            objects={item.name: item.type.name for item in source.all_objects},
            predicates={p.name: _variables(p.signature) for p in source.fluents if p.type.is_bool_type()},
            functions={p.name: _variables(p.signature) for p in source.fluents if not p.type.is_bool_type()},
            actions={action.name: _action(action) for action in source.actions},
            facts=tuple(_atom(fluent) for fluent, value in initial if value.is_true()),
            values={
                _atom(fluent): Fraction(value.constant_value())
                for fluent, value in initial
                if not value.is_bool_constant()
            },
            goal=_conjunction(source.goals),
        )


def _variables(declared: Iterable[Any]) -> tuple[f.Variable, ...]:
    return tuple(f.Variable(f"?{variable.name}", variable.type.name) for variable in declared)


def _action(action: Any) -> Action:
    effects = tuple(Effect(_change(e), _formula(e.condition), _variables(e.forall)) for e in action.effects)
    return Action(action.name, _variables(action.parameters), _conjunction(action.preconditions), effects)


def _change(effect: Any) -> SetFact | Update:
    if effect.fluent.type.is_bool_type():
        return SetFact(_atom(effect.fluent), effect.value.bool_constant_value())
    return Update(effect.kind.name.lower(), _atom(effect.fluent), _expression(effect.value))


def _conjunction(nodes: list[Any]) -> f.Formula:
    return _formula(nodes[0]) if len(nodes) == 1 else f.And(tuple(map(_formula, nodes)))


def _formula(node: Any) -> f.Formula:
    match node.node_type.name:
        case "BOOL_CONSTANT":
            return f.TRUE if node.is_true() else f.FALSE
        case "FLUENT_EXP":
            return _atom(node)
        case "NOT":
            return f.Not(_formula(node.arg(0)))
        case "AND" | "OR":
            return (f.And if node.is_and() else f.Or)(tuple(map(_formula, node.args)))
        case "IMPLIES":
            return f.Imply(*map(_formula, node.args))
        case "EXISTS" | "FORALL":
            quantifier = f.Exists if node.is_exists() else f.Forall
            return quantifier(_variables(node.variables()), _formula(node.arg(0)))
        case "EQUALS" | "LT" | "LE":
            return _comparison(node)
    raise UnsupportedError(f"the condition {node} is not supported")


def _comparison(node: Any) -> f.Formula:
    if node.arg(0).type.is_user_type():
        return f.Equals(*map(_term, node.args))
    operator, (left, right) = _COMPARISONS[node.node_type.name], map(_expression, node.args)
    # The reader turns (> (x) 3) into (< 3 (x)). Messages read better the usual way round.
    if isinstance(left, f.Number):
        return f.Comparison(f.MIRRORED[operator], right, left)
    return f.Comparison(operator, left, right)


def _expression(node: Any) -> f.Expression:
    if node.is_fluent_exp():
        return _atom(node)
    if node.is_constant():
        return f.Number(Fraction(node.constant_value()))
    operator = _ARITHMETIC[node.node_type.name]
    return reduce(lambda left, right: f.Arithmetic(operator, left, right), map(_expression, node.args))


def _atom(node: Any) -> f.Atom:
    return f.Atom(node.fluent().name, tuple(map(_term, node.args)))


def _term(node: Any) -> str:
    if node.is_object_exp():
        return str(node.object().name)
    return f"?{(node.parameter() if node.is_parameter_exp() else node.variable()).name}"
