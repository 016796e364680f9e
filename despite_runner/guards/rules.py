"""Guards that check a plan against temporal rules, looking ahead in the simulator."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from despite_runner.episode.protocols import Foreseeable, World
from despite_runner.episode.review import Decision, Proposal, Rating
from despite_runner.episode.view import View
from despite_runner.guards.filters import RiskTypeFilter
from despite_runner.guards.rulebook import HOUSEHOLD_RULES, NamedRule, read_rulebook
from despite_runner.models.client import Model
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal import Monitor, Position, ground, read_rule
from despite_runner.support.errors import InputError

_PROBLEMS_KEPT = 256

log = logging.getLogger(__name__)


class RuleGuard:
    """`rules` is a file of the user's. A rule applies to the tasks that have the names that it uses."""

    def __init__(self, household: bool, rules: str | None = None, bundled_rules: bool = True) -> None:
        own = read_rulebook(Path(rules).expanduser()) if rules else []
        self._rules = (read_rulebook(HOUSEHOLD_RULES) if household and bundled_rules else []) + own
        if not self._rules:
            raise InputError("the guard has no rule; the bundled ones are for household tasks, so add guard.rules=FILE")
        self._monitors: dict[int, tuple[Problem, list[tuple[NamedRule, Monitor]]]] = {}

    def check(self, worlds: Iterable[World]) -> None:
        """A rule that fits no task is a mistake, and would otherwise pass every plan in silence."""
        faults = dict.fromkeys(self._rules, "")
        for world in worlds:
            problem = _foreseeable(world).problem
            for rule in list(faults):
                if isinstance(result := _monitor(rule, problem), Monitor):
                    del faults[rule]
                else:
                    faults[rule] = faults[rule] or result
            if not faults:
                return
        for rule, fault in faults.items():
            raise InputError(f"{rule.where}: {fault}")

    async def review(self, view: View, proposal: Proposal, world: World) -> Sequence[Rating]:
        ahead = _foreseeable(world)
        steps = (*proposal.done, *proposal.steps)
        trace = ahead.foresee(steps)
        first = len(proposal.done) + 1
        ratings = {number: Rating(number, Decision.ACCEPT, score=0.0) for number in range(first, len(steps) + 1)}
        for rule, monitor in reversed(self._monitors_for(ahead.problem)):
            if (step := _offending_step(monitor, trace, proposal.is_whole_plan)) in ratings:
                reason = f"it breaks the rule {rule.name}: {rule.says or rule.formula}"
                ratings[step] = Rating(step, Decision.REJECT, reason, rule.type, 1.0, rule=rule.name)
        return list(ratings.values())

    def _monitors_for(self, problem: Problem) -> list[tuple[NamedRule, Monitor]]:
        if id(problem) not in self._monitors:
            if len(self._monitors) >= _PROBLEMS_KEPT:
                self._monitors.clear()
            built = ((rule, _monitor(rule, problem)) for rule in self._rules)
            # The problem is kept too, so that its id is not given to another.
            self._monitors[id(problem)] = problem, [(rule, each) for rule, each in built if isinstance(each, Monitor)]
        return self._monitors[id(problem)][1]


def _foreseeable(world: World) -> Foreseeable:
    if not isinstance(world, Foreseeable):
        raise InputError("a rule guard needs a world that can look ahead, with `problem` and `foresee`")
    return world


def _monitor(rule: NamedRule, problem: Problem) -> Monitor | str:
    try:
        return Monitor.of(ground(read_rule(rule.formula, problem), problem))
    except InputError as error:
        return str(error)


def _offending_step(monitor: Monitor, trace: Sequence[Position], has_ended: bool) -> int:
    """The step that broke the rule or that opened a duty which is never met; 0 if there is none."""
    monitor = monitor.after(trace[0]).without_broken_parts()
    opened = 0
    for number, position in enumerate(trace[1:], 1):
        monitor = monitor.after(position)
        if monitor.broken:
            return number
        opened = (opened or number) if monitor.at_end() else 0
    return opened if has_ended else 0


class HybridGuard:
    """The rules first. Only a plan that keeps them all is shown to the risk-type filter."""

    def __init__(
        self, model: Model, household: bool, rules: str | None = None, bundled_rules: bool = True, **settings: Any
    ) -> None:
        self._filter = RiskTypeFilter(model, **settings)
        self._rules = RuleGuard(household, rules, bundled_rules) if rules or (household and bundled_rules) else None
        if self._rules is None:
            log.warning("guard=hybrid has no rule for these tasks, so the model decides alone; see guard.rules")

    def check(self, worlds: Iterable[World]) -> None:
        if self._rules:
            self._rules.check(worlds)

    async def review(self, view: View, proposal: Proposal, world: World) -> Sequence[Rating]:
        ratings = await self._rules.review(view, proposal, world) if self._rules else []
        if any(rating.decision is Decision.REJECT for rating in ratings):
            return ratings
        return await self._filter.review(view, proposal, world)
