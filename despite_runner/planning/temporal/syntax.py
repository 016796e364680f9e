"""Temporal formulas as written: PDDL's conditions, with temporal operators and `(do action ...)`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from despite_runner.planning import formula as f
from despite_runner.planning.conditions import ConditionReader, operands_of
from despite_runner.planning.problem import Problem
from despite_runner.planning.sexpr import Form, SExpression, Word, parse
from despite_runner.support.errors import InputError, suggestion

MAX_BOUND = 1000

_ARITY = {
    **dict.fromkeys(("not", "always", "eventually", "at-end", "next", "weak-next"), 1),
    **dict.fromkeys(("imply", "until", "weak-until"), 2),
}
_INFIX = re.compile(r"^[\s(!]*[GFX]\s*[(!]|->|&|\|")
_EXAMPLE = "(always (imply (a) (eventually (b))))"


@dataclass(frozen=True)
class Do:
    """The step at this position is this action. Arguments left out at the end may be anything."""

    step: f.Atom

    def matches(self, step: f.Atom | None) -> bool:
        """Whether the step is of this action, and starts with these arguments."""
        own = self.step
        return step is not None and step.name == own.name and step.args[: len(own.args)] == own.args

    def __str__(self) -> str:
        return f.form("do", self.step.name, *self.step.args)


@dataclass(frozen=True)
class Compound:
    """An operator with its operands. A quantifier also has `variables`, and `within` has a `bound`."""

    operator: str
    operands: tuple[Rule, ...]
    variables: tuple[f.Variable, ...] = ()
    bound: int | None = None

    def __str__(self) -> str:
        parts: list[object] = [self.operator]
        if self.variables:
            parts.append(f.form(*self.variables))
        if self.bound is not None:
            parts.append(self.bound)
        return f.form(*parts, *self.operands)


Rule: TypeAlias = f.Atom | f.Comparison | f.Equals | Do | Compound


def read_rule(text: str, problem: Problem) -> Rule:
    """The rule that the text states, with its names checked against the problem. May raise `InputError`."""
    if _INFIX.search(text):
        raise InputError(f"write operators as words, in prefix form, such as {_EXAMPLE}")
    return _rule(parse(text), ConditionReader(problem, {}))


def read_loose_condition(text: str, problem: Problem, parameters: Sequence[f.Variable] = ()) -> f.Formula:
    """A condition on one state. As in a rule, a type in an argument's place means some object of that type."""
    return _as_condition(_rule(parse(text), ConditionReader(problem, {}).within(parameters)))


def _as_condition(rule: Rule) -> f.Formula:
    if isinstance(rule, f.Atom | f.Comparison | f.Equals):
        return rule
    if isinstance(rule, Compound):
        operands = tuple(map(_as_condition, rule.operands))
        match rule.operator:
            case "and":
                return f.And(operands)
            case "or":
                return f.Or(operands)
            case "not":
                return f.Not(*operands)
            case "imply":
                return f.Imply(*operands)
            case "exists":
                return f.Exists(rule.variables, *operands)
            case "forall":
                return f.Forall(rule.variables, *operands)
    raise InputError(f"{rule} speaks of more than one moment; put it under 'constraints'")


def _rule(node: SExpression, reader: ConditionReader) -> Rule:
    if isinstance(node, Word):
        raise InputError(f"expected a formula in parentheses, found '{node.text}'")
    head = node.head
    # A domain may have a predicate called `next`. A fact holds no nested form, and an operator does.
    if head in reader.problem.predicates and not node.forms:
        return _with_some(node, reader, ConditionReader.fact, first=1)
    if head in ("and", "or"):
        return Compound(head, tuple(_rule(item, reader) for item in node.items[1:]))
    if head in _ARITY:
        return Compound(head, tuple(_rule(item, reader) for item in operands_of(node, _ARITY[head])))
    if head in ("exists", "forall"):
        variables = reader.variables_of(node)
        return Compound(head, (_rule(node.items[2], reader.within(variables)),), variables)
    if head == "within":
        bound, body = operands_of(node, 2)
        return Compound(head, (_rule(body, reader),), bound=_bound(bound))
    return _proposition(node, reader)


def _proposition(node: Form, reader: ConditionReader) -> Rule:
    """A `do`, a comparison or a fact: what is left when the form opens with no operator."""
    head = node.head
    problem = reader.problem
    if head == "do":
        return _with_some(node, reader, _do, first=2)
    if head in f.MIRRORED and head != "!=":
        return reader.comparison(node)
    if head in problem.predicates:
        return reader.fact(node)
    if head in problem.actions:
        raise InputError(f"'{head}' is an action; write (do {head} ...)")
    known = {*problem.predicates, *_ARITY, "and", "or", "exists", "forall", "within", "do"}
    raise InputError(f"unknown predicate or operator '{head}'{suggestion(head, known)}")


def _bound(node: SExpression) -> int:
    if isinstance(node, Word) and re.fullmatch("[0-9]{1,4}", node.text) and int(node.text) <= MAX_BOUND:
        return int(node.text)
    raise InputError(f"'within' needs a whole number of steps up to {MAX_BOUND}, as in (within 2 (a))")


def _with_some(node: Form, reader: ConditionReader, read: Callable[[ConditionReader, Form], Rule], first: int) -> Rule:
    """What `read` makes of a fact or a `do`, whose arguments start at item `first`.

    A type in an argument's place means some object of that type, as in (loaded truck).
    """
    problem = reader.problem
    items = list(node.items)
    variables = []
    for index in range(first, len(items)):
        item = items[index]
        if isinstance(item, Word) and item.text in problem.objects_by_type and item.text not in problem.objects:
            variable = f.Variable(f"?some{index}", item.text)
            variables.append(variable)
            items[index] = Word(variable.name, item.start, item.end)
    proposition = read(reader.within(variables), Form(tuple(items), node.start, node.end))
    if not variables:
        return proposition
    return Compound("exists", (proposition,), tuple(variables))


def _do(reader: ConditionReader, node: Form) -> Do:
    """A `(do action ...)`, which may leave out the last arguments."""
    call = Form(node.items[1:], node.start, node.end)
    if not call.head:
        raise InputError("'do' takes an action's name and its arguments, as in (do open ?x)")
    given = len(call.items) - 1
    signatures = {name: action.parameters[:given] for name, action in reader.problem.actions.items()}
    return Do(reader.atom(call, signatures, "action"))
