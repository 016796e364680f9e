"""Say why a condition is true or false in a state, in the order in which it was written."""

from despite_runner.planning import formula as f
from despite_runner.planning.ground import State
from despite_runner.planning.grounder import Grounder, junction


def unmet(formula: f.Formula, state: State, grounder: Grounder) -> list[str]:
    """The parts of a closed formula that do not hold."""
    if grounder.condition(formula, {}).holds(state):
        return []
    if isinstance(formula, f.And | f.Forall):
        _, parts = junction(formula, grounder.problem)
        return _distinct([text for part in parts for text in unmet(part, state, grounder)])
    if isinstance(formula, f.Comparison) and (values := _values(formula, state)):
        return [f"{formula} with {' and '.join(values)}"]
    return [str(formula)]


def support(formula: f.Formula, state: State, grounder: Grounder, positive: bool = True) -> list[str]:
    """The facts, absent facts and values that make a closed formula true (or, if not `positive`, false)."""
    literal = formula if positive else f.Not(formula)
    if not grounder.condition(literal, {}).holds(state):
        return []
    match formula:
        case f.Not(operand):
            return support(operand, state, grounder, not positive)
        case f.Atom() | f.Equals():
            return [str(literal)]
        case f.Comparison():
            return _values(formula, state)
    _, parts = junction(formula, grounder.problem)
    return _distinct([text for part in parts for text in support(part, state, grounder, positive)])


def changes_between(before: State, after: State, grounder: Grounder) -> list[str]:
    added, deleted = (State(one.facts & ~other.facts, {}) for one, other in ((after, before), (before, after)))
    values = (f.form("=", name, f.Number(v)) for name, v in after.values.items() if before.values.get(name) != v)
    return [*map(str, grounder.facts_in(added)), *(str(f.Not(fact)) for fact in grounder.facts_in(deleted)), *values]


def _values(comparison: f.Comparison, state: State) -> list[str]:
    fluents = [*f.fluents_in(comparison.left), *f.fluents_in(comparison.right)]
    return _distinct(
        [
            f.form("=", fluent, f.Number(state.values[fluent])) if fluent in state.values else f"{fluent} undefined"
            for fluent in fluents
        ]
    )


def _distinct(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(texts))
