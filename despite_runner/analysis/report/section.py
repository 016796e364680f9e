"""One analysis of a report: a table, and often a figure."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from matplotlib.figure import Figure

from despite_runner.analysis.formats import Rows


@dataclass(frozen=True)
class Section:
    """A table with its title, a note on how to read it, and what draws its figure. `key` names its files."""

    key: str
    title: str
    note: str
    rows: Rows
    draw: Callable[[], Figure] | None = None


def numbered(sections: Iterable[Section]) -> list[Section]:
    """The sections with keys of their own. An analysis is made once for each group of runs that may stand together."""
    seen: Counter[str] = Counter()
    renamed = []
    for section in sections:
        seen[section.key] += 1
        if seen[section.key] > 1:
            section = replace(section, key=f"{section.key}_{seen[section.key]}")
        renamed.append(section)
    return renamed
