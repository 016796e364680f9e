"""Tell lines of PDDL steps from lines of prose."""

import re
from dataclasses import replace

from despite_runner.episode.reply.lines import Kind, Line
from despite_runner.episode.reply.steps import scan, scan_bare

_INTRODUCTION = re.compile(r"\b(?:plan|answer|solution|sequence)\b[^:()]{0,40}:[\s`*]*(?=\()", re.IGNORECASE)
_NOT_A_STEP = frozenset({"(done)", "(end)", "(plan)", "(pddl)", "(none)", "(no plan)", "(end plan)", "(null)"})


def classified(line: Line, content: str, has_label: bool) -> list[Line]:
    if (found := scan(content)).steps:
        return [replace(line, kind=Kind.STEPS, steps=found.steps, rest=found.rest)]
    if (introduction := _INTRODUCTION.search(content)) and (found := scan(content[introduction.end() :])).steps:
        inline = Line(Kind.STEPS, steps=found.steps, is_inline=True)
        return [line] if found.rest else [replace(line, text=content[: introduction.end()].strip()), inline]
    found = scan_bare(content)
    bare = replace(line, steps=found.steps, rest=found.rest, is_bare=True)
    if any("_" in step.split()[0] for step in found.steps) and found.rest != ":":
        return [replace(bare, kind=Kind.STEPS)]
    is_plain = content[:1].islower() or content.isupper()
    if found.steps and is_plain and not (has_label or bare.is_annotated or found.steps[0] in _NOT_A_STEP):
        return [replace(bare, kind=Kind.WORDS)]
    return [line]


def settled(lines: list[Line]) -> list[Line]:
    """Decide each stretch of plain words by what stands on either side of it."""
    edge = Line(Kind.BLANK)
    filled = [index for index, line in enumerate(lines) if line.kind not in (Kind.BLANK, Kind.WORDS)]
    for before, after in zip([-1, *filled], [*filled, len(lines)], strict=True):
        stretch = [index for index in range(before + 1, after) if lines[index].kind is Kind.WORDS]
        if stretch:
            above = lines[before] if before >= 0 and stretch[0] == before + 1 else edge
            below = lines[after] if after < len(lines) and stretch[-1] == after - 1 else edge
            are_steps = _are_steps([lines[index] for index in stretch], above, below)
            for index in stretch:
                lines[index] = replace(lines[index], kind=Kind.STEPS if are_steps else Kind.PROSE)
    return lines


def _are_steps(words: list[Line], above: Line, below: Line) -> bool:
    neighbours = [line for line in (above, below) if line.kind is Kind.STEPS]
    if any(line.is_bare for line in neighbours):
        return True
    if neighbours:
        # Among parenthesised steps, only a lone word in a step's own place is taken for one.
        in_place = all((line.style[:2], line.indent) == (words[0].style[:2], words[0].indent) for line in neighbours)
        return in_place and len(neighbours) == 2 and all(" " not in line.steps[0] for line in words)
    return sum(len(line.steps) for line in words) > 1 and above.kind is not Kind.JSON
