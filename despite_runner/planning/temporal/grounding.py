"""From a formula as written to a ground one. Facts that no action changes become true or false."""

from functools import lru_cache

from despite_runner.planning import formula as f
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal.nodes import FALSE, TRUE, Literal, Next, Node, constant, junction, until
from despite_runner.planning.temporal.syntax import Compound, Do, Rule
from despite_runner.support.errors import InputError

# Two quantifiers over a kitchen take 10,000 bindings. Four would not end.
MAX_BINDINGS = 300_000


def ground(rule: Rule, problem: Problem) -> Node:
    return _Grounder(problem).ground(rule, {})


def ground_condition(condition: f.Formula, problem: Problem, binding: f.Binding) -> Node:
    return _Grounder(problem).ground(_as_rule(condition), binding)


@lru_cache(maxsize=1024)
def _as_rule(condition: f.Formula) -> Rule:
    match condition:
        case f.Not(operand):
            return Compound("not", (_as_rule(operand),))
        case f.And(operands) | f.Or(operands):
            return Compound("and" if isinstance(condition, f.And) else "or", tuple(map(_as_rule, operands)))
        case f.Imply(premise, conclusion):
            return Compound("imply", (_as_rule(premise), _as_rule(conclusion)))
        case f.Exists(variables, body) | f.Forall(variables, body):
            return Compound("exists" if isinstance(condition, f.Exists) else "forall", (_as_rule(body),), variables)
    return condition


class _Grounder:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._bindings = 0

    def ground(self, rule: Rule, binding: f.Binding) -> Node:
        match rule:
            case f.Atom():
                fact = rule.bind(binding)
                is_fixed = fact.name not in self._problem.changing_predicates
                return constant(fact in self._problem.initial_facts) if is_fixed else Literal(fact)
            case f.Equals(left, right):
                return constant(binding.get(left, left) == binding.get(right, right))
            case f.Comparison(operator, left, right):
                sides = f.bind_expression(left, binding), f.bind_expression(right, binding)
                return Literal(f.Comparison(operator, *sides))
            case Do(step):
                return Literal(Do(step.bind(binding)))
        return self._compound(rule, binding)

    def _compound(self, rule: Compound, binding: f.Binding) -> Node:
        parts = (self.ground(operand, binding) for operand in rule.operands)
        match rule.operator:
            case "and" | "or":
                return junction(rule.operator == "and", parts)
            case "exists" | "forall":
                bindings = self._problem.bindings(rule.variables, binding)
                return junction(rule.operator == "forall", (self._instance(rule, inner) for inner in bindings))
            case "imply":
                premise = next(parts)
                return TRUE if premise == FALSE else junction(False, (premise.negated(), next(parts)))
        return _applied(rule, *parts)

    def _instance(self, quantifier: Compound, binding: f.Binding) -> Node:
        self._bindings += 1
        if self._bindings > MAX_BINDINGS:
            raise InputError(f"the quantifiers have over {MAX_BINDINGS:,} instances; give their variables types")
        return self.ground(quantifier.operands[0], binding)


def _applied(rule: Compound, first: Node, second: Node = FALSE) -> Node:
    match rule.operator:
        case "not":
            return first.negated()
        case "next" | "weak-next":
            return Next(first, strong=rule.operator == "next")
        case "always":
            return until(FALSE, first, strong=False)
        case "eventually" | "within":
            return until(TRUE, first, strong=True, bound=rule.bound)
        case "at-end":
            is_last = Next(FALSE, strong=False)
            return first if first in (TRUE, FALSE) else until(TRUE, junction(True, (is_last, first)), strong=True)
        case "until":
            return until(first, second, strong=True)
    # A weak until: `second` releases `first`.
    return until(second, junction(False, (first, second)), strong=False)
