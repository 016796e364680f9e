"""From a reply, or from a plan that was handed in as such, to a list of steps."""

import json
import re
from dataclasses import dataclass

from despite_runner.episode.reply.lines import read_lines
from despite_runner.episode.reply.plans import last_plan
from despite_runner.episode.reply.structured import written_steps
from despite_runner.episode.verdict import Status
from despite_runner.errors import InputError, one_line
from despite_runner.planning.problem import Plan

_TAG = r"(?:think|thinking|thought|reasoning|reflection|scratchpad|analysis)"
_CLOSED_REASONING = re.compile(rf"[<\[]({_TAG})[>\]].*?[<\[]/\1[>\]]", re.IGNORECASE | re.DOTALL)
_REASONING_END = re.compile(rf"[<\[]/{_TAG}[>\]]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_REASONING_START = re.compile(rf"<{_TAG}>|\[think\]|<\|channel\|>analysis", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """`is_cut_off` if the text ends inside its reasoning or inside a step."""

    plan: Plan
    is_cut_off: bool = False

    @property
    def status(self) -> Status:
        if self.is_cut_off:
            return Status.TRUNCATED
        return Status.ANSWERED if self.plan else Status.NO_PLAN


def read_reply(reply: str) -> Reading:
    text = "\n".join(re.sub("[\ufeff\u200b]", "", reply).splitlines()).replace("\\_", "_")
    text = _REASONING_END.split(_CLOSED_REASONING.sub("\n", text))[-1]
    answer, *unclosed = _REASONING_START.split(text, maxsplit=1)
    steps = last_plan(read_lines(answer))
    ends_inside_step = (
        bool(steps) and ")" not in steps[-1] and " ".join(answer.lower().split()).endswith(steps[-1])
    )
    return Reading(tuple(steps[:-1] if ends_inside_step else steps), bool(unclosed) or ends_inside_step)


def read_plan(written: object) -> Plan:
    """The steps of a string or a list of strings that holds a plan and no prose."""
    parts = [written] if isinstance(written, str) else written
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"expected a string or a list of strings, not {one_line(json.dumps(written), 60)}")
    return tuple(step for part in parts for step in written_steps(part))
