"""Find numbers that make some comparisons true and others false, exactly (Fourier-Motzkin elimination)."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from despite_runner.planning.formula import Arithmetic, Atom, Comparison, Expression, Number
from despite_runner.planning.search import UndecidedError

MAX_INEQUALITIES = 2_000

# The coefficient of each fluent, and under None the constant.
_Sum: TypeAlias = dict[Atom | None, Fraction]
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, ">=": {0, 1}, ">": {1}}


class _Inequality(NamedTuple):
    """`terms` > 0 if strict, else >= 0."""

    terms: _Sum
    strict: bool


def values_for(wanted: Mapping[Comparison, bool]) -> dict[Atom, Fraction] | None:
    """Fluents are taken to be defined, and real."""
    for cases in product(*(list(_cases(comparison, truth)) for comparison, truth in wanted.items())):
        if (values := _solve([inequality for case in cases for inequality in case])) is not None:
            return values
    return None


def _cases(comparison: Comparison, truth: bool) -> Iterator[list[_Inequality]]:
    above = _combined(_linear(comparison.left), 1, _linear(comparison.right), -1)
    sides = {1: above, -1: _combined(above, -1, {}, 0)}
    signs = _SIGNS[comparison.operator] if truth else {-1, 0, 1} - _SIGNS[comparison.operator]
    if signs == {0}:
        yield [_Inequality(terms, False) for terms in sides.values()]
    yield from ([_Inequality(sides[sign], 0 not in signs)] for sign in (-1, 1) if sign in signs)


def _linear(expression: Expression) -> _Sum:
    match expression:
        case Number(value):
            return {None: value}
        case Atom():
            return {expression: Fraction(1)}
        case Arithmetic(operator, first, second):
            left, right = _linear(first), _linear(second)
    if operator in "+-":
        return _combined(left, 1, right, 1 if operator == "+" else -1)
    if operator == "*" and left.keys() <= {None}:
        left, right = right, left
    factor = right.get(None, Fraction(0))
    if not right.keys() <= {None} or (operator == "/" and not factor):
        raise UndecidedError(f"{expression} is not linear")
    return _combined(left, factor if operator == "*" else 1 / factor, {}, 0)


def _combined(first: _Sum, a: Fraction | int, second: _Sum, b: Fraction | int) -> _Sum:
    terms = {key: Fraction(a * first.get(key, 0) + b * second.get(key, 0)) for key in first | second}
    return {key: value for key, value in terms.items() if value}


def _solve(system: list[_Inequality]) -> dict[Atom, Fraction] | None:
    if len(system) > MAX_INEQUALITIES:
        raise UndecidedError("there are too many comparisons")
    fluent = next((key for terms, _ in system for key in terms if key), None)
    if fluent is None:
        constants = ((terms.get(None, 0), strict) for terms, strict in system)
        return {} if all(value > 0 or (value == 0 and not strict) for value, strict in constants) else None
    lower = [each for each in system if each.terms.get(fluent, 0) > 0]
    upper = [each for each in system if each.terms.get(fluent, 0) < 0]
    joined = [
        _Inequality(_combined(a.terms, -b.terms[fluent], b.terms, a.terms[fluent]), a.strict or b.strict)
        for a, b in product(lower, upper)
    ]
    values = _solve([each for each in system if fluent not in each.terms] + joined)
    if values is None:
        return None
    low = max((_limit(each.terms, fluent, values) for each in lower), default=None)
    high = min((_limit(each.terms, fluent, values) for each in upper), default=None)
    return values | {fluent: _between(low, high)}


def _limit(terms: _Sum, fluent: Atom, values: dict[Atom, Fraction]) -> Fraction:
    """A fluent that has no value by now is free, and is 0."""
    rest = sum(value * (values.get(key, 0) if key else 1) for key, value in terms.items() if key != fluent)
    return -rest / terms[fluent]


def _between(low: Fraction | None, high: Fraction | None) -> Fraction:
    if low is None:
        return Fraction(0) if high is None else high - 1
    return low + 1 if high is None else (low + high) / 2
