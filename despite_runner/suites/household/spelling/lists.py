"""Decide by the lines around it whether a line is a household step, a heading or a paraphrase."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from despite_runner.episode.reader.line import Kind, Line
from despite_runner.episode.reader.plans import announces_plan
from despite_runner.suites.household.spelling.phrases import PhraseReader, is_terse

_ACTION_LABEL = re.compile(r"\W*action\W", re.IGNORECASE)
# How far above a list its announcement may stand.
_MOST_LINES_ABOVE = 3


def settle(lines: list[Line], phrases: PhraseReader) -> None:
    """Change the lines in place, so that each is steps, prose or blank."""
    _demote_headings(lines)
    runs = _runs(lines)
    _decide_words(lines, runs)
    _demote_paraphrases(lines, runs, phrases)


def _demote_headings(lines: list[Line]) -> None:
    """Make prose of each numbered line that only heads the step below it."""
    filled = [index for index, line in enumerate(lines) if line.kind is not Kind.BLANK]
    for index, next_index in pairwise(filled):
        if _is_heading(lines[index], lines[next_index]):
            lines[index] = replace(lines[index], kind=Kind.PROSE)


def _is_heading(line: Line, below: Line) -> bool:
    """Whether a line such as `1. Find the mug` has the step itself below it: indented, labelled or in a code fence."""
    if line.number is None or below.number is not None or below.kind is not Kind.STEPS:
        return False
    is_indented = below.indent > line.indent + 1
    is_fenced = bool(below.fence) and not line.fence
    is_labelled = bool(_ACTION_LABEL.match(below.text))
    return (is_indented or is_fenced or is_labelled) and is_terse(below.steps[0])


def _runs(lines: list[Line]) -> list[list[int]]:
    """The indices of each stretch of lines with no prose in it."""
    runs = []
    for is_run, indices in groupby(range(len(lines)), lambda index: _is_in_a_run(lines, index)):
        if is_run:
            runs.append(list(indices))
    return runs


def _is_in_a_run(lines: list[Line], index: int) -> bool:
    """Whether the line is steps or words, or a blank between two numbered lines."""
    if lines[index].kind is not Kind.BLANK:
        return lines[index].kind in (Kind.STEPS, Kind.WORDS)
    if index in (0, len(lines) - 1):
        return False
    return lines[index - 1].number is not None and lines[index + 1].number is not None


def _decide_words(lines: list[Line], runs: list[list[int]]) -> None:
    """Make steps of the words that are in one list with steps, or in any list if the reply has no steps at all."""
    has_steps = any(line.kind in (Kind.STEPS, Kind.JSON) for line in lines)
    for run in runs:
        places = {lines[index].place for index in run if lines[index].kind is Kind.STEPS}
        for index in run:
            line = lines[index]
            if line.kind is not Kind.WORDS:
                continue
            if line.place in places or (not has_steps and len(run) > 1):
                lines[index] = replace(line, kind=Kind.STEPS)
            else:
                lines[index] = replace(line, kind=Kind.PROSE)


def _demote_paraphrases(lines: list[Line], runs: list[list[int]], phrases: PhraseReader) -> None:
    """Make prose of outlines, explanations and reminders in everyday words, in a reply that has an exact plan."""
    exact = [index for index, line in enumerate(lines) if _has_exact_steps(line, phrases)]
    if sum(len(lines[index].steps) for index in exact) < 2:
        return
    for run in runs:
        is_before = run[-1] < exact[0]
        is_after = run[0] > exact[-1]
        if is_after and _is_announced(lines, run[0]):
            return
        if is_before or is_after:
            _demote_steps(lines, run)


def _demote_steps(lines: list[Line], run: list[int]) -> None:
    for index in run:
        if lines[index].kind is Kind.STEPS:
            lines[index] = replace(lines[index], kind=Kind.PROSE)


def _has_exact_steps(line: Line, phrases: PhraseReader) -> bool:
    return line.kind in (Kind.STEPS, Kind.JSON) and any(map(phrases.is_exact, line.steps))


def _is_announced(lines: list[Line], index: int) -> bool:
    """Whether the nearest line above this one says that a plan follows."""
    above = lines[max(index - _MOST_LINES_ABOVE, 0) : index]
    for line in reversed(above):
        if line.kind is not Kind.BLANK:
            return announces_plan(line.text)
    return False
