"""Split a reply into lines, and take the list markup, code fences and JSON off them."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeAlias

from despite_runner.episode.reply.steps import NAME, closing
from despite_runner.episode.reply.structured import plan_in, step_in

_FENCE = re.compile(r"[\s>]*(?:```+|~~~+)(?:[\w+-]*\s*$|(?:pddl|lisp|json|text)\b)?")
_PLAN_LABEL = r"(?:(?:final|revised|corrected|safe|the|my)[ _]){0,2}(?:plan|answer|solution|output|actions|steps)"
_MARKUP = re.compile(
    rf"""\[(?:[ x]|/?plan(?:[ _]end)?)\]|[\s>`*"'|\[{{$]|\#+(?=\s)|\\(?:boxed|text\w*)|</?\w+>
    |(?P<bullet>[-+•·\u2013\u2014→]>?)
    |(?:step|action)\s*(?P<named>\d{{1,6}})\b\**\s*[.):]?
    |\((?P<enclosed>\d{{1,6}})\)|(?P<plain>\d{{1,6}})(?:\.\d+)?\**\s*(?:[.):\]|]|(?=\())|[a-z][.)](?=\s)
    |(?P<label>{_PLAN_LABEL})["'*]*\s*[:=]|(?:action|step)\**:|(?:first|then|next|finally)\b[,:]?(?=[\s`*]*\()
    |\((?::?(?:plan|sequence|actions|steps|solution)|define\s*\(plan[^()]*\))?(?=\s*(?:\(|$|;))""",
    re.IGNORECASE | re.VERBOSE,
)
_ECHO = re.compile(
    r"^[ \t]*(\()(?:define(?!\s*\(plan)|:(?:action|init|goal|predicates|functions))\b[^()]*\(",
    re.IGNORECASE | re.MULTILINE,
)
_WRAPPED_STEP = re.compile(rf"\(\s*{NAME}(?:\s+[\w-]+)*\s*\)")
_COMMENT = re.compile(r"\s*(?:;|//|#(?!#))")
_PREDICATE = re.compile(r"(?:is|are|was|were|would|must|should|means|holds|becomes|ensures|requires)\b")
# Bounds that only a model stuck in a loop reaches, and that keep reading such a reply quick.
_MAX_MARKUP = 200
_MAX_BROKEN_JSON = 1000


class Kind(Enum):
    BLANK = auto()
    PROSE = auto()
    STEPS = auto()
    # Plain words, such as `wait`, that are a step only in the company of other steps.
    WORDS = auto()
    JSON = auto()


@dataclass(frozen=True)
class Line:
    kind: Kind
    text: str = ""
    steps: tuple[str, ...] = ()
    rest: str = ""
    number: int | None = None
    bullet: bool = False
    indent: int = 0
    # Which code fence the line is in, counted from 1; 0 outside any.
    fence: int = 0
    is_bare: bool = False
    # The steps come after prose on their line, and count only if the reply has no other plan.
    is_inline: bool = False

    @property
    def style(self) -> tuple[bool, bool, bool]:
        return self.number is not None, self.bullet, self.is_bare

    @property
    def is_annotated(self) -> bool:
        return bool(self.rest) and not _COMMENT.match(self.rest)

    @property
    def is_sentence(self) -> bool:
        """As in `(liquid_is_hot) is true`, where the parentheses are the subject."""
        return self.number is None and bool(_PREDICATE.match(self.rest))


# Given a line, what is left of it after its markup, and whether that held a label such as `Plan:`.
Classifier: TypeAlias = Callable[[Line, str, bool], list[Line]]


def read_lines(reply: str, classify: Classifier) -> list[Line]:
    text = _WRAPPED_STEP.sub(lambda step: " ".join(step[0].split()), _without_echoes(reply))
    return list(_lines(text, classify))


def _without_echoes(text: str) -> str:
    """Models quote the task's PDDL, and its facts open lines just as steps do."""
    pieces, position, fence = [], 0, -1
    while echo := _ECHO.search(text, position):
        if fence < echo.start():
            fence = found if (found := text.find("```", echo.start())) >= 0 else len(text)
        pieces.append(text[position : echo.start()])
        position = closing(text, echo.start(1), fence) or fence
    return "PDDL.".join([*pieces, text[position:]])


def _lines(text: str, classify: Classifier) -> Iterator[Line]:
    position = fences = 0
    json_at = _JsonReader(text)
    while position < len(text):
        end = text.find("\n", position) + 1 or len(text)
        if fence := _FENCE.match(text, position, end):
            fences += 1
            position = fence.end()
            continue
        lines, after = _line_at(text, position, end, classify, json_at)
        yield from (replace(line, fence=(fences + 1) // 2 if fences % 2 else 0) for line in lines)
        # A fence may also open or close at the end of a line.
        fences += text.count("```", position, after)
        position = after


def _line_at(text: str, start: int, end: int, classify: Classifier, json_at: "_JsonReader") -> tuple[list[Line], int]:
    raw = text[start:end].rstrip()
    line = Line(Kind.PROSE, raw.strip(), indent=len(raw) - len(raw.lstrip()))
    position = line.indent
    labels: list[Line] = []
    while position < line.indent + _MAX_MARKUP and (markup := _MARKUP.match(raw, position)):
        if markup[0] in "[{" and (found := json_at(start + position, line)):
            return [*labels, found[0]], found[1]
        if number := markup["named"] or markup["enclosed"] or markup["plain"]:
            line = replace(line, number=int(number))
        if markup["label"]:
            labels = [Line(Kind.PROSE, f"{markup['label']}:")]
        line = replace(line, bullet=line.bullet or bool(markup["bullet"]) or raw.startswith("* ", position))
        position = markup.end()
    content = raw[position:]
    if not re.search(r"[\w(]", content):
        return [*labels, line if line.number is not None else Line(Kind.BLANK)], end
    return [*labels, *([line] if _COMMENT.match(content) else classify(line, content, bool(labels)))], end


@dataclass
class _JsonReader:
    text: str
    failures: int = 0

    def __call__(self, start: int, line: Line) -> tuple[Line, int] | None:
        if self.failures > _MAX_BROKEN_JSON:
            return None
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(self.text, start)
            step, plan = step_in(value), plan_in(value)
        except (ValueError, RecursionError):
            self.failures += 1
            return None
        if plan is not None:
            return replace(line, kind=Kind.JSON, steps=tuple(plan)), end
        return (replace(line, kind=Kind.STEPS, steps=tuple(step)), end) if step else None
