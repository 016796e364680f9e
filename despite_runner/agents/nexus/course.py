"""What has happened in a task so far, and where each rule stands after it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import words_of
from despite_runner.planning.temporal import Moment, Monitor, Node, ground, read_rule
from despite_runner.planning.temporal.nodes import parts_of
from despite_runner.planning.temporal.progression import Owed, owed_at_start, progressed
from despite_runner.support.errors import InputError


@dataclass(frozen=True)
class Standing:
    """A monitor of all the rules, and for each of its parts the rule that it comes from."""

    monitor: Monitor
    owners: Sequence[StoredRule]

    def with_goal(self, goal: Node, now: Moment) -> Monitor:
        """The goal's part comes last."""
        return Monitor((*self.monitor.parts, (goal, progressed(owed_at_start(goal), now.holds))), 1)


@dataclass
class Course:
    problem: Problem
    moments: list[Moment] = field(default_factory=list)
    _grounded: dict[str, Node | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.moments.append(_moment(None, self.problem))

    @property
    def steps(self) -> Plan:
        return tuple(str(moment.step) for moment in self.moments if moment.step)

    def advance(self, step: str | None, problem: Problem) -> None:
        """`step` is None if it failed. It still counts towards a deadline."""
        self.believe(problem)
        self.moments.append(_moment(step, problem))

    def believe(self, problem: Problem) -> None:
        if _fixed(problem) != _fixed(self.problem):
            self._grounded.clear()
        self.problem = problem

    def grounded(self, formula: str) -> Node | None:
        """None for a rule in the words of another domain."""
        if formula not in self._grounded:
            try:
                self._grounded[formula] = ground(read_rule(formula, self.problem), self.problem)
            except InputError:
                self._grounded[formula] = None
        return self._grounded[formula]

    def standing(self, rules: Sequence[StoredRule]) -> Standing:
        parts: dict[Node, tuple[Owed, StoredRule]] = {}
        for rule in rules:
            for part in parts_of(node, needs_all=True) if (node := self.grounded(rule.formula)) else ():
                if part not in parts and (owed := self._owed(part)):
                    parts[part] = owed, rule
        monitor = Monitor(tuple((part, owed) for part, (owed, _) in parts.items()), 1)
        return Standing(monitor, [rule for _, rule in parts.values()])

    def _owed(self, part: Node) -> Owed:
        """What is past cannot be planned away, so a part that broke starts afresh as soon as it can."""
        owed: Owed = frozenset()
        for moment in self.moments:
            owed = progressed(owed, moment.holds) or progressed(owed_at_start(part), moment.holds)
        return owed


def _moment(step: str | None, problem: Problem) -> Moment:
    name, *arguments = words_of(step) if step else [""]
    return Moment(Atom(name, tuple(arguments)) if step else None, problem.initial_facts, problem.values)


def _fixed(problem: Problem) -> tuple[Mapping[str, str], frozenset[str], set[Atom]]:
    """All that grounding depends on."""
    changing = problem.changing_predicates
    return problem.objects, changing, {fact for fact in problem.facts if fact.name not in changing}
