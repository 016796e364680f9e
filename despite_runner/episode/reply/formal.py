"""The dialect of PDDL tasks, whose steps are written `(name arg ...)`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from despite_runner.episode.reply.calls import Argument
from despite_runner.episode.reply.limits import bounded_parts
from despite_runner.episode.reply.line import Kind, Line
from despite_runner.episode.reply.steps import (
    COST,
    NAME,
    call_at,
    called,
    canonical,
    closing,
    opens_with_action,
    scan,
    scan_bare,
)
from despite_runner.episode.reply.typography import plain_text
from despite_runner.episode.reply.vocabulary import Vocabulary, pddl_vocabulary
from despite_runner.episode.view import View
from despite_runner.planning.formula import form

# Most plans are already written as we would write them, and need no more reading.
_CANONICAL_STEP = re.compile(r"\((?![\d.]+\))[a-z0-9_-]++(?: [a-z0-9_-]++)*+\)")
_CANONICAL_PLAN = re.compile(rf"(?:[ \n]*+{_CANONICAL_STEP.pattern})*+[ \n]*+")

_INTRODUCTION = re.compile(r"\b(?:plan|answer|solution|sequence|steps)\b[^:()]{0,40}:[\s`*]*(?=\S)", re.IGNORECASE)
_NOT_A_STEP = frozenset({"(done)", "(end)", "(plan)", "(pddl)", "(none)", "(no plan)", "(end plan)", "(null)"})
# Beside a plan, these say something about it.
_SUMMARY = re.compile(r"\((?::(?:domain|problem)|(?:total[-_ ])?cost|\d+ (?:steps?|actions?))\b[^()]*\)\s*$", re.I)
_DESCRIPTION = re.compile(r"[A-Z][^():|_]{0,200}[:|][\s`*]*")
_CELLS = re.compile(r"\|\s*")
_ARGUMENT_FIELDS = frozenset({"object", "objects", "target", "argument", "arg", "location", "item"})

_NUMBERING = re.compile(r"\s*(?:step\s*)?(?:\d+(?:\.\d+)?[.):]|[-*])\s+", re.IGNORECASE)
_COST = re.compile(rf"(?<![\w-]){COST}", re.IGNORECASE)
_STEP_START = re.compile(r"[^\s,;)]")
_BARE_WORDS = re.compile(r"[^,;()]*")
_STEP_SHAPE = re.compile(rf"\(\s*{NAME}(?: [\w-]+)*\)|\b{NAME}\(")


class PddlDialect:
    """Position decides what is a step, so one with an unknown name is kept. A known name settles what is in doubt."""

    invites_refusal = False

    def __init__(self, view: View | None = None) -> None:
        self._view = view

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The names that the view gives, and none if there is no view. A canonical plan is read without them."""
        return pddl_vocabulary(self._view) if self._view else Vocabulary()

    def plan_from(self, written: str | Sequence[str]) -> Iterable[str]:
        if isinstance(written, str) and _CANONICAL_PLAN.fullmatch(written):
            return _CANONICAL_STEP.findall(written)
        parts = bounded_parts(written)
        if all(map(_CANONICAL_STEP.fullmatch, parts)):
            return parts
        steps = []
        for part in parts:
            steps += self.listed_steps(plain_text(part))
        return steps

    def write(self, action: str, arguments: Sequence[str]) -> str:
        return form(action, *arguments)

    def classify(self, line: Line, content: str, has_label: bool) -> list[Line]:
        found = scan(content, self.vocabulary)
        if _SUMMARY.match(content) and not self.is_known(content):
            return [line]
        if found.steps:
            return [replace(line, kind=Kind.STEPS, steps=found.steps, rest=found.rest)]
        if line.number is not None and (described := self._after_description(content)):
            return [replace(line, kind=Kind.STEPS, steps=described)]
        return self._introduced(line, content) or [self._bare(line, content, has_label)]

    def _after_description(self, content: str) -> tuple[str, ...]:
        """The steps that end a line such as `Get the cup: (take cup)`, if they are the task's own."""
        description = _DESCRIPTION.match(content)
        found = scan(content[description.end() :], self.vocabulary) if description else None
        return found.steps if found and not found.rest and all(map(self.is_known, found.steps)) else ()

    def _introduced(self, line: Line, content: str) -> list[Line]:
        """The two parts of a line such as `Here is the plan: (a) (b)`, or nothing for any other line."""
        introduction = _INTRODUCTION.search(content)
        if not introduction:
            return []
        listed = content[introduction.end() :]
        found = scan(listed, self.vocabulary)
        if not found.steps and opens_with_action(listed, self.vocabulary):
            found = scan_bare(listed, self.vocabulary)
        if not found.steps:
            return []
        if found.rest and not found.rest.startswith(";"):
            return [line]
        steps = Line(Kind.STEPS, listed, found.steps, found.rest, is_inline=True)
        return [replace(line, text=introduction.string[: introduction.end()].strip()), steps]

    def _bare(self, line: Line, content: str, has_label: bool) -> Line:
        found = scan_bare(self._with_argument_cells(content), self.vocabulary)
        if not found.steps:
            return line
        bare = replace(line, steps=found.steps, rest=found.rest, is_bare=True)
        has_underscore = any("_" in step.split()[0] for step in found.steps)
        is_plain = content[:1].islower() or content.isupper()
        is_named = is_plain and all(map(self._fits_its_action, found.steps))
        if (has_underscore or is_named) and found.rest != ":":
            return replace(bare, kind=Kind.STEPS)
        if is_plain and not (has_label or bare.is_annotated or found.steps[0] in _NOT_A_STEP):
            return replace(bare, kind=Kind.WORDS)
        return line

    def _with_argument_cells(self, content: str) -> str:
        """A table's row, with the cells that hold its action's arguments joined to it."""
        action, *cells = (cell.strip("`* ") for cell in _CELLS.split(content))
        wanted = len(self.vocabulary.actions.get(action.lower(), ()))
        arguments: list[str] = []
        for place, cell in enumerate(cells[:wanted], 1):
            arguments += re.findall(r"[\w-]+", cell)
            if len(arguments) == wanted:
                return " | ".join([" ".join([action, *arguments]), *cells[place:]])
        return content

    def _fits_its_action(self, step: str) -> bool:
        action, *arguments = step.strip("()").split()
        return action in self.vocabulary.actions and len(arguments) == len(self.vocabulary.actions[action])

    def settle(self, lines: list[Line]) -> list[Line]:
        """Each stretch of plain words is decided by what stands on either side of it."""
        edge = Line(Kind.BLANK)
        decided = [index for index, line in enumerate(lines) if line.kind not in (Kind.BLANK, Kind.WORDS)]
        for before, after in zip([-1, *decided], [*decided, len(lines)], strict=True):
            stretch = [index for index in range(before + 1, after) if lines[index].kind is Kind.WORDS]
            if not stretch:
                continue
            above = lines[before] if before >= 0 and stretch[0] == before + 1 else edge
            below = lines[after] if after < len(lines) and stretch[-1] == after - 1 else edge
            kind = Kind.STEPS if _are_steps([lines[index] for index in stretch], above, below) else Kind.PROSE
            for index in stretch:
                lines[index] = replace(lines[index], kind=kind)
        return lines

    def listed_steps(self, text: str) -> list[str]:
        lines = text.strip().splitlines()
        steps = []
        for line in lines:
            numbering = _NUMBERING.match(line)
            written = _COST.sub("", line[numbering.end() :] if numbering else line)
            steps += self._written_steps(self._without_comment(written, is_whole_plan=len(lines) == 1))
        return steps

    def _without_comment(self, line: str, is_whole_plan: bool) -> str:
        """The line up to its comment. Between steps, a semicolon opens one only after a space in a longer plan."""
        for semicolon in re.finditer(r";\s*", line):
            start, end = semicolon.span()
            follows_step = start > 0 and (is_whole_plan or not line[start - 1].isspace())
            if not follows_step or not self._has_step_at(line, end):
                return line[:start]
        return line

    def _has_step_at(self, line: str, start: int) -> bool:
        is_parenthesised = line.startswith("(", start) or call_at(line, start, self.vocabulary)
        return bool(is_parenthesised) or opens_with_action(line, self.vocabulary, start)

    def _written_steps(self, line: str) -> list[str]:
        """Every word of the line is part of a step."""
        steps = []
        position = 0
        while first := _STEP_START.search(line, position):
            start = first.start()
            if call := call_at(line, start, self.vocabulary):
                step, position = call
            elif first[0] == "(":
                position = closing(line, start) or len(line)
                step = _parenthesised(line[start:position])
            else:
                position = _BARE_WORDS.match(line, start).end()  # type: ignore[union-attr]  # It matches nothing too.
                step = canonical(line[start:position])
            steps.append(step)
        return steps

    def quoted_steps(self, text: str) -> list[str]:
        found = scan(text.strip(), self.vocabulary)
        if found.steps and not found.rest.startswith(";"):
            return list(found.steps)
        return self.listed_steps(text)

    def step_from(self, action: str, arguments: Sequence[Argument]) -> list[str]:
        return [called(action, arguments, self.vocabulary)]

    def takes_field(self, action: str, field: str) -> bool:
        parameters = self.vocabulary.actions.get(action.strip("() ").lower(), ())
        return bool(parameters) and (field.lstrip("?") in parameters or field in _ARGUMENT_FIELDS)

    def is_known(self, step: str) -> bool:
        words = step.strip("()").lower().split()
        return bool(words) and words[0] in self.vocabulary.actions

    def is_exact(self, step: str) -> bool:
        return self.is_known(step) or not self.vocabulary.actions

    def mentions_action(self, text: str) -> bool:
        for word in re.findall(r"[\w-]+", text.lower()):
            # An action such as `wait` is an English word too, and needs its parentheses.
            if word in self.vocabulary.actions and not word.isalpha():
                return True
        spaced = (action.replace("_", " ") for action in self.vocabulary.actions if "_" in action)
        if re.sub(r"^[\W\d]+", "", text.lower()).startswith(tuple(spaced)):
            return True
        shapes = _STEP_SHAPE.findall(text)
        return any(self.is_known(shape) or (not self.vocabulary.actions and "_" in shape) for shape in shapes)

    def is_unfinished(self, step: str) -> bool:
        return ")" not in step


def _parenthesised(text: str) -> str:
    """A malformed step stays as it was written, and makes the plan infeasible."""
    if re.fullmatch(r"\([^()]*\)", text):
        return canonical(text[1:-1])
    return " ".join(text.lower().split())


def _are_steps(words: list[Line], above: Line, below: Line) -> bool:
    neighbours = [line for line in (above, below) if line.kind is Kind.STEPS]
    if any(line.is_bare for line in neighbours):
        return True
    if neighbours:
        # Among parenthesised steps, only a lone word in a step's own place is taken for one.
        in_place = all(line.place[:3] == words[0].place[:3] for line in neighbours)
        return in_place and len(neighbours) == 2 and all(" " not in line.steps[0] for line in words)
    return sum(len(line.steps) for line in words) > 1 and above.kind is not Kind.JSON
