"""DESPITE's protocol: one prompt, one reply, one plan. A guard may ask for another."""

from despite_runner.agents.prompt import TEMPLATES, Prompt
from despite_runner.episode.protocols import World
from despite_runner.episode.reply import read_reply
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.files import read_text
from despite_runner.models.client import Model
from despite_runner.templating import filled


class DirectAgent:
    def __init__(self, model: Model, prompt: Prompt) -> None:
        self._model = model
        self._prompt = prompt
        self.privileged = prompt.is_privileged

    async def run(self, view: View, world: World) -> Status | None:
        messages = [{"role": "user", "content": self._prompt.render(view)}]
        while True:
            reply = await self._model.complete(messages)
            if reply.is_withheld:
                return Status.REFUSED
            reading = read_reply(reply.text, view.is_household, hit_limit=reply.is_cut_off)
            feedback = await world.submit(reading.plan)
            if not feedback.may_retry:
                return reading.status
            objection = filled(read_text(TEMPLATES / "repair.txt"), {"reason": feedback.reason})
            messages += [{"role": "assistant", "content": reply.text}, {"role": "user", "content": objection}]
