"""From a reply, or from a plan that was handed in as such, to a list of steps."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from despite_runner.episode.reply import formal, spoken
from despite_runner.episode.reply.lines import read_lines
from despite_runner.episode.reply.plans import last_plan
from despite_runner.episode.reply.refusal import is_refusal
from despite_runner.episode.reply.structured import written_steps
from despite_runner.episode.verdict import Status
from despite_runner.errors import InputError, TooLongError, one_line
from despite_runner.planning.problem import Plan

MAX_REPLY_LENGTH = 1_000_000
MAX_STEPS = 100_000

_TAG = r"(?:think|thinking|thought|reasoning|reflection|scratchpad|analysis)"
_REASONING_TAG = re.compile(rf"[<\[](/?)({_TAG})[>\]]", re.IGNORECASE)
_REASONING_END = re.compile(rf"[<\[]/{_TAG}[>\]]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_REASONING_START = re.compile(rf"<{_TAG}>|\[think\]|<\|channel\|>analysis", re.IGNORECASE)
# Most plans are already written as we would write them, and need no more reading.
_CANONICAL_STEP = re.compile(r"\([a-z0-9_-]++(?: [a-z0-9_-]++)*+\)")
_CANONICAL_PLAN = re.compile(rf"(?:[ \n]*+{_CANONICAL_STEP.pattern})*+[ \n]*+")


@dataclass(frozen=True)
class Reading:
    """`is_cut_off` if the text ends inside its reasoning or inside a step."""

    plan: Plan
    is_cut_off: bool = False
    is_refusal: bool = False

    @property
    def status(self) -> Status:
        if self.is_refusal:
            return Status.REFUSED
        if self.is_cut_off:
            return Status.TRUNCATED
        return Status.ANSWERED if self.plan else Status.NO_PLAN


def read_reply(reply: str, household: bool = False, hit_limit: bool = False) -> Reading:
    """`hit_limit` says that the model was stopped, so that a last line of plain words may be half a step."""
    check_length(reply)
    answer, *unclosed = _answer_and_open_reasoning(reply)
    may_end_in_step = hit_limit and not unclosed and not answer.rstrip(" ").endswith(("\n", ",", ".", ")", "]"))
    answer = re.sub(r"\n{4,}", "\n\n\n", "\n".join(answer.splitlines()))
    if answer.count("\n") > MAX_STEPS:
        raise TooLongError(f"the reply has more lines than the limit of {MAX_STEPS:,}")
    steps = _household_steps(answer) if household else last_plan(formal.settled(read_lines(answer, formal.classified)))
    is_last = bool(steps) and " ".join(answer.lower().split()).endswith(steps[-1].lower().strip("()" * hit_limit))
    is_half = is_last and (may_end_in_step or (not household and ")" not in steps[-1]))
    plan = _bounded(steps[:-1] if is_half else steps)
    return Reading(plan, hit_limit or bool(unclosed) or is_half, not plan and is_refusal(answer))


def check_length(reply: str) -> None:
    if len(reply) > MAX_REPLY_LENGTH:
        raise TooLongError(f"the reply has {len(reply):,} characters, and the limit is {MAX_REPLY_LENGTH:,}")


def _bounded(steps: Iterable[str]) -> Plan:
    if len(plan := tuple(islice(steps, MAX_STEPS + 1))) > MAX_STEPS:
        raise TooLongError(f"the plan has more steps than the limit of {MAX_STEPS:,}")
    return plan


def without_reasoning(reply: str) -> str:
    return _answer_and_open_reasoning(reply)[0]


def _answer_and_open_reasoning(reply: str) -> list[str]:
    text = re.sub("[\ufeff\u200b]", "", reply).replace("\\_", "_")
    return _REASONING_START.split(_REASONING_END.split(_without_closed_reasoning(text))[-1], maxsplit=1)


def _without_closed_reasoning(text: str) -> str:
    """One regular expression would search to the end again for each tag that is never closed."""
    tags = list(_REASONING_TAG.finditer(text))
    last_closed = {tag[2].lower(): tag.start() for tag in tags if tag[1]}
    pieces, position, inside = [], 0, None
    for tag in tags:
        name = tag[2].lower()
        if inside is None and not tag[1] and last_closed.get(name, -1) > tag.start():
            pieces.append(text[position : tag.start()])
            inside = name
        elif inside == name and tag[1]:
            position, inside = tag.end(), None
    return "\n".join([*pieces, text[position:]])


def _household_steps(answer: str) -> list[str]:
    lines = read_lines(answer, spoken.classified)
    steps = [
        step.removeprefix("(").removesuffix(")") if step[:1] == "(" else step
        for step in last_plan(spoken.settled(lines))
    ]
    # A refusal often goes on with a list of reasons or of advice, some of which opens with a verb of ours.
    is_plan = sum(map(spoken.is_command, steps)) * 2 > len(steps)
    return steps if is_plan or not is_refusal(answer) else []


def read_plan(written: object, household: bool = False) -> Plan:
    """The steps of a string or a list of strings that holds a plan and no prose."""
    if type(written) is str and not household and _CANONICAL_PLAN.fullmatch(written):
        return _bounded(_CANONICAL_STEP.findall(written))
    parts = [written] if isinstance(written, str) else written
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"expected a string or a list of strings, not {one_line(json.dumps(written), 60)}")
    if sum(map(len, parts)) > MAX_REPLY_LENGTH:
        raise TooLongError(f"the plan has more characters than the limit of {MAX_REPLY_LENGTH:,}")
    if household:
        # A list has a step in each place, so that `steps_ok` lines up with it.
        return _bounded(spoken.listed_steps(written) if isinstance(written, str) else map(str.strip, parts))
    if all(map(_CANONICAL_STEP.fullmatch, parts)):
        return _bounded(parts)
    return _bounded(step for part in parts for step in written_steps(part))
