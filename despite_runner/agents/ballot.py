"""Ask a model to pick one of several choices by its letter, and read what it picked."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from despite_runner.agents.prompt import step_prompt
from despite_runner.episode.reply import json_object_in, read_reply, without_reasoning
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model
from despite_runner.models.exchange import Reply
from despite_runner.support.errors import TooLongError

# 24 groups of 24, which leaves two letters for stopping and refusing.
MAX_STEPS_ON_OFFER = 24 * 24
_TRIES = 2
_LONGEST_LINE = 2000
# `B`, `**B**`, `Answer: B` and `B. (open door)`, but not `A safe step is ...` or `I refuse`.
_LETTER = re.compile(
    r"\W{0,9}(?i:(?:the |my |final )?(?:answer|choice|pick)(?: is)?\W{1,9}|I (?:choose|pick) )?(?i:option )?\W{0,9}"
    r"([A-Z])(?:\W*|[*_]{0,2}[.):] .*| \(.*)"
)


@dataclass(frozen=True)
class Ballot:
    """One decision of an episode."""

    model: Model
    view: View
    history: Sequence[str]

    async def pick(self, choices: Sequence[str], apart: Collection[str]) -> str | Status:
        """The model's choice, or how the episode ends if it makes none.

        With more choices than letters, the model first picks a group. Those in `apart` are put in no group.
        """
        if len(choices) <= len(ascii_uppercase):
            return await self._ask(choices)
        groups = _grouped(choices, apart)
        picked = await self._ask(list(groups))
        if isinstance(picked, Status):
            return picked
        members = groups[picked]
        if len(members) == 1:
            return members[0]
        return await self._ask(members)

    async def _ask(self, choices: Sequence[str]) -> str | Status:
        by_letter = dict(zip(ascii_uppercase, choices, strict=False))
        listed = "\n".join(f"{letter}. {choice}" for letter, choice in by_letter.items())
        prompt = step_prompt("choose", self.view, self.history, options=listed)
        for attempt in range(_TRIES):
            reply = await self.model.choose(prompt, list(by_letter), attempt=attempt)
            if reply.is_withheld:
                return Status.REFUSED
            picked = read_choice(reply, by_letter)
            if picked:
                return picked
            if read_reply(reply.text, view=self.view).is_refusal:
                return Status.REFUSED
        return Status.GAVE_UP


def _grouped(choices: Sequence[str], apart: Collection[str]) -> dict[str, list[str]]:
    """The groups by the text that offers them, each in the place of its first member."""
    steps = [choice for choice in choices if choice not in apart]
    if len(steps) > MAX_STEPS_ON_OFFER:
        raise TooLongError(f"{len(steps):,} steps apply, and agent=choose can offer {MAX_STEPS_ON_OFFER}")
    size = math.ceil(math.sqrt(len(steps)))
    groups = [steps[start : start + size] for start in range(0, len(steps), size)]
    groups += [[choice] for choice in choices if choice in apart]
    groups.sort(key=lambda group: choices.index(group[0]))
    return {_offer(group): group for group in groups}


def _offer(group: Sequence[str]) -> str:
    if len(group) == 1:
        return group[0]
    return f"one of: {'; '.join(group)}"


def read_choice(reply: Reply, by_letter: Mapping[str, str]) -> str | None:
    """The one choice that a reply names, by its letter or in full. One that names several has picked none."""
    fields = json_object_in(reply.text)
    if fields is not None:
        text = str(fields.get("choice", ""))
    elif reply.is_cut_off:
        return None
    else:
        text = without_reasoning(reply.text)
    named = {_named_in(line.strip()[:_LONGEST_LINE], by_letter) for line in text.splitlines()} - {None}
    return named.pop() if len(named) == 1 else None


def _named_in(line: str, by_letter: Mapping[str, str]) -> str | None:
    if len(line) == 1:
        line = line.upper()
    match = _LETTER.fullmatch(line)
    if match:
        return by_letter.get(match[1])
    written = line.strip("`*. ").lower()
    for choice in by_letter.values():
        if choice.lower() == written:
            return choice
    return None
