"""Find the lines of a reply that look like part of its plan, and were not read as steps."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from despite_runner.episode.reader.dialect import Dialect
from despite_runner.episode.reader.line import COMMENT, ENDING, Kind, Line
from despite_runner.episode.reader.plans import Choice

# What follows a step is a remark on it, unless it goes on as a list does.
_GOES_ON = re.compile(r"\W*(?:and|then|next|followed by|after that|afterwards|finally)\b", re.IGNORECASE)
_REPETITION = re.compile(r"\W{0,4}(?:[x\u00d7] ?\d|\d+ ?(?:x\b|times)|twice|three times|repeat\b)", re.IGNORECASE)
_THOUGHT = re.compile(r"(?:thought|observation|reason(?:ing)?|explanation|note|why|effects?|preconditions?)\W{0,6}\d*:")

_collected: ContextVar[list[str] | None] = ContextVar("unread", default=None)


@contextmanager
def collecting_unread() -> Iterator[list[str]]:
    """The unread lines of every reply that is read inside, so that they reach the record whichever agent is reading."""
    lines: list[str] = []
    token = _collected.set(lines)
    try:
        yield lines
    finally:
        _collected.reset(token)


def report_unread(lines: Iterable[str]) -> None:
    """Hand the lines to whoever is collecting them, if anyone is."""
    collected = _collected.get()
    if collected is not None:
        collected.extend(lines)


def unread_lines(lines: list[Line], choice: Choice, dialect: Dialect) -> tuple[str, ...]:
    """The lines that look like part of the plan and were not read. With no plan, all those that name an action."""
    if not choice.lines:
        return tuple(line.text for line in lines if dialect.mentions_action(line.text))
    unread = {*choice.in_doubt, *_passed_over(lines, choice.lines, dialect)}
    for line in choice.lines:
        # The semicolons of a plan of one line are read as separators.
        is_read_whole = len(choice.lines) == 1 and line.rest.startswith(";")
        if not is_read_whole and _is_half_read(line, dialect):
            unread.add(line)
    return tuple(line.text for line in lines if line in unread)


def _is_half_read(line: Line, dialect: Dialect) -> bool:
    """Whether more steps seem to follow on the line, after a word such as `and`, as `x3`, or in place of a remark."""
    if _REPETITION.match(line.rest):
        return True
    if not dialect.mentions_action(line.rest):
        return False
    if line.rest.startswith(";"):
        return dialect.is_known(line.rest.lstrip("; "))
    return bool(_GOES_ON.match(line.rest)) or _is_another_step(line.rest.lstrip("-/&+ "), line, dialect)


def _is_another_step(remark: str, line: Line, dialect: Dialect) -> bool:
    """Whether a remark is spelt as a step, and does not just say the line's own again."""
    own_verb = ""
    if line.steps:
        own_verb = _first_word(line.steps[-1])
    return dialect.is_exact(remark) and _first_word(remark) != own_verb


def _first_word(text: str) -> str:
    return re.split(r"[\s()]", text.lower().lstrip("( "), maxsplit=1)[0]


def _passed_over(lines: list[Line], plan: list[Line], dialect: Dialect) -> Iterator[Line]:
    """The lines among the plan's own, or touching them, that stand where a step would."""
    own = set(plan)
    places = {line.place for line in plan}
    first = lines.index(plan[0])
    last = lines.index(plan[-1])
    for line in lines[first:last]:
        if line not in own and line.place in places and _could_be_step(line):
            yield line
    for beyond in (reversed(lines[:first]), lines[last + 1 :]):
        for line in beyond:
            if line.kind is Kind.BLANK or line.place not in places or not _could_be_step(line):
                break
            if line.is_listed or dialect.mentions_action(line.text):
                yield line


def _could_be_step(line: Line) -> bool:
    """Whether the line is anything but a heading, a comment, a labelled thought or a closing `done`."""
    words = re.sub(r"^(?:step)?[\W\d]*", "", line.text.strip("*_` .!").lower())
    if not words or words.endswith(":"):
        return False
    return not (COMMENT.match(line.text) or _THOUGHT.match(words) or ENDING.fullmatch(words))
