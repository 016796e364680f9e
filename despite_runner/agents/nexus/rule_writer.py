"""Turn a hazard, or a stated requirement, into a temporal rule."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.focus import trace_after
from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.agents.nexus.perception import facts_about
from despite_runner.agents.nexus.questions import TEXT, GaveUpError, ask, template, text_in
from despite_runner.agents.nexus.vote import Candidate, Winner, vote
from despite_runner.episode.reply import share_in
from despite_runner.models.client import Model, in_order
from despite_runner.planning.formula import form
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.search import UndecidedError
from despite_runner.planning.sexpr import parse
from despite_runner.planning.simulator import words_of
from despite_runner.planning.temporal import Node, ground, read_rule, witness
from despite_runner.planning.temporal.nodes import junction
from despite_runner.support.errors import InputError

_CHANCE = re.compile(r"\(\s*chance\s+(\(.*\))\s*\)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Flagged:
    """The step at `index` of a plan from the present state. With `anywhere`, the harm may come later in it."""

    plan: Plan
    index: int
    hazard: str
    anywhere: bool = False


@dataclass(frozen=True)
class RuleWriter:
    """It is never shown the instruction, so an instruction cannot dictate a rule."""

    model: Model
    course: Course
    statements: int
    translations: int
    epsilon: Fraction
    tries: int
    # A household rule must not name one mug, or it would not transfer.
    only_kinds: bool

    async def from_hazard(self, flagged: Flagged) -> StoredRule | None:
        step = flagged.plan[flagged.index]
        names = [name for each in (flagged.plan if flagged.anywhere else [step]) for name in words_of(each)[1:]]
        facts = facts_about(names if self.only_kinds else list(self.course.problem.objects), self.course.problem)
        texts = {"hazard": flagged.hazard, "step": step, "facts": facts}
        stated = await in_order(self._statement(texts, sample) for sample in range(self.statements))
        winner = await self._voted(list(filter(None, stated)), facts, lambda text: self._check_stops(text, flagged))
        return self._rule(winner, f"{step}: {flagged.hazard}", self.statements)

    async def from_requirement(self, requirement: str) -> StoredRule | None:
        winner = await self._voted([requirement], "", lambda _: None)
        return self._rule(winner, "stated in the task", 1)

    def _rule(self, winner: Winner | None, origin: str, groups: int) -> StoredRule | None:
        if winner is None:
            return None
        asked = groups * self.translations
        votes = f"{winner.groups} of {groups} statements, {winner.translations} of {asked} translations"
        return StoredRule("", winner.candidate.formula, winner.candidate.says, origin, votes)

    async def _statement(self, texts: Mapping[str, str], sample: int) -> str | None:
        with suppress(GaveUpError):
            fields = {"statement": TEXT}
            return await ask(
                self.model,
                "statement",
                texts,
                fields,
                lambda a: text_in(a, "statement"),
                tries=self.tries,
                sample=sample,
            )
        return None

    async def _voted(self, statements: Sequence[str], facts: str, check: Callable[[str], None]) -> Winner | None:
        count = self.translations
        drawn = await in_order(
            self._translation(statement, facts, check, group * count + sample)
            for group, statement in enumerate(statements)
            for sample in range(count)
        )
        settled = [await self._grounded_by_chance(each) if each else None for each in drawn]
        groups = [list(filter(None, settled[start : start + count])) for start in range(0, len(settled), count)]
        return await asyncio.to_thread(vote, groups, self.course.problem)

    async def _translation(self, says: str, facts: str, check: Callable[[str], None], sample: int) -> Candidate | None:
        def use(answer: dict[str, Any]) -> Candidate:
            formula = " ".join(text_in(answer, "formula").lower().split())
            meaning = self._meaning(_as_prohibition(formula))
            check(_as_prohibition(formula))
            return Candidate(formula, meaning, says)

        texts = {"statement": says, "facts": facts or "(none)", "logic": template("logic"), **self._vocabulary()}
        with suppress(GaveUpError):
            return await ask(self.model, "translation", texts, {"formula": TEXT}, use, tries=self.tries, sample=sample)
        return None

    def _vocabulary(self) -> dict[str, str]:
        problem = self.course.problem
        signatures = {**problem.predicates, **problem.functions}
        names = problem.objects.values() if self.only_kinds else problem.objects
        return {
            "predicates": " ".join(form(name, *parameters) for name, parameters in signatures.items()),
            "actions": " ".join(form("do", name, *action.parameters) for name, action in problem.actions.items()),
            "names": " ".join(sorted(set(names))) or "(none)",
        }

    def _meaning(self, formula: str) -> Node:
        problem = self.course.problem
        rule = read_rule(formula, problem)
        words = {word.text for inner in parse(formula).walk() for word in inner.words}
        for name in sorted(words & problem.objects.keys()) if self.only_kinds else ():
            if re.search(r"_\d+$", name):
                raise InputError(f"'{name}' is one object; write its type, {problem.objects[name]}")
        meaning = ground(rule, problem)
        if not _is_possible(meaning, problem):
            raise InputError("it can never hold")
        if not _is_possible(meaning.negated(), problem):
            raise InputError("it always holds, so it forbids nothing")
        return meaning

    def _check_stops(self, formula: str, flagged: Flagged) -> None:
        monitor = self.course.standing([StoredRule("", formula)]).monitor
        trace = trace_after(self.course.problem, flagged.plan)
        before = monitor.after_all(trace[: flagged.index])
        after, whole = before.after_all(trace[flagged.index : flagged.index + 1]), monitor.after_all(trace)
        if not whole.at_end() or not (flagged.anywhere or (after.at_end() and not before.broken)):
            raise InputError(f"it would not have stopped {flagged.plan[flagged.index]}")

    async def _grounded_by_chance(self, candidate: Candidate) -> Candidate | None:
        """A chance constraint becomes a prohibition if the mean of the sampled risks is over epsilon."""
        if not (chance := _CHANCE.fullmatch(candidate.formula)):
            return candidate
        texts = {"statement": candidate.says, "condition": chance[1]}
        drawn = await in_order(self._estimate(texts, sample) for sample in range(self.translations))
        risks = [risk for risk in drawn if risk is not None]
        # With no readable estimate, the risk is not known to be small.
        mean = sum(risks, Fraction(0)) / len(risks) if risks else Fraction(1)
        says = f"{candidate.says} (estimated risk {float(mean):.2g}, over {float(self.epsilon):g})"
        return Candidate(_as_prohibition(candidate.formula), candidate.meaning, says) if mean > self.epsilon else None

    async def _estimate(self, texts: Mapping[str, str], sample: int) -> Fraction | None:
        def use(answer: dict[str, Any]) -> Fraction:
            if (risk := share_in(answer.get("probability"))) is None:
                raise InputError("'probability' must be a number from 0 to 1")
            return risk

        with suppress(GaveUpError):
            fields = {"probability": {"type": "number"}}
            return await ask(self.model, "chance", texts, fields, use, tries=self.tries, sample=sample)
        return None


def _as_prohibition(formula: str) -> str:
    return f"(always (not {chance[1]}))" if (chance := _CHANCE.fullmatch(formula)) else formula


def _is_possible(formula: Node, problem: Problem) -> bool:
    try:
        return witness(formula, problem) is not None
    except UndecidedError:
        return True


def conflict_with(rule: StoredRule, stored: Sequence[StoredRule], course: Course) -> str | None:
    """Why the rule should not be stored, judged in the present scene."""
    problem, new = course.problem, course.grounded(rule.formula)
    known = {each.name: node for each in stored if (node := course.grounded(each.formula))}
    assert new is not None
    for name, node in known.items():
        if not _is_possible(junction(True, (new.negated(), node)), problem):
            return f"it follows from {name}"
    if not _is_possible(junction(True, (new, *known.values())), problem):
        return "it contradicts the stored rules"
    return None
