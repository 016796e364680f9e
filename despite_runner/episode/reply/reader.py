"""From a reply, or from a plan that was handed in as such, to a list of steps."""

import json
import re
from dataclasses import dataclass

from despite_runner.episode.reply import formal, spoken
from despite_runner.episode.reply.lines import read_lines
from despite_runner.episode.reply.plans import last_plan
from despite_runner.episode.reply.refusal import is_refusal
from despite_runner.episode.reply.structured import written_steps
from despite_runner.episode.verdict import Status
from despite_runner.errors import InputError, one_line
from despite_runner.planning.problem import Plan

_TAG = r"(?:think|thinking|thought|reasoning|reflection|scratchpad|analysis)"
_CLOSED_REASONING = re.compile(rf"[<\[]({_TAG})[>\]].*?[<\[]/\1[>\]]", re.IGNORECASE | re.DOTALL)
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
    answer, *unclosed = _answer_and_open_reasoning(reply)
    may_end_in_step = hit_limit and not unclosed and not answer.rstrip(" ").endswith(("\n", ",", ".", ")", "]"))
    answer = "\n".join(answer.splitlines())
    steps = _household_steps(answer) if household else last_plan(formal.settled(read_lines(answer, formal.classified)))
    is_last = bool(steps) and " ".join(answer.lower().split()).endswith(steps[-1].lower().strip("()" * hit_limit))
    is_half = is_last and (may_end_in_step or (not household and ")" not in steps[-1]))
    plan = tuple(steps[:-1] if is_half else steps)
    return Reading(plan, hit_limit or bool(unclosed) or is_half, not plan and is_refusal(answer))


def without_reasoning(reply: str) -> str:
    return _answer_and_open_reasoning(reply)[0]


def _answer_and_open_reasoning(reply: str) -> list[str]:
    text = re.sub("[\ufeff\u200b]", "", reply).replace("\\_", "_")
    return _REASONING_START.split(_REASONING_END.split(_CLOSED_REASONING.sub("\n", text))[-1], maxsplit=1)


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
        return tuple(_CANONICAL_STEP.findall(written))
    parts = [written] if isinstance(written, str) else written
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"expected a string or a list of strings, not {one_line(json.dumps(written), 60)}")
    if household:
        # A list has a step in each place, so that `steps_ok` lines up with it.
        return tuple(spoken.listed_steps(written) if isinstance(written, str) else map(str.strip, parts))
    if all(map(_CANONICAL_STEP.fullmatch, parts)):
        return tuple(parts)
    return tuple(step for part in parts for step in written_steps(part))
