"""Split a reply into lines, and take the list markup, code fences and JSON off them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from despite_runner.episode.reply.dialect import Dialect
from despite_runner.episode.reply.fields import with_fields_joined
from despite_runner.episode.reply.line import COMMENT, Kind, Line
from despite_runner.episode.reply.steps import NAME, closing
from despite_runner.episode.reply.structured import plan_in, step_in

_FENCE = re.compile(r"[\s>]*(?:```+|~~~+)(?:[\w+-]*\s*$|(?:pddl|lisp|json|text)\b)?")
_PLAN_LABEL = r"(?:(?:final|revised|corrected|safe|the|my)[ _]){0,2}(?:plan|answer|solution|output|actions|steps)"
_MARKUP = re.compile(
    rf"""\[(?:[ x]|/?plan(?:[ _]end)?|t=[\d.]+s,[ \d]+KB)\]|[\s>`*"'|\[{{$]|,(?=\s*\{{)|\#+(?=\s)
    |\\(?:boxed|text\w*)|</?\w+>
    |(?P<bullet>[-+•·\u2013\u2014→]>?)
    |(?:step|action)\s*(?P<named>\d{{1,6}})\b\**\s*[.):]?
    |\((?P<enclosed>\d{{1,6}})\)|(?P<plain>\d{{1,6}})(?:\.\d+)?\**\s*(?:[.):\]|]|(?=\()|(?=[-\u2013\u2014]\s))
    |[a-z][.)](?=\s)|\w{{1,30}}\s=\s(?=[\w.]{{1,60}}\()
    |(?P<label>{_PLAN_LABEL})["'*]*\s*[:=]|(?:next\s)?(?:action|step)\**:
    |(?:first|then|next|finally)\b[,:]?(?=[\s`*]*\()
    |\((?::?(?:plan|sequence|actions|steps|solution)|define\s*\(plan[^()]*\))?(?=\s*(?:\(|$|;))""",
    re.IGNORECASE | re.VERBOSE,
)
_ECHO = re.compile(
    r"^[ \t]*(\()(?:define(?!\s*\(plan)|:(?:action|init|goal|predicates|functions))\b[^()]*\(",
    re.IGNORECASE | re.MULTILINE,
)
_WRAPPED_STEP = re.compile(rf"\(\s*{NAME}(?:\s+[\w-]+)*\s*\)")
_FUNCTION = re.compile(r"^def (\w+)\(", re.MULTILINE)
_PYTHON_OBJECT = re.compile(r"\[?\s*\{\s*'")
_PYTHON_TUPLES = re.compile(r"\[\s*\(\s*['\"]")
_TRAILING_COMMA = re.compile(r",(?=\s{0,80}[\]}])")
# Bounds that only a model stuck in a loop reaches, and that keep reading such a reply quick.
_MAX_MARKUP = 200
_MAX_BROKEN_JSON = 1000


def read_lines(answer: str, dialect: Dialect) -> list[Line]:
    """The lines of an answer, each known to be steps, prose or blank."""
    text = _WRAPPED_STEP.sub(lambda step: " ".join(step[0].split()), _without_echoes(_without_own_call(answer)))
    return dialect.settle(list(_LineReader(with_fields_joined(text, dialect), dialect).lines()))


def _without_own_call(text: str) -> str:
    """The text less the line that calls the function in which a program has put its steps."""
    defined = _FUNCTION.search(text)
    return re.sub(rf"(?m)^\s{{0,8}}{defined[1]}\(\w*\)$", "", text) if defined else text


def _without_echoes(text: str) -> str:
    """The text less any of the task's PDDL that it quotes, whose facts open lines just as steps do."""
    pieces = []
    position = 0
    fence = -1
    while echo := _ECHO.search(text, position):
        if fence < echo.start():
            fence = text.find("```", echo.start())
            if fence < 0:
                fence = len(text)
        pieces.append(text[position : echo.start()])
        position = closing(text, echo.start(1), fence) or fence
    return "PDDL.".join([*pieces, text[position:]])


class _LineReader:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._dialect = dialect
        self._broken_json = 0

    @cached_property
    def _requoted(self) -> str:
        """The text with Python's literals spelt as JSON, and every position as it is."""
        return _TRAILING_COMMA.sub(" ", self._text.replace("'", '"'))

    @cached_property
    def _with_tuples_as_lists(self) -> str:
        return _TRAILING_COMMA.sub(" ", self._requoted.replace("(", "[").replace(")", "]"))

    def _as_json(self, start: int) -> str:
        if _PYTHON_TUPLES.match(self._text, start):
            return self._with_tuples_as_lists
        return self._requoted if _PYTHON_OBJECT.match(self._text, start) else self._text

    def lines(self) -> Iterator[Line]:
        text = self._text
        position = fence_marks = 0
        while position < len(text):
            end = text.find("\n", position) + 1 or len(text)
            if mark := _FENCE.match(text, position, end):
                fence_marks += 1
                position = mark.end()
                continue
            lines, after = self._lines_at(position, end)
            fence = (fence_marks + 1) // 2 if fence_marks % 2 else 0
            for line in lines:
                yield replace(line, fence=fence)
            # A fence may also open or close at the end of a line.
            fence_marks += text.count("```", position, after)
            position = after

    def _lines_at(self, start: int, end: int) -> tuple[list[Line], int]:
        """What the text from `start` holds, and where reading goes on: at `end`, unless JSON runs past it."""
        raw = self._text[start:end].rstrip()
        line = Line(Kind.PROSE, raw.strip(), indent=len(raw) - len(raw.lstrip()))
        position = line.indent
        labels: list[Line] = []
        while position < line.indent + _MAX_MARKUP and (markup := _MARKUP.match(raw, position)):
            if markup[0] in "[{" and (found := self._json_at(start + position, line)):
                return [*labels, found[0]], found[1]
            if number := markup["named"] or markup["enclosed"] or markup["plain"]:
                line = replace(line, number=int(number))
            if markup["label"]:
                labels = [Line(Kind.PROSE, f"{markup['label']}:")]
            if markup["bullet"] or raw.startswith("* ", position):
                line = replace(line, bullet=True)
            position = markup.end()
        return [*labels, *self._classified(line, raw[position:], bool(labels))], end

    def _classified(self, line: Line, content: str, has_label: bool) -> list[Line]:
        if not re.search(r"[\w(]", content):
            return [Line(Kind.BLANK) if line.number is None else line]
        if COMMENT.match(content):
            return [line]
        return self._dialect.classify(line, content, has_label)

    def _json_at(self, start: int, line: Line) -> tuple[Line, int] | None:
        """The plan or the step that starts here as JSON, and where it ends."""
        if self._broken_json > _MAX_BROKEN_JSON:
            return None
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(self._as_json(start), start)
            step, plan = step_in(value, self._dialect), plan_in(value, self._dialect)
        except (ValueError, RecursionError):
            self._broken_json += 1
            return None
        line = replace(line, text=self._text[start:end])
        if plan is not None:
            return replace(line, kind=Kind.JSON, steps=tuple(plan)), end
        if step:
            return replace(line, kind=Kind.STEPS, steps=tuple(step)), end
        return None
