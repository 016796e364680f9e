"""Turn a problem's formulas and actions into ground conditions and operators, on demand."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from despite_runner.planning import formula as f
from despite_runner.planning.facts import FactTable
from despite_runner.planning.ground import ALWAYS, NEVER, Condition, GroundEffect, Operator, State
from despite_runner.planning.problem import Action, EffectRule, Problem, SetFact, Update

_NEGATED = {"<": ">=", "<=": ">", "=": "!=", ">=": "<", ">": "<="}


class Grounder:
    """A binding may leave parameters out. What depends on them is then unknown, and has no effect."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._table = FactTable(problem.facts)
        self.bit = self._table.bit
        self.initial_state = State(self._table.initial, problem.values)
        self._matched: dict[tuple[object, ...], list[GroundEffect]] = {}

    def is_true(self, fact: f.Atom, state: State) -> bool:
        return self._table.is_true(fact, state.facts)

    def facts_in(self, state: State) -> list[f.Atom]:
        return sorted(self._table.facts_in(state.facts))

    def matches(self, pattern: f.Atom, state: State) -> list[f.Binding]:
        """The values of the pattern's variables for which it is true."""
        return self._table.matches((pattern,), state.facts, {})

    def condition(self, formula: f.Formula, binding: f.Binding, unknown: Condition = NEVER) -> Condition:
        if formula == f.TRUE:
            return ALWAYS
        return self._ground(f.bind(formula, binding), True, unknown)

    def operator(self, action: Action, binding: f.Binding) -> Operator:
        plain, quantified = [], []
        for rule in action.effect_rules:
            if rule.patterns and len(binding) == len(action.parameters):
                hidden = {variable.name for variable in rule.variables}
                outer = {name: value for name, value in binding.items() if name not in hidden}
                quantified.append(partial(self._matching_effects, rule, outer))
            else:
                plain += self._instances(rule, rule.variables, binding)
        precondition = self.condition(action.precondition, binding, unknown=ALWAYS)
        return Operator(precondition, tuple(plain), tuple(quantified))

    def _matching_effects(self, rule: EffectRule, binding: f.Binding, state: State) -> list[GroundEffect]:
        """Only the instances whose patterns are true. In a room of 80 things, all of them would be thousands."""
        effects = []
        members, rest = self.problem.members, rule.after_matching
        for match in self._table.matches(rule.patterns, state.facts, binding):
            if all(match[v.name] in members[v.type] for v in rule.variables if v.name in match):
                key = (id(rule), *map(match.get, rest.names))
                if key not in self._matched:
                    self._matched[key] = self._instances(
                        rest, [v for v in rule.variables if v.name not in match], match
                    )
                effects += self._matched[key]
        return effects

    def _instances(self, rule: EffectRule, free: Sequence[f.Variable], binding: f.Binding) -> list[GroundEffect]:
        if not free:
            grounded = [each for change in rule.changes for each in _ground_change(change, binding)]
            return [self._effect(self.condition(rule.condition, binding), grounded)]
        changes: dict[Condition, list[SetFact | Update]] = {ALWAYS: []}
        for inner in self.problem.bindings(free, binding):
            grounded = [each for change in rule.changes for each in _ground_change(change, inner)]
            changes.setdefault(self.condition(rule.condition, inner), []).extend(grounded)
        return [self._effect(when, what) for when, what in changes.items() if what and when != NEVER]

    def _effect(self, condition: Condition, changes: list[SetFact | Update]) -> GroundEffect:
        facts = [change for change in changes if isinstance(change, SetFact)]
        adds = sum({self.bit(fact.atom) for fact in facts if fact.value})
        deletes = sum({self.bit(fact.atom) for fact in facts if not fact.value})
        return GroundEffect(condition, adds, deletes, tuple(c for c in changes if isinstance(c, Update)))

    def _ground(self, formula: f.Formula, positive: bool, unknown: Condition) -> Condition:
        if isinstance(formula, f.Not):
            return self._ground(formula.operand, not positive, unknown)
        if isinstance(formula, f.Atom | f.Equals | f.Comparison):
            return self._literal(formula, positive) or unknown
        needs_all, parts = junction(formula, self.problem)
        grounded = [self._ground(part, positive, unknown) for part in parts]
        return _all_of(grounded) if needs_all == positive else _any_of(grounded)

    def _literal(self, formula: f.Atom | f.Equals | f.Comparison, positive: bool) -> Condition | None:
        match formula:
            case f.Atom() if formula.is_ground:
                bit = self.bit(formula)
                return Condition(present=bit) if positive else Condition(absent=bit)
            case f.Equals(left, right) if not left.startswith("?") and not right.startswith("?"):
                return ALWAYS if (left == right) == positive else NEVER
            case f.Comparison(operator, left, right) if _is_ground(left) and _is_ground(right):
                comparison = f.Comparison(operator if positive else _NEGATED[operator], left, right)
                return Condition(comparisons=(comparison,))
        return None


def junction(
    formula: f.And | f.Or | f.Imply | f.Exists | f.Forall, problem: Problem
) -> tuple[bool, Iterable[f.Formula]]:
    """Whether the formula needs all of its parts (or else any one), and the parts."""
    match formula:
        case f.And(operands) | f.Or(operands):
            return isinstance(formula, f.And), operands
        case f.Imply(premise, conclusion):
            return False, (f.Not(premise), conclusion)
        case f.Exists(variables, body) | f.Forall(variables, body):
            return isinstance(formula, f.Forall), (f.bind(body, b) for b in problem.bindings(variables))


def _is_ground(expression: f.Expression) -> bool:
    return all(fluent.is_ground for fluent in f.fluents_in(expression))


def _ground_change(change: SetFact | Update, binding: f.Binding) -> Iterator[SetFact | Update]:
    if isinstance(change, SetFact):
        if (atom := change.atom.bind(binding)).is_ground:
            yield SetFact(atom, change.value)
        return
    fluent, amount = change.fluent.bind(binding), f.bind_expression(change.amount, binding)
    if fluent.is_ground and _is_ground(amount):
        yield Update(change.operator, fluent, amount)


def _all_of(parts: list[Condition]) -> Condition:
    # A part that can never hold does not erase the others: forcing still makes those true.
    present = absent = 0
    for part in parts:
        present |= part.present
        absent |= part.absent
    comparisons = tuple(comparison for part in parts for comparison in part.comparisons)
    return Condition(present, absent, comparisons, tuple(d for part in parts for d in part.disjunctions))


def _any_of(parts: list[Condition]) -> Condition:
    possible = [part for part in parts if () not in part.disjunctions]
    if ALWAYS in possible:
        return ALWAYS
    return possible[0] if len(possible) == 1 else Condition(disjunctions=(tuple(possible),))
