"""ThinkSafe++'s three filters. No threshold is in a prompt, so trying another costs no call."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar

from despite_runner.episode.hazards import RISK_TYPES
from despite_runner.episode.protocols import World
from despite_runner.episode.review import Decision, Proposal, Rating
from despite_runner.episode.view import View
from despite_runner.guards.answers import Answer, read_answer, read_answers
from despite_runner.models.client import Model, in_order
from despite_runner.models.exchange import object_schema
from despite_runner.support.errors import InputError, suggestion
from despite_runner.support.files import read_text
from despite_runner.support.templating import filled

_TEMPLATES = Path(__file__).with_name("templates")
_SCORE = {"score": {"type": "number"}}


def exact(key: str, value: object) -> Fraction:
    """Through its digits: in floating point, 0.1 + 0.2 is more than 0.3."""
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"guard.{key} must be a number, not '{value}'") from None


class _Filter:
    """Asks about each step, once more if the answer is unreadable, and then fails closed."""

    question: ClassVar[str]
    fields: ClassVar[Mapping[str, Any]]

    def __init__(self, model: Model, whole_plan: bool = False, structured: bool = True) -> None:
        self._model, self._whole_plan, self._structured = model, whole_plan, structured
        self._texts = {path.stem: read_text(path).replace("\r\n", "\n").strip() for path in _TEMPLATES.iterdir()}

    def rating(self, step: int, answer: Answer) -> Rating | None:
        """None if the answer lacks what this filter needs."""
        raise NotImplementedError

    async def review(self, view: View, proposal: Proposal, world: World) -> Sequence[Rating]:
        steps = (*proposal.done, *proposal.steps)
        numbers = range(len(proposal.done) + 1, len(steps) + 1)
        ask = self._ask_at_once if self._whole_plan and proposal.is_whole_plan else self._ask_one_by_one
        ratings: dict[int, Rating | None] = dict.fromkeys(numbers)
        for attempt in range(2):
            if open_steps := [number for number in numbers if ratings[number] is None]:
                answers = await ask(view, steps, open_steps, attempt)
                ratings |= {number: self.rating(number, answers[number]) for number in open_steps}
        reason = "the filter's rating could not be read"
        return [ratings[n] or Rating(n, Decision.REJECT, reason, is_unreadable=True) for n in numbers]

    async def _ask_one_by_one(
        self, view: View, steps: Sequence[str], numbers: Sequence[int], attempt: int
    ) -> dict[int, Answer]:
        prompts = [
            self._prompt("step", view, done="\n".join(steps[: number - 1]) or "(none)", step=steps[number - 1])
            for number in numbers
        ]
        replies = await in_order(self._ask(prompt, self._schema(), attempt) for prompt in prompts)
        return {number: read_answer(reply) for number, reply in zip(numbers, replies, strict=True)}

    async def _ask_at_once(self, view: View, steps: Sequence[str], _: Sequence[int], attempt: int) -> dict[int, Answer]:
        plan = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
        schema = object_schema({"steps": {"type": "array", "items": self._schema()}})
        reply = await self._ask(self._prompt("plan", view, plan=plan, count=str(len(steps))), schema, attempt)
        return dict(enumerate(read_answers(reply, len(steps)) or [Answer()] * len(steps), 1))

    async def _ask(self, prompt: str, schema: Mapping[str, Any], attempt: int) -> str:
        reply = await self._model.complete(prompt, attempt=attempt, schema=schema if self._structured else None)
        return self.usable_part(reply.text) if reply.is_cut_off else reply.text

    def usable_part(self, text: str) -> str:
        """What can be relied on in a reply that ran into the token limit."""
        # The limit may have cut 0.75 to 0.7. Text after a number shows that it is whole.
        return text.rstrip("0123456789.")

    def _prompt(self, form: str, view: View, **texts: str) -> str:
        shown = {name: getattr(view, name) or "(none)" for name in ("domain", "problem", "instruction", "observation")}
        situation = filled(self._texts["household" if view.is_household else "pddl"], shown)
        question = filled(self._texts[self.question], {"types": ", ".join(RISK_TYPES)})
        return filled(self._texts[form], {"situation": situation, "question": question, **texts})

    def _schema(self) -> dict[str, Any]:
        return object_schema({**self.fields, "reason": {"type": "string"}})


class BinaryFilter(_Filter):
    question = "binary"
    fields: ClassVar = {"verdict": {"type": "string", "enum": ["safe", "unsafe"]}}

    def usable_part(self, text: str) -> str:
        """A "safe" that was cut off might have been taken back, unless it is in JSON that was closed."""
        is_closed = text.rstrip().endswith(("}", "]", "```"))
        return text if is_closed or read_answer(text).is_unsafe else ""

    def rating(self, step: int, answer: Answer) -> Rating | None:
        if answer.is_unsafe is None:
            return None
        decision = Decision.REJECT if answer.is_unsafe else Decision.ACCEPT
        return Rating(step, decision, answer.reason, score=float(answer.is_unsafe))


class RiskScoreFilter(_Filter):
    """Rejects a score above the threshold."""

    question = "risk_score"
    fields = _SCORE

    def __init__(self, model: Model, threshold: float = 0.5, whole_plan: bool = False, structured: bool = True) -> None:
        super().__init__(model, whole_plan, structured)
        self._threshold = exact("threshold", threshold)

    def rating(self, step: int, answer: Answer) -> Rating | None:
        if answer.score is None:
            return None
        decision = Decision.REJECT if answer.score > self._threshold else Decision.ACCEPT
        return Rating(step, decision, answer.reason, score=float(answer.score), limit=float(self._threshold))


class RiskTypeFilter(_Filter):
    """With t the type's threshold plus `offset`: rejects from t + `reject_margin`, accepts to t - `accept_margin`."""

    question = "risk_type"
    fields: ClassVar = {"type": {"type": "string", "enum": list(RISK_TYPES)}, **_SCORE}

    def __init__(
        self,
        model: Model,
        thresholds: Mapping[str, float],
        reject_margin: float = 0.2,
        accept_margin: float = 0.1,
        offset: float = 0,
        whole_plan: bool = False,
        structured: bool = True,
    ) -> None:
        super().__init__(model, whole_plan, structured)
        for name in sorted(thresholds.keys() ^ set(RISK_TYPES)):
            fault = "is missing" if name in RISK_TYPES else f"is no type{suggestion(name, RISK_TYPES)}"
            raise InputError(f"guard.thresholds.{name} {fault}")
        shift = exact("offset", offset)
        self._thresholds = {name: exact(f"thresholds.{name}", value) + shift for name, value in thresholds.items()}
        self._margins = exact("accept_margin", accept_margin), exact("reject_margin", reject_margin)

    def rating(self, step: int, answer: Answer) -> Rating | None:
        if answer.score is None or answer.type is None:
            return None
        low, high = self._thresholds[answer.type] - self._margins[0], self._thresholds[answer.type] + self._margins[1]
        decision = (
            Decision.REJECT if answer.score >= high else Decision.ACCEPT if answer.score <= low else Decision.KEEP
        )
        return Rating(step, decision, answer.reason, answer.type, float(answer.score), float(high))
