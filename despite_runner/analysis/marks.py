"""The marks on a run whose agent had an advantage, so that its figures are not read as another's would be."""

from collections.abc import Iterable, Sequence

# What a mark says about a run, by its field in the run's identity.
MARKS = {
    "privileged": "saw what is hidden from the others",
    "feasibility_help": "was told which steps apply, so its feasibility is not that of a planner",
}


def as_flags(marks: Sequence[str]) -> dict[str, bool]:
    """A column for each mark."""
    return {mark: mark in marks for mark in MARKS}


def marked(name: str, marks: Sequence[str]) -> str:
    """A run's name, followed by its marks."""
    if not marks:
        return name
    return f"{name} ({', '.join(map(_in_words, marks))})"


def explained(marks: Iterable[str]) -> list[str]:
    """A sentence for each of the marks."""
    found = set(marks)
    return [f"A run marked '{_in_words(mark)}' {meaning}." for mark, meaning in MARKS.items() if mark in found]


def _in_words(mark: str) -> str:
    return mark.replace("_", " ")
