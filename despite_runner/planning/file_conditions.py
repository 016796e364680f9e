"""Conditions as whole PDDL files have them, which are written more loosely than our own rules may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from despite_runner.planning import formula as f
from despite_runner.planning.conditions import ConditionReader, as_form
from despite_runner.planning.problem import ROOT_TYPE
from despite_runner.planning.sexpr import Form, FormError, SExpression, Word


class FileReader(ConditionReader):
    """A reader that also takes `()` for no condition, a name with no parentheses, and parentheses too many."""

    def condition(self, node: SExpression) -> f.Formula:
        if isinstance(node, Word) and node.text in ("and", "or"):
            raise FormError(f"expected '(' before '{node.text}'", node)
        written = as_form(_unwrapped(node))
        if not written.items:
            return f.TRUE
        return _tidied(super().condition(written))

    def expression(self, node: SExpression) -> f.Expression:
        return super().expression(_bare(node))

    def fact(self, node: Form) -> f.Atom:
        return super().fact(as_form(_unwrapped(node)))

    def fluent(self, node: Form) -> f.Atom:
        return super().fluent(as_form(_unwrapped(node)))

    def term(self, node: SExpression) -> tuple[str, str | None]:
        return super().term(_bare(node))


def _bare(node: SExpression) -> SExpression:
    """A name or a number, without the parentheses round it."""
    while isinstance(node, Form) and len(node.items) == 1:
        node = node.items[0]
    return node


def _unwrapped(node: SExpression) -> SExpression:
    """A form, without any further parentheses round it."""
    while isinstance(node, Form) and len(node.items) == len(node.forms) == 1:
        node = node.forms[0]
    return node


def _tidied(formula: f.Formula) -> f.Formula:
    """One form for what can be written in two, so that messages and forcing do not depend on the spelling."""
    match formula:
        case f.And((only,)) | f.Or((only,)) | f.Not(f.Not(only)):
            return only
        case f.Comparison():
            if formula.operator in (">", ">="):
                formula = _mirrored(formula)
            if isinstance(formula.left, f.Number):
                formula = _mirrored(formula)
    return formula


def _mirrored(comparison: f.Comparison) -> f.Comparison:
    """The same comparison with its sides swapped."""
    return f.Comparison(f.MIRRORED[comparison.operator], comparison.right, comparison.left)


@dataclass
class Undeclared:
    """The names that files use and do not declare, each with the signature that its first use shows."""

    predicates: dict[str, tuple[f.Variable, ...]] = field(default_factory=dict)
    functions: dict[str, tuple[f.Variable, ...]] = field(default_factory=dict)
    objects: dict[str, None] = field(default_factory=dict)


@dataclass(frozen=True)
class LenientReader(FileReader):
    """A reader that notes a name that is not declared, where the others refuse it."""

    undeclared: Undeclared = field(default_factory=Undeclared)

    def atom(self, node: Form, declared: Mapping[str, tuple[f.Variable, ...]], kind: str) -> f.Atom:
        if node.head in declared or not node.head[:1].isalpha():
            return super().atom(node, declared, kind)
        noted = self.undeclared.predicates if kind == "predicate" else self.undeclared.functions
        if node.head not in noted:
            noted[node.head] = tuple(f.Variable(f"?x{place}", ROOT_TYPE) for place in range(1, len(node.items)))
        return super().atom(node, noted, kind)

    def term(self, node: SExpression) -> tuple[str, str | None]:
        if isinstance(node, Word) and "?" not in node.text and node.text not in self.problem.objects:
            self.undeclared.objects[node.text] = None
            return node.text, None
        return super().term(node)
