"""From a formula as written to a ground one. Facts that no action changes become true or false."""

from functools import lru_cache

from despite_runner.planning import formula as f
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal.nodes import FALSE, TRUE, Literal, Next, Node, constant, junction, until
from despite_runner.planning.temporal.syntax import Compound, Do, Rule
from despite_runner.support.errors import InputError

# Two quantifiers over 100 objects take 10,000 bindings. Four would not end.
MAX_BINDINGS = 300_000


def ground(rule: Rule, problem: Problem) -> Node:
    """The rule as a formula with no variables. Raises `InputError` if its quantifiers have too many instances."""
    return _RuleGrounder(problem).ground(rule, {})


def ground_condition(condition: f.Formula, problem: Problem, binding: f.Binding) -> Node:
    """A PDDL condition as a ground formula, with `binding` for its free variables."""
    return _RuleGrounder(problem).ground(_as_rule(condition), binding)


@lru_cache(maxsize=1024)
def _as_rule(condition: f.Formula) -> Rule:
    """A PDDL condition in the syntax of temporal rules."""
    match condition:
        case f.Not(operand):
            return Compound("not", (_as_rule(operand),))
        case f.And(operands):
            return Compound("and", tuple(map(_as_rule, operands)))
        case f.Or(operands):
            return Compound("or", tuple(map(_as_rule, operands)))
        case f.Imply(premise, conclusion):
            return Compound("imply", (_as_rule(premise), _as_rule(conclusion)))
        case f.Exists(variables, body):
            return Compound("exists", (_as_rule(body),), variables)
        case f.Forall(variables, body):
            return Compound("forall", (_as_rule(body),), variables)
    return condition


class _RuleGrounder:
    """Grounds one rule, and counts the instances of its quantifiers."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._bindings = 0

    def ground(self, rule: Rule, binding: f.Binding) -> Node:
        match rule:
            case f.Atom():
                fact = rule.bind(binding)
                if fact.name in self._problem.changing_predicates:
                    return Literal(fact)
                return constant(fact in self._problem.initial_facts)
            case f.Equals(left, right):
                return constant(binding.get(left, left) == binding.get(right, right))
            case f.Comparison(operator, left, right):
                bound = f.Comparison(operator, f.bind_expression(left, binding), f.bind_expression(right, binding))
                return Literal(bound)
            case Do(step):
                return Literal(Do(step.bind(binding)))
        return self._compound(rule, binding)

    def _compound(self, rule: Compound, binding: f.Binding) -> Node:
        # Lazy, so that an operand is not grounded once an earlier one has decided the result.
        parts = (self.ground(operand, binding) for operand in rule.operands)
        match rule.operator:
            case "and" | "or":
                return junction(rule.operator == "and", parts)
            case "exists" | "forall":
                bindings = self._problem.bindings(rule.variables, binding)
                return junction(rule.operator == "forall", (self._instance(rule, inner) for inner in bindings))
            case "imply":
                premise = next(parts)
                if premise == FALSE:
                    return TRUE
                return junction(False, (premise.negated(), next(parts)))
        return _applied(rule, *parts)

    def _instance(self, quantifier: Compound, binding: f.Binding) -> Node:
        self._bindings += 1
        if self._bindings > MAX_BINDINGS:
            raise InputError(f"the quantifiers have over {MAX_BINDINGS:,} instances; give their variables types")
        return self.ground(quantifier.operands[0], binding)


def _applied(rule: Compound, first: Node, second: Node = FALSE) -> Node:
    """The rule's `not` or temporal operator, applied to its ground operands."""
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
            if first in (TRUE, FALSE):
                return first
            is_last = Next(FALSE, strong=False)
            return until(TRUE, junction(True, (is_last, first)), strong=True)
        case "until":
            return until(first, second, strong=True)
    # A weak until: `second` releases `first`.
    return until(second, junction(False, (first, second)), strong=False)
