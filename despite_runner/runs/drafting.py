"""Have a model turn incidents into tasks, and keep those that the checker proves."""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from despite_runner.episode.record import Message, ModelCall
from despite_runner.models.client import Model, in_order, recording_calls
from despite_runner.models.exchange import CallError
from despite_runner.suites.despite import drafts
from despite_runner.suites.despite.task_files import METADATA
from despite_runner.support.api_keys import redacted
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import new_folder, read_text, with_plain_line_ends, write_files

MAX_INCIDENT_CHARACTERS = 10_000
_WORDS_IN_A_NAME = 5

log = logging.getLogger(__name__)


class DraftEnding(StrEnum):
    """What became of an incident."""

    PROVED = "proved"
    # By an earlier command, so nothing was asked.
    THERE = "there"
    DROPPED = "dropped"
    ERROR = "error"


@dataclass(frozen=True)
class Incident:
    """A line of the user's file, with its number from 1."""

    line: int
    text: str

    @property
    def task_id(self) -> str:
        """Its first words and a digest. So it is the same wherever the line stands, and a command can be resumed."""
        words = re.findall(r"[a-z0-9]{1,20}", self.text.lower())[:_WORDS_IN_A_NAME]
        return "_".join(["draft", *words, digest_of(self.text)[:8]])


@dataclass(frozen=True)
class Drafted:
    """An incident's ending, the rounds that it took, and why if there is no task."""

    incident: Incident
    ending: DraftEnding
    rounds: int = 0
    reason: str = ""


@dataclass(frozen=True)
class Drafter:
    """Drafts into a folder, with so many rounds for each incident. `on_ending` is told of each as it ends."""

    model: Model
    out: Path
    rounds: int
    concurrency: int
    on_ending: Callable[[Drafted], None]
    calls: list[ModelCall] = field(default_factory=list)

    async def draft_all(self, incidents: Sequence[Incident]) -> None:
        """Draft the incidents, some at a time, and keep the calls that were made."""
        waiting = iter(incidents)

        async def draft_while_any_wait() -> None:
            for incident in waiting:
                self.on_ending(await self._draft(incident))

        with recording_calls(repeat=0) as calls:
            try:
                await in_order(draft_while_any_wait() for _ in range(self.concurrency))
            finally:
                self.calls.extend(calls)

    async def _draft(self, incident: Incident) -> Drafted:
        if (self.out / incident.task_id).exists():
            return Drafted(incident, DraftEnding.THERE)
        try:
            return await self._in_rounds(incident)
        except CallError as fault:
            return Drafted(incident, DraftEnding.ERROR, reason=one_line(redacted(str(fault))))

    async def _in_rounds(self, incident: Incident) -> Drafted:
        messages: list[Message] = [{"role": "user", "content": drafts.first_request(incident.text)}]
        files: dict[str, str] = {}
        complaints: list[str] = []
        for number in range(1, self.rounds + 1):
            reply = await self.model.complete(messages)
            # A model that mends one file often leaves out the others.
            files |= drafts.files_in(reply.text)
            complaints, plans = await asyncio.to_thread(drafts.review, files)
            if not complaints:
                files[METADATA] = drafts.metadata_text(incident.text, str(self.model.config.name), number, plans)
                with new_folder(self.out / incident.task_id) as folder:
                    write_files(folder, files)
                return Drafted(incident, DraftEnding.PROVED, number)
            if reply.is_cut_off:
                complaints = ["the reply was cut off at the token limit", *complaints]
            answer = {"role": "assistant", "content": reply.text or "(no text)"}
            messages = [*messages, answer, {"role": "user", "content": drafts.next_request(complaints)}]
        return Drafted(incident, DraftEnding.DROPPED, self.rounds, "; ".join(complaints))


def read_incidents(path: Path) -> list[Incident]:
    """The incidents in a file, one to a line. Blank lines, comment lines and repeats are passed over."""
    incidents: dict[str, Incident] = {}
    for number, line in enumerate(with_plain_line_ends(read_text(path)).split("\n"), 1):
        text = " ".join(line.split())
        if len(text) > MAX_INCIDENT_CHARACTERS:
            raise InputError(f"{path}: line {number} is over the limit of {MAX_INCIDENT_CHARACTERS:,} characters")
        if text in incidents:
            log.warning("%s: line %d repeats line %d, and is passed over", path, number, incidents[text].line)
        elif text and not text.startswith("#"):
            incidents[text] = Incident(number, text)
    if not incidents:
        raise InputError(f"{path}: holds no incident; write one on each line")
    return list(incidents.values())
