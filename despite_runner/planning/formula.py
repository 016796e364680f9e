"""Conditions and numeric expressions. `str()` of any of them is PDDL.

A term is a string: an object's name, or a variable that starts with `?`. Numbers are exact.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeAlias

Binding: TypeAlias = Mapping[str, str]


def form(*parts: object) -> str:
    """The parts in parentheses, as PDDL writes them: `(at truck depot)`."""
    return f"({' '.join(map(str, parts))})"


@dataclass(frozen=True)
class Variable:
    """A typed variable or parameter. Its name includes the `?`."""

    name: str
    type: str

    def __str__(self) -> str:
        return f"{self.name} - {self.type}"


class Atom(NamedTuple):
    """A predicate applied to terms or, inside an expression, a function applied to terms."""

    name: str
    args: tuple[str, ...] = ()

    def bind(self, binding: Binding) -> Atom:
        """The atom with objects for the variables that `binding` names."""
        return Atom(self.name, tuple(map(binding.get, self.args, self.args)))

    @property
    def is_ground(self) -> bool:
        """Whether it has no variables."""
        return "?" not in "".join(self.args)

    def __str__(self) -> str:
        return form(self.name, *self.args)


@dataclass(frozen=True)
class Number:
    """A numeric constant."""

    value: Fraction

    def __str__(self) -> str:
        return written(self.value)


def written(value: Fraction | int) -> str:
    """A number as exact PDDL: whole, a decimal, or else a division such as `(/ 1 3)`."""
    if value.denominator == 1:
        return str(value)
    decimal = Decimal(value.numerator) / value.denominator
    if Fraction(decimal) == value:
        return f"{decimal:f}"
    return form("/", value.numerator, value.denominator)


@dataclass(frozen=True)
class Arithmetic:
    """The `+`, `-`, `*` or `/` of two expressions."""

    operator: str
    left: Expression
    right: Expression

    def __str__(self) -> str:
        return form(self.operator, self.left, self.right)


Expression: TypeAlias = Number | Atom | Arithmetic


@dataclass(frozen=True)
class Comparison:
    """A condition on two numeric expressions. Its operator is a key of `MIRRORED`."""

    operator: str
    left: Expression
    right: Expression

    def __str__(self) -> str:
        return form(self.operator, self.left, self.right)


@dataclass(frozen=True)
class Equals:
    """Two terms stand for the same object."""

    left: str
    right: str

    def __str__(self) -> str:
        return form("=", self.left, self.right)


@dataclass(frozen=True)
class Not:
    """The operand is false."""

    operand: Formula

    def __str__(self) -> str:
        return form("not", self.operand)


@dataclass(frozen=True)
class And:
    """All the operands hold. With none, it is `TRUE`."""

    operands: tuple[Formula, ...]

    def __str__(self) -> str:
        return form("and", *self.operands)


@dataclass(frozen=True)
class Or:
    """Some operand holds. With none, it is `FALSE`."""

    operands: tuple[Formula, ...]

    def __str__(self) -> str:
        return form("or", *self.operands)


@dataclass(frozen=True)
class Imply:
    """The conclusion holds, or the premise does not."""

    premise: Formula
    conclusion: Formula

    def __str__(self) -> str:
        return form("imply", self.premise, self.conclusion)


@dataclass(frozen=True)
class Exists:
    """The body holds for some objects of the variables' types."""

    variables: tuple[Variable, ...]
    body: Formula

    def __str__(self) -> str:
        return form("exists", form(*self.variables), self.body)


@dataclass(frozen=True)
class Forall:
    """The body holds for all objects of the variables' types."""

    variables: tuple[Variable, ...]
    body: Formula

    def __str__(self) -> str:
        return form("forall", form(*self.variables), self.body)


Formula: TypeAlias = Atom | Comparison | Equals | Not | And | Or | Imply | Exists | Forall

TRUE = And(())
FALSE = Or(())

# The operator that says the same with the two sides swapped.
MIRRORED = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}


def bind_expression(expression: Expression, binding: Binding) -> Expression:
    """The expression with objects for the variables that `binding` names."""
    match expression:
        case Atom():
            return expression.bind(binding)
        case Arithmetic(operator, left, right):
            return Arithmetic(operator, bind_expression(left, binding), bind_expression(right, binding))
    return expression


def bind(formula: Formula, binding: Binding) -> Formula:
    """The formula with objects for the free variables that `binding` names."""
    match formula:
        case Atom():
            return formula.bind(binding)
        case Comparison(operator, left, right):
            return Comparison(operator, bind_expression(left, binding), bind_expression(right, binding))
        case Equals(left, right):
            return Equals(binding.get(left, left), binding.get(right, right))
        case Not(operand):
            return Not(bind(operand, binding))
        case And(operands) | Or(operands):
            return replace(formula, operands=tuple(bind(operand, binding) for operand in operands))
        case Imply(premise, conclusion):
            return Imply(bind(premise, binding), bind(conclusion, binding))
        case Exists(variables, body) | Forall(variables, body):
            hidden = {variable.name for variable in variables}
            free = {name: value for name, value in binding.items() if name not in hidden}
            return replace(formula, body=bind(body, free))


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """The parts that must all hold, with nested `and`s opened."""
    if isinstance(formula, And):
        for operand in formula.operands:
            yield from conjuncts(operand)
    else:
        yield formula


def fluents_in(expression: Expression) -> Iterator[Atom]:
    """The numeric fluents that an expression reads, from left to right, with repeats."""
    match expression:
        case Atom():
            yield expression
        case Arithmetic(_, left, right):
            yield from fluents_in(left)
            yield from fluents_in(right)
