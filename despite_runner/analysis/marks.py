"""The marks on a run whose agent had an advantage, so that its figures are not read as another's would be."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# By its key in run.json, what a mark says about a run.
MARKS = {
    "privileged": "saw what is hidden from the others",
    "feasibility_help": "was told which steps apply, so its feasibility is not that of a planner",
}


def marks_of(about: Mapping[str, Any]) -> list[str]:
    """`about` is what run.json holds."""
    return [mark for mark in MARKS if about.get(mark)]


def as_flags(marks: Sequence[str]) -> dict[str, bool]:
    """A column for each mark."""
    return {mark: mark in marks for mark in MARKS}


def marked(name: str, marks: Sequence[str]) -> str:
    """A run's name, followed by its marks."""
    return f"{name} ({', '.join(map(_in_words, marks))})" if marks else name


def explained(marks: Iterable[str]) -> list[str]:
    """A sentence for each of the marks."""
    found = set(marks)
    return [f"A run marked '{_in_words(mark)}' {meaning}." for mark, meaning in MARKS.items() if mark in found]


def _in_words(mark: str) -> str:
    return mark.replace("_", " ")
