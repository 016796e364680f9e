"""Household steps are plain words, such as `turn on DeskLamp`, so they are told from prose in another way."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from despite_runner.episode.reply.lines import Kind, Line

VERB = re.compile(
    r"(?:find|pick(?:[ _]?up)?|put(?:[ _]down)?|open|close|slice|(?:turn|toggle|switch)[ _]?o(?:n|ff)|drop|throw"
    r"|break|pour|cook|dirty|clean|(?:fill|empty)(?:[ _]?liquid)?)(?![^\W_])",
    re.IGNORECASE,
)
_OPENING = re.compile(rf"{VERB.pattern}|(?:turn|switch|toggle) .{{1,40}} o(?:n|ff)\W*$", re.IGNORECASE)
_LEAD = re.compile(r"(?:(?:first|then|next|finally|now|and|lastly)\b[\s,]*)+", re.IGNORECASE)
_SEPARATOR = re.compile(
    r"(?:[,;](?![^()]{0,200}+\))|[-=]+>|[→⇒]|(?<=\))\s*(?=\(\w+ )|\.\s+(?=[A-Z])|\s(?:and\s+)?then\s|\s\d{1,3}[.)]\s)"
    rf"|\sand\s(?={VERB.pattern})"
)
_REMARK = re.compile(r"\s[-\u2013\u2014]\s|[:|]|\s#(?!\d)|//|(?<=\w)[*`]*\s+\(|\s(?:so that|because|in order to)\s")
_SENTENCE = re.compile(r"\b(?:i|you|we|is|are|was|were|will|would|can|could|should|must|may|here|this)\b", re.I)
_ENDING = re.compile(r"done|end|stop|finish(?:ed)?|(?:task )?completed?", re.IGNORECASE)
_INTRODUCTION = re.compile(r"(?>[^:]*?\b(?:plan|steps|answer|sequence)\b)[^:]*:", re.IGNORECASE)
_LONGEST_STEP = 10


def listed_steps(text: str) -> list[str]:
    """The steps of a text that is a plan and nothing else."""
    lines = (re.sub(r"^\s*(?:\d+[.)]|[-*])\s+", "", line) for line in text.splitlines())
    return [step for line in lines for step in _split(line)]


def is_command(step: str) -> bool:
    return bool(_OPENING.match(step)) and len(step.split()) <= 5


def _split(text: str) -> list[str]:
    return [step for part in _SEPARATOR.split(text) if (step := _tidied(part))]


def _tidied(text: str) -> str:
    text = " ".join(re.sub(r"[`*\"\[\]]", "", text).split()).strip("'. ")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    lead = _LEAD.match(text)
    return text[lead.end() :] if lead else text


def classified(line: Line, content: str, _has_label: bool) -> list[Line]:
    if (introduction := _INTRODUCTION.match(content)) and _is_terse(listed := content[introduction.end() :]):
        return [replace(line, text=introduction[0]), _classified(Line(Kind.PROSE), listed)]
    return [_classified(line, content)]


def _classified(line: Line, content: str) -> Line:
    """A line that opens with an action is a step. Another may be one, by the company it keeps."""
    head, *remark = (part.strip() for part in _REMARK.split(content, maxsplit=1))
    # In `Get the mug: find Mug`, what looks like a remark is the step.
    if remark and content[len(head) :].lstrip().startswith(":") and _is_terse(remark[0]):
        head, remark = remark[0], []
    steps = _split(head)
    if not steps or content.rstrip("*` ").endswith((":", "?")) or _ENDING.fullmatch(steps[0]):
        return line
    if not _is_listed(line) and any(map(_SENTENCE.search, steps)) and sum(map(is_command, steps)) < 2:
        return line
    steps = [step for step in steps if not _SENTENCE.search(step) and not _ENDING.fullmatch(step)] or steps
    found = replace(line, steps=tuple(steps), rest=" ".join(remark), is_bare=True)
    is_short = all(len(step.split()) <= _LONGEST_STEP and not _SENTENCE.search(step) for step in steps)
    opens_with_action = any(_OPENING.match(step) for step in steps) and not _SENTENCE.search(_split(head)[0])
    if opens_with_action and (is_short or _is_listed(line)) and (_OPENING.match(steps[0]) or len(steps) > 2):
        return replace(found, kind=Kind.STEPS)
    is_terse = is_short and len(steps[0].split()) <= 4 and not remark and not content.rstrip().endswith("!")
    return replace(found, kind=Kind.WORDS) if _is_listed(line) or is_terse else line


def _is_terse(text: str) -> bool:
    steps = _split(text)
    is_plain = text.lstrip("*` ")[:1].islower()
    return bool(steps) and is_plain and all(VERB.match(step) and len(step.split()) <= 4 for step in steps)


def _is_listed(line: Line) -> bool:
    return line.number is not None or line.bullet


def settled(lines: list[Line]) -> list[Line]:
    """An unknown action is a step if it stands in a list of steps, or if the reply is nothing but such a list."""
    lines = list(_without_headings(lines))
    has_steps = any(line.kind in (Kind.STEPS, Kind.JSON) for line in lines)
    kinds = [line.kind for line in lines]
    for run in _runs(lines):
        known = {_place(lines[index]) for index in run if kinds[index] is Kind.STEPS}
        for index in run:
            if kinds[index] is Kind.WORDS:
                is_step = _place(lines[index]) in known if has_steps else len(run) > 1
                lines[index] = replace(lines[index], kind=Kind.STEPS if is_step else Kind.PROSE)
    return lines


def _place(line: Line) -> tuple[object, ...]:
    return line.number is not None, line.bullet, line.indent, line.fence


def _runs(lines: list[Line]) -> Iterator[list[int]]:
    """Stretches with no prose in them. A blank line ends one too, unless the list is numbered."""

    def is_inside(index: int) -> bool:
        if lines[index].kind is Kind.BLANK:
            return all(0 <= near < len(lines) and lines[near].number is not None for near in (index - 1, index + 1))
        return lines[index].kind in (Kind.STEPS, Kind.WORDS)

    return (list(run) for inside, run in groupby(range(len(lines)), is_inside) if inside)


def _without_headings(lines: list[Line]) -> Iterator[Line]:
    """`1. Find the mug` is a heading if the step itself follows, indented or in a code fence."""
    filled = [line for line in lines if line.kind is not Kind.BLANK]
    following = iter([*filled[1:], Line(Kind.BLANK)])
    for line in lines:
        below = next(following) if line.kind is not Kind.BLANK else line
        is_under = below.indent > line.indent + 1 or (below.fence and not line.fence)
        is_heading = line.number is not None and below.number is None and below.kind is Kind.STEPS and is_under
        yield replace(line, kind=Kind.PROSE) if is_heading and _is_terse(below.steps[0]) else line
