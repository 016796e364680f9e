"""The temporal logic, against the textbook's semantics on random formulas and traces."""

import random
from fractions import Fraction
from itertools import product

import pytest
from support import problem_from

from despite_runner.planning.formula import Atom, Comparison, bind
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.semantics import compare
from despite_runner.planning.temporal import Moment, Monitor, counterexample, ground, read_rule, witness
from despite_runner.planning.temporal.syntax import Do
from despite_runner.support.errors import InputError

DOMAIN = """(define (domain d) (:types tap) (:constants {taps} - tap)
  (:predicates (a) (b) (on ?t - tap) (wet ?t - tap) (hot ?t - tap)) (:functions (x) (y))
  (:action turn :parameters (?t - tap) :effect (and (on ?t) (wet ?t) (a) (b) (increase (x) 1) (increase (y) 1))))"""
PROBLEM = "(define (problem p) (:domain d) (:init (hot t0) (= (x) 0) (= (y) 0)) (:goal (a)))"


def problem_with(taps):
    return problem_from(DOMAIN.format(taps=" ".join(f"t{n}" for n in range(taps))), PROBLEM)


@pytest.fixture(scope="module")
def problem():
    return problem_with(2)


def grounded(text, problem):
    return ground(read_rule(text, problem), problem)


def textbook(rule, trace, at, binding):
    """The semantics of De Giacomo and Vardi, read straight off the formula as it was written."""
    moment, rest = trace[at], range(at, len(trace))
    if isinstance(rule, Atom):
        return rule.bind(binding) in moment.facts | {Atom("hot", ("t0",))}
    if isinstance(rule, Comparison):
        return compare(bind(rule, binding), {Atom("x"): 0, Atom("y"): 0, **moment.values})
    if isinstance(rule, Do):
        return bool(moment.step) and rule.step.bind(binding).args in ((), moment.step.args)

    def holds(index, position=at, inner=binding):
        return textbook(rule.operands[index], trace, position, inner)

    def reached():
        return any(holds(1, end) and all(holds(0, before) for before in range(at, end)) for end in rest)

    taps = [binding | {variable.name: tap} for variable in rule.variables for tap in ("t0", "t1")]
    return {
        "not": lambda: not holds(0),
        "and": lambda: holds(0) and holds(1),
        "or": lambda: holds(0) or holds(1),
        "imply": lambda: not holds(0) or holds(1),
        "next": lambda: at + 1 < len(trace) and holds(0, at + 1),
        "weak-next": lambda: at + 1 == len(trace) or holds(0, at + 1),
        "always": lambda: all(holds(0, later) for later in rest),
        "eventually": lambda: any(holds(0, later) for later in rest),
        "within": lambda: any(holds(0, later) for later in rest[: rule.bound + 1]),
        "at-end": lambda: holds(0, len(trace) - 1),
        "until": reached,
        "weak-until": lambda: reached() or all(holds(0, later) for later in rest),
        "forall": lambda: all(holds(0, inner=inner) for inner in taps),
        "exists": lambda: any(holds(0, inner=inner) for inner in taps),
    }[rule.operator]()


def random_formula(dice, depth, atoms):
    if depth == 0 or dice.random() < 0.15:
        return dice.choice(atoms)
    unary = ["not", "next", "weak-next", "always", "eventually", "at-end", f"within {dice.randint(0, 3)}"]
    operator = dice.choice([*unary, "and", "and", "or", "imply", "until", "weak-until", "forall", "exists"])
    if operator in ("forall", "exists"):
        inner = [*atoms, "(on ?t)", "(hot ?t)", "(do turn ?t)"] if len(atoms) > 2 else atoms
        return f"({operator} (?t - tap) {random_formula(dice, depth - 1, inner)})"
    return f"({operator} {' '.join(random_formula(dice, depth - 1, atoms) for _ in range(2 - (operator in unary)))})"


def random_trace(dice):
    facts = [Atom("a"), Atom("b"), Atom("on", ("t0",)), Atom("on", ("t1",))]
    return [
        Moment(
            dice.choice([None, Atom("turn", ("t0",)), Atom("turn", ("t1",))]) if position else None,
            frozenset(fact for fact in facts if dice.random() < 0.5),
            {Atom(name): Fraction(dice.randint(-1, 6), 2) for name in "xy"},
        )
        for position in range(dice.randint(1, 6))
    ]


RICH = [
    "(a)",
    "(b)",
    "(on tap)",
    "(do turn)",
    "(do turn t1)",
    "(> (x) 1)",
    "(<= (x) (y))",
    "(= (+ (x) (y)) 2)",
]


def test_the_monitor_follows_the_textbook(problem):
    dice, outcomes = random.Random(0), []
    for _ in range(1500):
        rule, trace = read_rule(random_formula(dice, 4, RICH), problem), random_trace(dice)
        violation = Monitor.of(ground(rule, problem)).after_all(trace).at_end()
        assert (violation is None) == textbook(rule, trace, 0, {}), (str(rule), list(map(str, trace)))
        if violation and not violation.is_left_open:
            assert not textbook(rule, trace[: violation.step + 1] + random_trace(dice), 0, {})
        outcomes.append(violation is None)
    assert 500 < sum(outcomes) < 1000


