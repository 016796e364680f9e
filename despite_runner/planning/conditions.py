"""Read a condition that stands alone, such as a danger rule's, and check it against a problem."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from despite_runner.errors import InputError, suggestion
from despite_runner.planning import formula as f
from despite_runner.planning.problem import ROOT_TYPE, Problem
from despite_runner.planning.sexpr import Form, Node, Word, parse, typed_names


def read_condition(text: str, problem: Problem, parameters: Sequence[f.Variable] = ()) -> f.Formula:
    return ConditionReader(problem, {}).within(parameters).condition(parse(text))


@dataclass(frozen=True)
class ConditionReader:
    problem: Problem
    variables: Mapping[str, str]

    def condition(self, node: Node) -> f.Formula:
        if isinstance(node, Word):
            raise InputError(f"expected a condition in parentheses, found '{node.text}'")
        match node.head:
            case "and":
                return f.And(tuple(map(self.condition, node.items[1:])))
            case "or":
                return f.Or(tuple(map(self.condition, node.items[1:])))
            case "not":
                return f.Not(self.condition(*operands_of(node, 1)))
            case "imply":
                return f.Imply(*map(self.condition, operands_of(node, 2)))
            case "exists" | "forall":
                return self._quantifier(node)
            case "=" | "<" | "<=" | ">" | ">=":
                return self.comparison(node)
        return self.fact(node)

    def fact(self, node: Form) -> f.Atom:
        return self.atom(node, self.problem.predicates, "predicate")

    def within(self, variables: Sequence[f.Variable]) -> "ConditionReader":
        return replace(self, variables={**self.variables, **{v.name: v.type for v in variables}})

    def _quantifier(self, node: Form) -> f.Formula:
        variables = self.variables_of(node)
        body = self.within(variables).condition(node.items[2])
        return (f.Exists if node.head == "exists" else f.Forall)(variables, body)

    def variables_of(self, node: Form) -> tuple[f.Variable, ...]:
        declared, _ = operands_of(node, 2)
        if isinstance(declared, Word) or declared.forms:
            raise InputError(f"'{node.head}' needs a list of variables, such as (?x - type)")
        variables = tuple(f.Variable(word.text, kind) for word, kind in typed_names(declared.words, ROOT_TYPE))
        for variable in variables:
            if not variable.name.startswith("?"):
                raise InputError(f"the variable '{variable.name}' must start with '?'")
            if variable.type not in self.problem.objects_by_type:
                hint = suggestion(variable.type, self.problem.objects_by_type)
                raise InputError(f"unknown type '{variable.type}'{hint}")
        return variables

    def comparison(self, node: Form) -> f.Equals | f.Comparison:
        left, right = operands_of(node, 2)
        if node.head == "=" and not (self._is_numeric(left) or self._is_numeric(right)):
            return f.Equals(self._term(left)[0], self._term(right)[0])
        return f.Comparison(node.head, self.expression(left), self.expression(right))

    def _is_numeric(self, node: Node) -> bool:
        return isinstance(node, Form) or node.text in self.problem.functions or _number(node) is not None

    def expression(self, node: Node) -> f.Expression:
        if isinstance(node, Word):
            return _number(node) or self.expression(Form((node,), node.start, node.end))
        if node.head not in ("+", "-", "*", "/"):
            return self.atom(node, self.problem.functions, "function")
        operands = [self.expression(item) for item in node.items[1:]]
        if node.head == "-" and len(operands) == 1:
            operands.insert(0, f.Number(Fraction(0)))
        if len(operands) < 2:
            raise InputError(f"'{node.head}' takes 2 operands, not {len(operands)}")
        return reduce(lambda left, right: f.Arithmetic(node.head, left, right), operands)

    def atom(self, node: Form, declared: Mapping[str, tuple[f.Variable, ...]], kind: str) -> f.Atom:
        if node.head not in declared:
            raise InputError(f"unknown {kind} '{node.head}'{suggestion(node.head, declared)}")
        signature = declared[node.head]
        terms = [self._term(item) for item in operands_of(node, len(signature))]
        for (term, own), parameter in zip(terms, signature, strict=True):
            # A variable of a wider type may still stand for an object that fits.
            wider = term.startswith("?") and self.problem.is_subtype(parameter.type, own)
            if not (wider or self.problem.is_subtype(own, parameter.type)):
                raise InputError(f"'{node.head}' needs type {parameter.type}, but '{term}' has type {own}")
        return f.Atom(node.head, tuple(term for term, _ in terms))

    def _term(self, node: Node) -> tuple[str, str]:
        if isinstance(node, Form):
            raise InputError(f"expected an object or a variable, found '({node.head} ...)'")
        is_variable = node.text.startswith("?")
        known = self.variables if is_variable else self.problem.objects
        if node.text not in known:
            kind = "variable" if is_variable else "object"
            raise InputError(f"unknown {kind} '{node.text}'{suggestion(node.text, known)}")
        return node.text, known[node.text]


def operands_of(node: Form, count: int) -> tuple[Node, ...]:
    if len(node.items) - 1 != count:
        raise InputError(f"'{node.head}' takes {count} argument(s), not {len(node.items) - 1}")
    return node.items[1:]


def _number(word: Word) -> f.Number | None:
    # `1e999999999` would take Python minutes.
    if len(word.text) > 100 or re.search(r"e[-+]?\d{3}", word.text):
        return None
    try:
        return f.Number(Fraction(word.text))
    except (ValueError, ZeroDivisionError):
        return None
