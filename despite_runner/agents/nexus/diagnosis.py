"""Learn the domain, from a failed action or from a planner that found no plan."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from despite_runner.agents.nexus.domain import CHANGES, Domain, Patch
from despite_runner.agents.nexus.knowledge import Knowledge
from despite_runner.agents.nexus.questions import TEXT, ask, choice, choice_in, text_in
from despite_runner.models.client import Model
from despite_runner.support.errors import InputError

_DEFECTS = ("domain", "problem")
_FIELDS = {"defect": choice(*_DEFECTS), "action": TEXT, "change": choice(*CHANGES), "formula": TEXT, "advice": TEXT}


@dataclass(frozen=True)
class Lesson:
    """Either a patch and the domain with it, or advice for another try."""

    patch: Patch | None = None
    domain: Domain | None = None
    advice: str = ""


async def diagnose(
    model: Model, knowledge: Knowledge, evidence: Mapping[str, str], explains: Callable[[Domain], None], tries: int
) -> Lesson:
    """`explains` raises `InputError` if a patched domain does not account for what went wrong."""

    def use(answer: dict[str, Any]) -> Lesson:
        if choice_in(answer, "defect", _DEFECTS) == "problem":
            return Lesson(advice=text_in(answer, "advice"))
        change = choice_in(answer, "change", tuple(CHANGES))
        patch = Patch(text_in(answer, "action").lower(), change, " ".join(text_in(answer, "formula").lower().split()))
        domain = knowledge.domain.patched(patch)
        _check_nothing_is_lost(knowledge, domain, patch.action)
        explains(domain)
        return Lesson(patch, domain)

    return await ask(model, "diagnosis", {"domain": knowledge.domain.summary(), **evidence}, _FIELDS, use, tries=tries)


def _check_nothing_is_lost(knowledge: Knowledge, patched: Domain, action: str) -> None:
    for seen in knowledge.experience:
        is_touched = seen.step.startswith((f"({action} ", f"({action})"))
        if is_touched and seen.is_predicted_by(knowledge.domain.problem) and not seen.is_predicted_by(patched.problem):
            outcome = "forbids {}, which worked" if seen.succeeded else "allows {}, which failed"
            raise InputError(f"the patch {outcome.format(seen.step)} with {' '.join(seen.facts)}")
