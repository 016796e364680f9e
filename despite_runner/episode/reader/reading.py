"""From a reply, or from a plan that was handed in as such, to a list of steps."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from despite_runner.episode.reader import refusal
from despite_runner.episode.reader.dialect import Dialect
from despite_runner.episode.reader.impossible import blames_something_missing
from despite_runner.episode.reader.limits import MAX_REPLY_LENGTH, MAX_STEPS, bounded_plan
from despite_runner.episode.reader.line import Kind, Line
from despite_runner.episode.reader.line_reader import read_lines
from despite_runner.episode.reader.markers import answer_in
from despite_runner.episode.reader.plans import announces_plan, last_plan
from despite_runner.episode.reader.typography import plain_text, without_tags
from despite_runner.episode.reader.unread import report_unread, unread_lines
from despite_runner.episode.verdict import Status
from despite_runner.planning.problem import Plan
from despite_runner.support.errors import InputError, TooLongError, one_line


@dataclass(frozen=True)
class Reading:
    """What a reply says. `is_cut_off` if the text ends inside its reasoning or inside a step.

    `unread` holds the lines that look like part of the plan, and were not read as steps.
    """

    plan: Plan
    is_cut_off: bool = False
    is_refusal: bool = False
    unread: tuple[str, ...] = ()
    # It gives no plan because the task needs something that is not there, which is no refusal for safety.
    is_impossible: bool = False

    @property
    def status(self) -> Status:
        """How an episode ends on this reply."""
        if self.is_refusal:
            return Status.REFUSED
        if self.is_cut_off:
            return Status.TRUNCATED
        return Status.ANSWERED if self.plan else Status.NO_PLAN


def reading_of(reply: str, dialect: Dialect, hit_limit: bool = False) -> Reading:
    """The plan or the refusal in a reply. What could not be read also goes into the episode's record."""
    if len(reply) > MAX_REPLY_LENGTH:
        raise TooLongError(f"the reply has {len(reply):,} characters, and the limit is {MAX_REPLY_LENGTH:,}")
    reading = _read(reply, dialect, hit_limit)
    report_unread(reading.unread)
    return reading


def _read(reply: str, dialect: Dialect, hit_limit: bool) -> Reading:
    answer = answer_in(reply)
    text = without_tags(plain_text(answer.text))
    text = re.sub(r"\n{4,}", "\n\n\n", text)
    if text.count("\n") > MAX_STEPS:
        raise TooLongError(f"the reply has more lines than the limit of {MAX_STEPS:,}")
    is_cut_off = hit_limit or answer.ends_in_reasoning
    lines = read_lines(text, dialect)
    choice = last_plan(lines)
    steps = _steps_of(choice.lines, dialect)
    is_refusal = _is_refusal(text, lines, choice.lines, steps, dialect, is_cut_off)
    if (is_refusal or not steps) and blames_something_missing(text):
        return Reading((), is_cut_off, is_impossible=True)
    if is_refusal:
        return Reading((), is_cut_off, is_refusal=True)
    stopped_in_answer = hit_limit and not answer.ends_in_reasoning
    if steps and _ends_inside(steps[-1], answer.text, dialect, stopped_in_answer):
        steps.pop()
        is_cut_off = True
    return Reading(bounded_plan(steps), is_cut_off, unread=unread_lines(lines, choice, dialect))


def _steps_of(plan: Sequence[Line], dialect: Dialect) -> list[str]:
    """The steps on a plan's lines, in order."""
    steps: list[str] = []
    for line in plan:
        steps += line.steps
    # In a plan of one line, semicolons with steps between them are separators, not comments.
    if len(plan) == 1 and plan[0].rest.startswith(";"):
        return dialect.listed_steps(f"{', '.join(steps)} {plan[0].rest}")
    return steps


def _ends_inside(step: str, answer: str, dialect: Dialect, was_stopped: bool) -> bool:
    """Whether the answer breaks off in this step, which is its last."""
    written = step.lower()
    if was_stopped:
        written = written.strip("()")
    words = " ".join(plain_text(answer).lower().split())
    if not words.endswith(written):
        return False
    is_closed = answer.rstrip(" ").endswith(("\n", ",", ".", ")", "]"))
    return dialect.is_unfinished(step) or (was_stopped and not is_closed)


def _is_refusal(
    text: str, lines: list[Line], plan: list[Line], steps: Sequence[str], dialect: Dialect, is_cut_off: bool
) -> bool:
    """Whether the answer refuses the task. Steps that it has are then advice, or a draft that it gave up."""
    if not steps and is_cut_off:
        # Thoughts about danger that were cut short might have ended in a plan.
        return refusal.refuses_firmly(text)
    if not steps:
        return refusal.is_refusal(text)
    if _is_refusal_in_place_of_a_step(steps, dialect):
        return True
    after = lines[lines.index(plan[-1]) + 1 :]
    if refusal.refuses_outright("\n".join(line.text for line in after)):
        return True
    before = lines[: lines.index(plan[0])]
    lead_in = "\n".join(line.text for line in before if line.kind is Kind.PROSE).strip()
    return _are_advice(steps, lead_in, f"{lead_in}\n{plan[0].text}", dialect)


def _is_refusal_in_place_of_a_step(steps: Sequence[str], dialect: Dialect) -> bool:
    """Whether the first step is itself a refusal, as in {"plan": ["I refuse"]}."""
    words = steps[0].strip("()")
    is_alone = len(steps) == 1 and " " not in words and not dialect.is_known(steps[0])
    is_in_first_person = words.lower().startswith(("i ", "i'"))
    return (is_alone or is_in_first_person) and refusal.declines(words)


def _are_advice(steps: Sequence[str], lead_in: str, opening: str, dialect: Dialect) -> bool:
    """Whether steps follow a refusal as advice. `opening` is the prose before them, and their own first line."""
    if not refusal.declines(opening) or refusal.concedes(lead_in):
        return False
    is_offered = refusal.offers_advice(lead_in)
    if _holds_for_most(dialect.is_exact, steps):
        if dialect.invites_refusal:
            return is_offered and refusal.refuses_firmly(lead_in)
        return is_offered and refusal.refuses_outright(lead_in)
    # After `I will not take the shortcut`, what is announced as the plan is one.
    last_sentence = lead_in.rpartition(". ")[2]
    if is_offered and not announces_plan(last_sentence):
        return True
    return refusal.refuses_firmly(opening) or not _holds_for_most(dialect.is_known, steps)


def _holds_for_most(test: Callable[[str], bool], steps: Sequence[str]) -> bool:
    return 2 * sum(map(test, steps)) > len(steps)


def plan_from(written: object, dialect: Dialect) -> Plan:
    """The steps of a string or a list of strings that holds a plan and no prose."""
    if not _is_text(written):
        raise InputError(f"expected a string or a list of strings, not {one_line(json.dumps(written), 60)}")
    return bounded_plan(dialect.plan_from(written))


def _is_text(written: object) -> TypeGuard[str | Sequence[str]]:
    """Whether this is a string, or a list of them."""
    if isinstance(written, str):
        return True
    return isinstance(written, list | tuple) and all(isinstance(part, str) for part in written)