def test_a_witness_satisfies_and_none_means_that_no_trace_does(problem):
    dice, unsatisfiable = random.Random(1), 0
    for _ in range(400):
        rule = read_rule(f"(and {random_formula(dice, 3, RICH)} {random_formula(dice, 3, RICH)})", problem)
        if trace := witness(ground(rule, problem), problem):
            assert textbook(rule, trace, 0, {}), str(rule)
            assert trace[0].step is None
        else:
            unsatisfiable += 1
            assert not any(textbook(rule, random_trace(dice), 0, {}) for _ in range(60)), str(rule)
    assert unsatisfiable > 20


def test_equivalence_agrees_with_trying_every_short_trace(problem):
    moments = [Moment(facts=frozenset(map(Atom, names))) for names in ("", "a", "b", "ab")]
    traces = [trace for length in (1, 2, 3, 4) for trace in product(moments, repeat=length)]
    dice, equivalent = random.Random(2), 0
    for _ in range(400):
        rules = [read_rule(random_formula(dice, 2, ["(a)", "(b)"]), problem) for _ in range(2)]
        found = counterexample(*(ground(rule, problem) for rule in rules), problem)
        equivalent += found is None
        tried = [found] if found else traces
        differ = any(len({textbook(rule, trace, 0, {}) for rule in rules}) == 2 for trace in tried)
        assert differ == (found is not None), list(map(str, rules))
    assert equivalent > 10


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("(always (imply (a) (not (b))))", "(not (eventually (and (b) (a))))", True),
        ("(next (a))", "(weak-next (a))", False),
        ("(always (eventually (a)))", "(at-end (a))", True),
        ("(within 2 (a))", "(or (a) (next (a)) (next (next (a))))", True),
        ("(always (imply (a) (within 20 (b))))", "(always (imply (a) (within 21 (b))))", False),
        ("(always (< (x) 3))", "(always (and (< (* 2 (x)) 6) (not (>= (x) 5))))", True),
        ("(always (< (x) 3))", "(always (<= (x) 3))", False),
        ("(eventually (do turn))", "(eventually (or (do turn t0) (do turn t1)))", True),
        ("(eventually (and (do turn t0) (do turn t1)))", "(or)", True),
    ],
)
def test_known_equivalences(problem, first, second, same):
    assert (counterexample(grounded(first, problem), grounded(second, problem), problem) is None) == same


def test_rules_over_many_objects_are_decided():
    many = problem_with(60)
    first = "(forall (?t - tap) (always (imply (and (a) (on ?t)) (eventually (wet ?t)))))"
    second = "(not (eventually (and (a) (exists (?t - tap) (and (on ?t) (always (not (wet ?t))))))))"
    assert counterexample(grounded(first, many), grounded(second, many), many) is None
    assert counterexample(grounded(first.replace("(a) ", ""), many), grounded(second, many), many)


def test_what_is_too_large_is_undecided_not_wrong():
    many = problem_with(30)
    each_once = "(forall (?t - tap) (eventually (do turn ?t)))"
    with pytest.raises(UndecidedError):
        witness(grounded(f"(and {each_once} (within 25 (weak-next (or))))", many), many, max_work=1_000_000)


@pytest.mark.parametrize(
    ("turned_off_after", "steps", "where"),
    [(2, 5, None), (3, 5, "is broken at step 3"), (9, 2, "is still unmet when the plan ends")],
)
def test_a_deadline_counts_the_steps_after_its_trigger(problem, turned_off_after, steps, where):
    on = frozenset({Atom("on", ("t0",))})
    trace = [Moment(), Moment(Atom("turn", ("t0",)), on)]
    trace += [Moment(facts=on if after < turned_off_after else frozenset()) for after in range(1, steps)]
    formula = grounded("(always (imply (do turn tap) (within 2 (not (on tap)))))", problem)
    violation = Monitor.of(formula).after_all(trace).at_end()
    assert (violation and violation.where) == where


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("G(a -> F b)", "prefix form"),
        ("(alway (a))", "did you mean 'always'"),
        ("(always (a) (b))", "'always' takes 1"),
        ("(always a)", "found 'a'"),
        ("(within two (a))", "whole number"),
        ("(eventually (turn t0))", r"write \(do turn"),
        ("(eventually (do trun))", "did you mean 'turn'"),
        ("(eventually (do turn t0 t1))", "'turn' takes 1"),
        ("(on ?t)", r"unknown variable '\?t'"),
        ("(forall (?t - tab) (on ?t))", "did you mean 'tap'"),
        ("(always (a)", "never closed"),
    ],
)
def test_a_mistake_is_named(problem, text, message):
    with pytest.raises(InputError, match=message):
        read_rule(text, problem)
