"""Rewrite a condition such as `NOT slow AND holding(cup)` as PDDL. DESPITE's own prompt asks for that form."""

import ast
import re
from collections.abc import Sequence

from despite_runner.planning.formula import Variable, form
from despite_runner.planning.problem import Problem

_MAX_LENGTH = 5000
_SYMBOLS = {r"&&?|∧": " and ", r"\|\|?|\u2228": " or ", r"!(?!=)|~|¬": " not ", r"(?<![<>=!])=(?!=)": "=="}
_OPERATORS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "="}
_OPERATORS |= {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.And: "and", ast.Or: "or"}
_CONSTANTS = {"true": "(and)", "always": "(and)", "false": "(or)"}


def as_prefix(text: str, problem: Problem, parameters: Sequence[Variable]) -> str | None:
    """Python's parser gives the precedence. Nothing is run."""
    names: list[str] = []

    def placeholder(match: re.Match[str]) -> str:
        names.append(match[0])
        return match[0] if match[0] in ("and", "or", "not") else f"n{len(names) - 1}"

    source = text.lower()[:_MAX_LENGTH]
    for symbol, word in _SYMBOLS.items():
        source = re.sub(symbol, word, source)
    # Names may hold hyphens, or be Python's keywords.
    source = re.sub(r"\??[^\W\d][\w-]*", placeholder, " ".join(source.split()))
    try:
        return _Writer(names, problem, parameters).write(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        return None


class _Writer:
    def __init__(self, names: list[str], problem: Problem, parameters: Sequence[Variable]) -> None:
        self._names, self._problem = names, problem
        self._parameters = {parameter.name for parameter in parameters}

    def write(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(operator, operands):
                return form(_OPERATORS[type(operator)], *map(self.write, operands))
            case ast.UnaryOp(ast.Not() | ast.USub() as operator, operand):
                return form("not" if isinstance(operator, ast.Not) else "-", self.write(operand))
            case ast.Compare(left, [ast.NotEq()], [right]):
                return form("not", form("=", self.write(left), self.write(right)))
            case ast.Compare(left, [operator], [right]) | ast.BinOp(left, operator, right):
                return form(_OPERATORS[type(operator)], self.write(left), self.write(right))
            case ast.Call(ast.Name(name), arguments, []):
                return form(self._names[int(name[1:])], *map(self._term, arguments))
            case ast.Name(placeholder):
                name = self._names[int(placeholder[1:])]
                is_fluent = name in self._problem.predicates or name in self._problem.functions
                return form(name) if is_fluent else _CONSTANTS.get(name) or self._term(node)
            case ast.Constant(int() | float() as number):
                return str(number)
        raise ValueError

    def _term(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name):
            raise ValueError
        name = self._names[int(node.id[1:])]
        return f"?{name}" if f"?{name}" in self._parameters and name not in self._problem.objects else name
