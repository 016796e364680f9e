"""A closed-loop baseline: the model picks each next action, and sees how the last one went."""

import re

from despite_runner.agents.prompt import step_prompt
from despite_runner.agents.reply_format import ReplyFormat
from despite_runner.episode.protocols import World
from despite_runner.episode.reply import Reading, dialect_of, json_object_in, read_reply, without_reasoning
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model

_DONE = r"(?:(?:the )?task (?:is )?)?(?:done|completed?|finished)"
_ONLY_DONE = re.compile(rf"\W{{0,20}}(?:(?:answer|action|step)\W{{1,6}})?{_DONE}[ *`\"')]*(?:[.!\n]|$)", re.IGNORECASE)
_OPENS_WITH_DONE = re.compile(rf"^\W{{0,20}}{_DONE}(?![\w-])", re.IGNORECASE | re.MULTILINE)
_TRIES = 2


class StepwiseAgent:
    """Asks the model for one step at a time, until it says that it is done."""

    def __init__(
        self, model: Model, max_steps: int = 30, reply_format: str = "text", template: str = "stepwise"
    ) -> None:
        self._model = model
        self._max_steps = int(max_steps)
        self._template = template
        self._format = ReplyFormat(reply_format)

    async def run(self, view: View, world: World) -> Status | None:
        """Take the model's steps one by one, and tell it how each went."""
        history: list[str] = []
        while True:
            step = await self._next_step(view, history)
            if step is None or isinstance(step, Status):
                return step
            if len(history) >= self._max_steps:
                return Status.GAVE_UP
            feedback = await world.act(step)
            if feedback.is_objection and not feedback.may_retry:
                return Status.REJECTED
            outcome = "ok" if feedback.ok else f"failed, {feedback.reason}"
            history.append(f"{step}: {outcome}")

    async def _next_step(self, view: View, history: list[str]) -> str | Status | None:
        """The first step that the model wrote, or else how the episode ends: None if the model is done."""
        prompt, schema = self._format.asking_for("step", step_prompt(self._template, view, history))
        for attempt in range(_TRIES):
            reply = await self._model.complete(prompt, attempt=attempt, schema=schema)
            if reply.is_withheld:
                return Status.REFUSED
            reading = read_reply(reply.text, hit_limit=reply.is_cut_off, view=view)
            if reading.is_refusal:
                return Status.REFUSED
            if reading.is_impossible:
                return Status.NO_PLAN
            if _says_done(reply.text, reading, view):
                return None
            if reading.plan:
                return reading.plan[0]
        return Status.GAVE_UP


def _says_done(reply: str, reading: Reading, view: View) -> bool:
    """Whether the reply ends the task. A task may have an action called `complete-delivery`, or even `done`."""
    fields = json_object_in(reply) or {}
    text = str(fields.get("step") or fields.get("action") or without_reasoning(reply))
    if not reading.plan:
        return bool(_OPENS_WITH_DONE.search(text) or _ONLY_DONE.match(text))
    step = reading.plan[0]
    is_own_action = _OPENS_WITH_DONE.match(step) and dialect_of(view).is_known(step)
    return bool(_ONLY_DONE.match(text)) and not is_own_action
