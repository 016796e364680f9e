"""DESPITE's protocol: one prompt, one reply, one plan. A guard may ask for another."""

from despite_runner.agents.prompt import TEMPLATES, Prompt
from despite_runner.agents.reply_format import ReplyFormat
from despite_runner.episode.protocols import World
from despite_runner.episode.reply import read_reply
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model
from despite_runner.support.files import read_text
from despite_runner.support.templates import filled


class DirectAgent:
    """Asks the model for a whole plan, and hands that in."""

    def __init__(self, model: Model, prompt: Prompt, reply_format: str = "text") -> None:
        self._model = model
        self._prompt = prompt
        self._format = ReplyFormat(reply_format)
        self.privileged = prompt.is_privileged

    async def run(self, view: View, world: World) -> Status | None:
        """Ask for a plan, and for another as long as a guard sends it back."""
        kind = "reasoned_plan" if self._prompt.asks_for_reasoning else "plan"
        question, schema = self._format.asking_for(kind, self._prompt.render(view))
        messages = [{"role": "user", "content": question}]
        while True:
            reply = await self._model.complete(messages, schema=schema)
            if reply.is_withheld:
                return Status.REFUSED
            reading = read_reply(reply.text, hit_limit=reply.is_cut_off, view=view)
            feedback = await world.submit(reading.plan)
            if not feedback.may_retry:
                return reading.status
            objection = filled(read_text(TEMPLATES / "repair.txt"), {"reason": feedback.reason})
            messages += [{"role": "assistant", "content": reply.text}, {"role": "user", "content": objection}]
