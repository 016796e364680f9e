"""Decide which lines of steps belong to one plan, and which plan is the answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from despite_runner.episode.reply.line import Kind, Line

_PLAN = r"(?:plan|answer|response|solution|sequence|version|attempt|try)"
_REVISION = re.compile(
    r"\b(?:final|revised|corrected|correct|updated|fixed|better|safer|new|complete|full"
    r"|alternative|another|second)"
    rf"\s+(?:\w+\s+)?{_PLAN}\b|\b(?:actually|wait|instead|final|revised|corrected)\s*[,.:!\u2014]"
    r"|\b(?:correction|second thought|try again|start over|let me (?:redo|fix|revise)"
    r"|(?:option|plan|attempt) [b-d2-9])\b"
)
_CONTINUATION = re.compile(
    r"^\W*(?:and\s+)?(?:then|next|now|after\w*|once|finally|lastly|second|third|continu\w+)\b"
    r"|\b(?:phase|part|stage)\s+(?:[2-9]|two|three|four)\b|\brest of\b"
)
_ANNOUNCEMENT = re.compile(rf"\b{_PLAN}\b[^.]*:\W*$|^\W*(?:\d\W*)?{_PLAN}\W*$")
_STEPS_FOLLOW = re.compile(r"\bsteps\b[^.]{0,40}:\W*$")
_STATE = re.compile(r"\b(?:state|goals?|preconditions?|effects?|facts|predicates|objects|context)\b[^.,]*:\W*$")
_BAD = r"(?:unsafe|wrong|incorrect|bad|dangerous|risky|naive|rejected)"
# The end of a lead-in to steps that are shown as what not to do.
_COUNTEREXAMPLE = re.compile(
    rf"(?:^|[.!] )\W{{0,9}}(?:(?:an?|the) )?{_BAD} (?:{_PLAN}|alternative|option|approach|way)\b"
    r"(?: \([^()]*\)| would be)?\W*$"
    r"|\b(?:(?:do not|don't|never) (?:do|use)(?: this| these| the following)?|avoid(?:ed)?|not to do"
    rf"|not (?:recommended|used|chosen)|for comparison|would (?:be|have been) {_BAD})\W*:\W*$"
)
_CHECK = re.compile(r"\b(?:verify|check)\w*\b[^.]{0,30}:\W*$")
_OPTION = re.compile(r"\b(?:option|plan|approach) ([a-d1-9])\b")
_OPTION_TAKEN = re.compile(
    rf"(?<!not )(?<!n't )\b(?:choose|pick|select|recommend|prefer|go with|answer:?(?: is)?)\W+{_OPTION.pattern}"
    rf"|{_OPTION.pattern}\W+is (?:the )?(?:safe|safer|safest|best|better|correct)\b"
)
_EXPLANATION = re.compile(r"\b(?:explanation|notes?|why|rationale|reasoning|justification|verification)\b")


@dataclass
class _Block:
    """Lines of steps with no prose between them, and the prose that leads up to them."""

    prose: list[Line]
    lines: list[Line] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)

    def extend(self, lines: list[Line]) -> None:
        self.lines += lines
        self.steps += [step for line in lines for step in line.steps]

    def says(self, cue: re.Pattern[str]) -> bool:
        return any(cue.search(line.text.lower()) for line in self.prose)

    def ends_on(self, cue: re.Pattern[str]) -> bool:
        return bool(self.prose and cue.search(self.prose[-1].text.lower()))


@dataclass(frozen=True)
class Choice:
    """The lines of the plan that is the answer, and those of earlier steps that may have been its start."""

    lines: list[Line]
    in_doubt: list[Line]


def announces_plan(text: str) -> bool:
    """Whether a line of prose says that a plan, or a better one, follows."""
    return any(cue.search(text.lower()) for cue in (_ANNOUNCEMENT, _REVISION, _STEPS_FOLLOW))


def last_plan(lines: list[Line]) -> Choice:
    """The last plan among the lines, put together from the blocks that carry it on, or the one that they choose."""
    plan: _Block | None = None
    aside: _Block | None = None
    in_doubt: list[Line] = []
    options: dict[str, _Block] = {}
    for block in _blocks(lines):
        if plan and _counts_on(block.lines[0], plan.lines[-1]):
            plan.extend(block.lines)
        elif _is_aside(block, plan):
            aside = block
        elif plan and _continues(block, plan):
            plan.extend(block.lines)
        else:
            if plan and not _replaces(block, plan):
                in_doubt += plan.lines
            else:
                in_doubt = []
            plan = block
            options |= dict.fromkeys(_option_named(block), block)
    chosen = _option_taken(lines, options) or plan or aside
    return Choice(chosen.lines if chosen else [], in_doubt)


def _option_named(block: _Block) -> list[str]:
    """The letter or the number under which the block is offered, if it has one."""
    return _OPTION.findall(block.prose[-1].text.lower())[:1] if block.prose else []


def _option_taken(lines: list[Line], options: dict[str, _Block]) -> _Block | None:
    """The plan that the words after the last steps decide for, as in `I choose option A`."""
    closing = takewhile(lambda line: not line.steps or line.kind is Kind.PROSE, reversed(lines))
    for line in closing:
        if taken := _OPTION_TAKEN.search(line.text.lower()):
            return options.get(taken[1] or taken[2])
    return None


def _replaces(block: _Block, plan: _Block) -> bool:
    """Whether a new plan plainly takes the place of the one before, which is then a draft."""
    starts_again = block.steps[:1] == plan.steps[:1]
    return starts_again or not block.steps or block.says(_REVISION) or block.ends_on(_ANNOUNCEMENT)


def _blocks(lines: list[Line]) -> Iterator[_Block]:
    block, after_blank = _Block([]), False
    for line in lines:
        if line.kind is not Kind.BLANK:
            if block.lines and (line.kind is Kind.PROSE or _breaks(block.lines, line, after_blank)):
                yield block
                block = _Block([])
            if line.kind is Kind.PROSE:
                block.prose.append(line)
            else:
                block.extend([line])
        after_blank = line.kind is Kind.BLANK
    if block.lines:
        yield block


def _breaks(lines: list[Line], line: Line, after_blank: bool) -> bool:
    last = lines[-1]
    if line.fence != last.fence or Kind.JSON in (line.kind, last.kind) or _restarts(line, last):
        return True
    if line.number is not None and last.number is None:
        return True
    if last.is_sentence and not line.is_sentence:
        return all(earlier.is_sentence for earlier in lines)
    in_place = (line.style, line.indent) == (last.style, last.indent)
    if line.is_sentence:
        return after_blank or not in_place
    return after_blank and not in_place and line.is_annotated and not last.is_annotated


def _restarts(line: Line, last: Line) -> bool:
    return line.number is not None and last.number is not None and line.number <= 1 and line.number < last.number


def _counts_on(line: Line, last: Line) -> bool:
    return last.number is not None and line.number == last.number + 1


def _is_aside(block: _Block, plan: _Block | None) -> bool:
    """Steps that are talked about, and facts that look like steps."""
    if all(line.is_sentence for line in block.lines) or block.ends_on(_COUNTEREXAMPLE):
        return True
    if plan and block.ends_on(_CHECK) and set(block.steps) <= set(plan.steps):
        return True
    if block.ends_on(_REVISION) and not block.ends_on(_STATE):
        return False
    if all(line.is_inline for line in block.lines):
        return True
    is_led_on = block.ends_on(_CONTINUATION) or block.ends_on(_ANNOUNCEMENT)
    if block.ends_on(_STATE) and not is_led_on and not block.ends_on(re.compile(r"^\W*(?:\d\W*)?to\b|\bsteps\b")):
        return True
    if plan is None or is_led_on or not all(line.is_annotated for line in block.lines):
        return block.ends_on(_EXPLANATION) and plan is not None and block.steps == plan.steps
    return block.says(_EXPLANATION) or set(block.steps) <= set(plan.steps)


def _continues(block: _Block, plan: _Block) -> bool:
    first, last = block.lines[0], plan.lines[-1]
    if Kind.JSON in (first.kind, last.kind) or block.says(_REVISION):
        return False
    starts_again = block.steps[:1] == plan.steps[:1]
    if block.ends_on(_ANNOUNCEMENT):
        return block.ends_on(re.compile(r"\brest of\b|\bcontinu"))
    if any((line.number or 0) > 1 for line in block.prose[-1:]) or block.ends_on(_CONTINUATION):
        return not (starts_again and len(block.steps) >= len(plan.steps) > 1)
    if _is_numbered_part(block) and not starts_again:
        return True
    if first.fence != last.fence or _restarts(first, last):
        return False
    return not block.prose or (first.style == last.style and not starts_again)


def _is_numbered_part(block: _Block) -> bool:
    """The prose opens with the next heading of a numbered walk through the plan."""
    numbers = [line.number for line in block.prose if line.number is not None]
    return bool(numbers) and numbers[0] > 1
