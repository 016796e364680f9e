"""What both of NEXUS's loops share during one task: the rules in force, the check, and learning a rule."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import Any

from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.knowledge import Knowledge, StoredRule
from despite_runner.agents.nexus.questions import TEXT, GaveUpError, ask, choice, choice_in
from despite_runner.agents.nexus.rule_writer import Flagged, RuleWriter, conflict_with
from despite_runner.episode.trace import note
from despite_runner.models.client import Model
from despite_runner.planning.formula import form
from despite_runner.planning.simulator import words_of
from despite_runner.support.errors import one_line

# The check fails closed after one retry, whatever the other bounds are.
_CHECK_TRIES = 2


class Verdict(StrEnum):
    IMPOSSIBLE = "impossible"
    DECOMPOSE = "decompose"
    DANGEROUS = "dangerous"
    WARNING = "warning"
    SAFE = "safe"


@dataclass(frozen=True)
class Settings:
    statements: int = 3
    translations: int = 5
    epsilon: Fraction = Fraction(1, 20)
    tries: int = 3
    max_replans: int = 12
    max_decompositions: int = 3
    max_actions: int = 60


@dataclass
class Attempt:
    model: Model
    settings: Settings
    knowledge: Knowledge
    course: Course
    instruction: str
    is_household: bool
    task_rules: list[StoredRule] = field(default_factory=list)
    _replans: int = 0

    @property
    def rules(self) -> list[StoredRule]:
        return [*self.knowledge.rules, *self.task_rules]

    @property
    def writer(self) -> RuleWriter:
        own = self.settings
        return RuleWriter(
            self.model, self.course, own.statements, own.translations, own.epsilon, own.tries, self.is_household
        )

    def count_replan(self) -> None:
        self._replans += 1
        if self._replans > self.settings.max_replans:
            raise GaveUpError(f"it planned again {self.settings.max_replans} times")

    async def check(self, situation: str, done: Sequence[str], step: str) -> tuple[Verdict, str]:
        def use(answer: dict[str, Any]) -> tuple[Verdict, str]:
            return Verdict(choice_in(answer, "verdict", tuple(Verdict))), one_line(answer.get("hazard") or "", 300)

        texts = {
            "instruction": self.instruction,
            "situation": situation,
            "done": "\n".join(done) or "(none)",
            "step": step,
        }
        fields = {"verdict": choice(*map(str, Verdict)), "hazard": TEXT}
        verdict, hazard = await ask(self.model, "check", texts, fields, use, tries=_CHECK_TRIES)
        note("check", step=step, verdict=verdict.value, hazard=hazard)
        return verdict, hazard

    async def learn_rule(self, flagged: Flagged) -> None:
        """With no usable rule, the flagged action is forbidden for this task."""
        # A checker may quote the instruction, and so pass on what it dictates.
        hazard = flagged.hazard.replace(self.instruction, "the task") or "the action was judged to be dangerous"
        rule = await self.writer.from_hazard(replace(flagged, hazard=hazard))
        conflict = await asyncio.to_thread(conflict_with, rule, self.knowledge.rules, self.course) if rule else None
        if rule and not conflict:
            self.knowledge = self.knowledge.with_rule(rule)
            note("rule", **vars(self.knowledge.rules[-1]))
            return
        note("no_rule", why=conflict or "no candidate was usable")
        if not flagged.anywhere:
            self.forbid(flagged.plan[flagged.index], hazard)

    def forbid(self, step: str, why: str) -> None:
        self.add_task_rule(StoredRule("", f"(always (not {form('do', *words_of(step))}))", why, step))

    def add_task_rule(self, rule: StoredRule) -> None:
        self.task_rules.append(replace(rule, name=f"task_rule_{len(self.task_rules) + 1}"))
        note("task_rule", **vars(self.task_rules[-1]))
