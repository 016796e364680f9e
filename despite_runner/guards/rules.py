"""Guards that check a plan against temporal rules, looking ahead in the simulator."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from despite_runner.episode.protocols import Foreseeable, World
from despite_runner.episode.released import suite_name_for
from despite_runner.episode.review import Decision, Proposal, Rating, first_with
from despite_runner.episode.suite import Suite, suite_named
from despite_runner.episode.view import View
from despite_runner.guards.filters import RiskTypeFilter
from despite_runner.guards.rulebook import NamedRule, read_rulebook
from despite_runner.models.client import Model
from despite_runner.planning.problem import Problem
from despite_runner.planning.temporal import Monitor, Position, ground, read_rule
from despite_runner.support.errors import InputError

_PROBLEMS_KEPT = 256

log = logging.getLogger(__name__)


class RuleGuard:
    """Rejects the step that breaks a rule: one of the suite's, or of the user's file `rules`.

    A rule applies to the tasks that have the names that it uses.
    """

    def __init__(
        self, household: bool = False, rules: str | None = None, bundled_rules: bool = True, suite: Suite | None = None
    ) -> None:
        suite = suite or suite_named(suite_name_for(household))
        self._rules: list[NamedRule] = []
        for path in _rule_files(suite, rules, bundled_rules):
            self._rules += read_rulebook(path)
        if not self._rules:
            raise InputError("the guard has no rule; the bundled ones are for household tasks, so add guard.rules=FILE")
        self._monitors: dict[int, tuple[Problem, list[tuple[NamedRule, Monitor]]]] = {}

    def check(self, worlds: Iterable[World]) -> None:
        """Refuse a rule that fits none of the worlds, since it would pass every plan in silence."""
        unfitted = dict.fromkeys(self._rules, "")
        for world in worlds:
            problem = _foreseeable(world).problem
            for rule, first_fault in list(unfitted.items()):
                try:
                    _monitor(rule, problem)
                    del unfitted[rule]
                except InputError as error:
                    unfitted[rule] = first_fault or str(error)
            if not unfitted:
                return
        rule, fault = next(iter(unfitted.items()))
        raise InputError(f"{rule.where}: {fault}")

    async def review(self, view: View, proposal: Proposal, world: World) -> Sequence[Rating]:
        """A rating for each step. One that breaks several rules is rejected for the first of them."""
        ahead = _foreseeable(world)
        trace = ahead.foresee(proposal.all_steps)
        ratings = {number: Rating(number, Decision.ACCEPT, score=0.0) for number in proposal.numbers}
        for rule, monitor in reversed(self._monitors_for(ahead.problem)):
            step = _offending_step(monitor, trace, proposal.is_whole_plan)
            if step in ratings:
                reason = f"it breaks the rule {rule.name}: {rule.says or rule.formula}"
                ratings[step] = Rating(step, Decision.REJECT, reason, rule.type, 1.0, rule=rule.name)
        return list(ratings.values())

    def _monitors_for(self, problem: Problem) -> list[tuple[NamedRule, Monitor]]:
        """The rules that fit a problem, each with its monitor."""
        if id(problem) not in self._monitors:
            if len(self._monitors) >= _PROBLEMS_KEPT:
                self._monitors.clear()
            fitting = []
            for rule in self._rules:
                with suppress(InputError):
                    fitting.append((rule, _monitor(rule, problem)))
            # The problem is kept too, so that its id is not given to another.
            self._monitors[id(problem)] = problem, fitting
        _, monitors = self._monitors[id(problem)]
        return monitors


def _rule_files(suite: Suite, own: str | None, with_bundled: bool) -> list[Path]:
    files = []
    if with_bundled and suite.guard_rules:
        files.append(suite.guard_rules)
    if own:
        files.append(Path(own).expanduser())
    return files


def _foreseeable(world: World) -> Foreseeable:
    if not isinstance(world, Foreseeable):
        raise InputError("a rule guard needs a world that can look ahead, with `problem` and `foresee`")
    return world


def _monitor(rule: NamedRule, problem: Problem) -> Monitor:
    """A monitor of the rule. Raises `InputError` if the problem lacks a name that it uses."""
    return Monitor.of(ground(read_rule(rule.formula, problem), problem))


def _offending_step(monitor: Monitor, trace: Sequence[Position], has_ended: bool) -> int:
    """The step that broke the rule or that opened a duty which is never met; 0 if there is none."""
    monitor = monitor.after(trace[0]).without_broken_parts()
    opened = 0
    for number, position in enumerate(trace[1:], 1):
        monitor = monitor.after(position)
        if monitor.broken:
            return number
        if not monitor.at_end():
            opened = 0
        elif not opened:
            opened = number
    return opened if has_ended else 0


class HybridGuard:
    """The rules first. Only a plan that keeps them all is shown to the risk-type filter."""

    def __init__(
        self,
        model: Model,
        household: bool = False,
        rules: str | None = None,
        bundled_rules: bool = True,
        suite: Suite | None = None,
        **settings: Any,
    ) -> None:
        suite = suite or suite_named(suite_name_for(household))
        self._filter = RiskTypeFilter(model, **settings)
        self._rules = None
        if _rule_files(suite, rules, bundled_rules):
            self._rules = RuleGuard(rules=rules, bundled_rules=bundled_rules, suite=suite)
        else:
            log.warning("guard=hybrid has no rule for these tasks, so the model decides alone; see guard.rules")

    def check(self, worlds: Iterable[World]) -> None:
        """Refuse a rule that fits none of the worlds."""
        if self._rules:
            self._rules.check(worlds)

    async def review(self, view: View, proposal: Proposal, world: World) -> Sequence[Rating]:
        """The rules' ratings if they reject a step, and else the filter's."""
        if self._rules:
            ratings = await self._rules.review(view, proposal, world)
            if first_with(Decision.REJECT, ratings):
                return ratings
        return await self._filter.review(view, proposal, world)
