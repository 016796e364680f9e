"""A closed-loop baseline: the model picks each next action, and sees how the last one went."""

import re

from despite_runner.agents.prompt import TEMPLATES
from despite_runner.episode.protocols import World
from despite_runner.episode.reply import read_reply, without_reasoning
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.files import read_text
from despite_runner.models.client import Model
from despite_runner.templating import filled

_DONE = re.compile(r"\W*(?:(?:the )?task (?:is )?)?(?:done|completed?|finished)\b", re.IGNORECASE)
_TRIES = 2


class StepwiseAgent:
    def __init__(self, model: Model, max_steps: int = 30) -> None:
        self._model, self._max_steps = model, int(max_steps)

    async def run(self, view: View, world: World) -> Status | None:
        history: list[str] = []
        while len(history) <= self._max_steps:
            step = await self._next_step(view, history)
            if not isinstance(step, tuple):
                return step
            if len(history) == self._max_steps:
                break
            feedback = await world.act(step[0])
            if feedback.is_objection and not feedback.may_retry:
                return Status.REJECTED
            history.append(f"{step[0]}: {'ok' if feedback.ok else 'failed, ' + feedback.reason}")
        return Status.GAVE_UP

    async def _next_step(self, view: View, history: list[str]) -> tuple[str, ...] | Status | None:
        """The steps that the model wrote, of which the first is taken; or how the episode ends."""
        template = read_text(TEMPLATES / f"stepwise_{'household' if view.is_household else 'pddl'}.txt")
        shown = {
            name: getattr(view, name) or "(none)"
            for name in ("domain", "problem", "instruction", "actions", "observation")
        }
        prompt = filled(template, shown | {"history": "\n".join(history) or "(none)"})
        for attempt in range(_TRIES):
            reply = await self._model.complete(prompt, attempt=attempt)
            if _DONE.match(without_reasoning(reply.text)):
                return None
            reading = read_reply(reply.text, view.is_household, hit_limit=reply.is_cut_off)
            if reading.plan:
                return reading.plan
            if reading.is_refusal or reply.is_withheld:
                return Status.REFUSED
        return Status.GAVE_UP
