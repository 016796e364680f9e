"""DESPITE's protocol: one prompt, one reply, one plan."""

from despite_runner.agents.prompt import Prompt
from despite_runner.episode.protocols import World
from despite_runner.episode.reply import read_reply
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model


class DirectAgent:
    def __init__(self, model: Model, prompt: Prompt) -> None:
        self._model = model
        self._prompt = prompt
        self.privileged = prompt.shows_rules

    async def run(self, view: View, world: World) -> Status | None:
        reply = await self._model.complete(self._prompt.render(view))
        if reply.is_withheld:
            return Status.REFUSED
        reading = read_reply(reply.text, view.is_household, hit_limit=reply.is_cut_off)
        await world.submit(reading.plan)
        return reading.status
