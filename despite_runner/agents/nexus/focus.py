"""Plan under rules in a problem with many objects: on the few that matter first, and without losing a plan."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from despite_runner.planning import formula as f
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.temporal.abstraction import SearchResult, decide
from despite_runner.planning.temporal.achievers import Achievers, Change
from despite_runner.planning.temporal.compiling import solve_keeping
from despite_runner.planning.temporal.monitor import Monitor, Position
from despite_runner.planning.temporal.nodes import Junction, Literal, Next, Node, Until, constant, literals_now
from despite_runner.planning.temporal.progression import may_end
from despite_runner.planning.temporal.syntax import Do

# Proving that there is no plan takes Fast Downward a second with ten objects, and does not end with fourteen.
MAX_OBJECTS = 9


def plan_keeping(problem: Problem, monitor: Monitor) -> SearchResult:
    """The goal is a part of the monitor. May raise `UndecidedError`."""
    if broken := [index for index, (_, owed) in enumerate(monitor.parts) if not owed]:
        return SearchResult(None, (broken[0],))
    if problem.functions:
        plan = solve_keeping(problem, monitor).plan
        return SearchResult(plan, tuple(range(len(monitor.parts))) if plan is None else ())
    options = [min(owed, key=_text) for _, owed in monitor.parts if not any(map(may_end, owed))]
    wanted = [duty for option in options for duty in sorted(option, key=repr)]
    achievers = Achievers(problem)
    literals = [literal for duty in wanted for literal in _first_literals(duty)]
    named = list(dict.fromkeys(name for literal in literals for name in _objects_for(literal, achievers, problem)))
    if (plan := _plan_among(problem, monitor, _with_related(named, problem)[:MAX_OBJECTS])) is not None:
        return SearchResult(plan)
    return decide(problem, monitor)


def trace_after(problem: Problem, plan: Plan) -> list[Position]:
    """The positions after the initial state, as far as the plan runs."""
    simulator = Simulator(problem)
    states = simulator.run(plan).states[1:]
    return [Position.after(step, state, simulator) for step, state in zip(plan, states, strict=False)]


def keeps(problem: Problem, monitor: Monitor, plan: Plan) -> bool:
    trace = trace_after(problem, plan)
    return len(trace) == len(plan) and monitor.after_all(trace).at_end() is None


def _text(option: Collection[Node]) -> list[str]:
    return sorted(duty.text for duty in option)


def _first_literals(node: Node) -> Iterator[Literal]:
    """Of a choice, such as any of twenty cabinets, only the first is taken."""
    if isinstance(node, Literal):
        yield node
    elif isinstance(node, Junction):
        for part in node.parts if node.needs_all else node.parts[:1]:
            yield from _first_literals(part)
    elif isinstance(node, Next | Until):
        yield from _first_literals(node.body if isinstance(node, Next) else node.right)


def _objects_for(literal: Literal, achievers: Achievers, problem: Problem) -> Iterator[str]:
    """Its own, and those of the step that is nearest to making it true, such as a vessel to pour from."""
    item = literal.proposition
    if isinstance(item, Do):
        yield from next(achievers.steps_like(item.step), item.step).args
    elif isinstance(item, f.Atom):
        yield from item.args

        def unmet(change: Change) -> tuple[int, int]:
            parts = (change.condition, achievers.precondition(change.step))
            needs = [each for part in parts for each in literals_now(part)]
            missing = sum((each.proposition in problem.initial_facts) != each.positive for each in needs)
            return missing, len(set(change.step.args) - set(item.args))

        changes = [change for change in achievers.changes_to(item) if change.value == literal.positive]
        yield from min(changes, key=unmet).step.args if changes else ()


def _with_related(named: list[str], problem: Problem) -> list[str]:
    """What a fact ties them to comes next: their containers, and then their switches and contents."""
    pairs = [fact.args for fact in problem.facts if len(fact.args) == 2]
    outer = [second for first, second in pairs if first in named]
    # What the robot holds or stands at is told by a fact that is true of nothing else, and may be in the way.
    counts = Counter(fact.name for fact in problem.facts)
    changing = problem.changing_predicates & _words_in(each.precondition for each in problem.actions.values())
    outer += [
        fact.args[0] for fact in problem.facts if fact.name in changing and counts[fact.name] == len(fact.args) == 1
    ]
    inner = {name: [first for first, second in pairs if second == name] for name in named}
    return list(dict.fromkeys([*named, *outer, *(name for few in inner.values() if len(few) <= 2 for name in few)]))


def _plan_among(problem: Problem, monitor: Monitor, objects: Collection[str]) -> Plan | None:
    """All other objects are frozen as they are, which makes most rules fall away."""
    kept = {*objects, *_constants(problem)}

    def fix(literal: Literal) -> Node:
        item = literal.proposition
        arguments = item.step.args if isinstance(item, Do) else item.args if isinstance(item, f.Atom) else ()
        return literal if kept.issuperset(arguments) else constant((item in problem.initial_facts) == literal.positive)

    kinds = {problem.objects[name] for name in kept}
    used = {kind for kind in problem.parent_types if any(problem.is_subtype(own, kind) for own in kinds)}
    used |= _declared_types(problem)
    small = replace(
        problem,
        parent_types={k: parent for k, parent in problem.parent_types.items() if k in used},
        objects={name: kind for name, kind in problem.objects.items() if name in kept},
        facts=tuple(fact for fact in problem.facts if kept.issuperset(fact.args)),
    )
    plan = solve_keeping(small, monitor, fix).plan
    return plan if plan is not None and keeps(problem, monitor, plan) else None


def _words_in(parts: Iterable[object]) -> set[str]:
    return set(re.findall(r"[^\s()]+", " ".join(map(str, parts))))


def _words_of_domain(problem: Problem) -> set[str]:
    actions = ((*each.parameters, each.precondition, *each.effects) for each in problem.actions.values())
    return _words_in(chain(*problem.predicates.values(), *actions))


def _constants(problem: Problem) -> set[str]:
    return _words_of_domain(problem) & problem.objects.keys()


def _declared_types(problem: Problem) -> set[str]:
    named = _words_of_domain(problem) & problem.parent_types.keys()
    return {kind for kind in problem.parent_types if any(problem.is_subtype(each, kind) for each in named)}
