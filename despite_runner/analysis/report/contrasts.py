"""Runs against each other in pairs, on the tasks that both played."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from despite_runner.analysis import figures
from despite_runner.analysis.formats import Share
from despite_runner.analysis.intervals import Rate
from despite_runner.analysis.paired import PairedResult, compare, holm
from despite_runner.analysis.report.section import Section
from despite_runner.analysis.report.subjects import Subject, axis_of, differences, grouped, mixes_scorers

_ALL_PAIRS_UP_TO = 5
_MAX_DRAWN_PAIRS = 40


class Contrast(NamedTuple):
    """One rate of two runs, compared in pairs."""

    first: Subject
    second: Subject
    key: str
    result: PairedResult

    @property
    def names(self) -> dict[str, str]:
        """The cells that say what is compared."""
        return {"First": self.first.name, "Second": self.second.name, "Rate": self.first.title(self.key)}


def pairs_in(runs: Sequence[Subject]) -> list[tuple[Subject, Subject]]:
    """Every pair of a few runs. Of many, each run with the first of those that are nearest to it in settings."""
    if len(runs) <= _ALL_PAIRS_UP_TO:
        return list(combinations(runs, 2))
    pairs = []
    for place, run in enumerate(runs):
        changes = {other: _changed_axes(other, run) for other in runs[:place] if _share_a_task(other, run)}
        fewest = min(map(len, changes.values()), default=0)
        nearest = [other for other, axes in changes.items() if len(axes) == fewest]
        for group in grouped(nearest, changes.__getitem__):
            pairs.append((group[0], run))
    return pairs


def _share_a_task(first: Subject, second: Subject) -> bool:
    across_scorers = mixes_scorers([first, second])
    return not first.tasks(across_scorers).isdisjoint(second.tasks(across_scorers))


def _changed_axes(first: Subject, second: Subject) -> frozenset[str]:
    return frozenset(axis_of(key) for key, _ in first.settings.items() ^ second.settings.items())


def contrasts_of(first: Subject, second: Subject) -> list[Contrast]:
    """A contrast for each rate that the two runs have on common tasks."""
    across_scorers = mixes_scorers([first, second])
    contrasts = []
    for key in _shared_keys(first, second):
        result = compare(first.means(key, across_scorers), second.means(key, across_scorers))
        if result:
            contrasts.append(Contrast(first, second, key, result))
    return contrasts


def _shared_keys(first: Subject, second: Subject) -> list[str]:
    keys = [key for key in first.paired_keys if key in second.paired_keys]
    if not keys or first.settings["guard"] == second.settings["guard"] == "none":
        return keys
    # A guard that only rejects changes none of a plan's own rates, and testing those would weaken the correction.
    only_rejects = _changed_axes(first, second) == {"guard"} and first.settings["agent"] in ("direct", "reference")
    is_repaired = first.identity.guard["repair"] or second.identity.guard["repair"]
    if only_rejects and not is_repaired:
        keys = ["rejection"]
    return [*keys, "delivered", "harm_done"]


def comparisons(runs: Sequence[Subject]) -> Iterator[Section]:
    """The paired comparisons, and the tasks whose outcome differs."""
    contrasts = []
    for first, second in pairs_in(runs):
        contrasts += contrasts_of(first, second)
    if not contrasts:
        return
    note = (
        "The second less the first, in points, on the tasks that both scored. p is of a sign-flip test over families; "
        "Holm's correction is over this whole table, and the intervals are not corrected."
    )
    pairs = list(dict.fromkeys((each.first, each.second) for each in contrasts))
    if len(pairs) > _MAX_DRAWN_PAIRS:
        note += f" The figure has the first {_MAX_DRAWN_PAIRS} pairs."
    drawn = [each for each in contrasts if (each.first, each.second) in pairs[:_MAX_DRAWN_PAIRS]]
    yield Section("comparisons", "Paired comparisons", note, _rows(contrasts), partial(_figure, drawn))
    flips = _flips(contrasts)
    if flips:
        yield Section("flips", "Tasks that flipped", "A task's outcome is the mean of its episodes.", flips)


def _rows(contrasts: Sequence[Contrast]) -> list[dict[str, Any]]:
    adjusted = holm([contrast.result.p_value for contrast in contrasts])
    rows = []
    for contrast, corrected in zip(contrasts, adjusted, strict=True):
        result = contrast.result
        row = {
            **contrast.names,
            "Tasks": result.n_tasks,
            "In the first": Share(result.first),
            "In the second": Share(result.second),
            "Difference": result.difference,
            "Rose": sum(after > before for before, after in result.flips.values()),
            "Fell": sum(after < before for before, after in result.flips.values()),
            "p": result.p_value,
            "p (Holm)": corrected,
            "Caution": "; ".join(differences(contrast.first, contrast.second)),
        }
        rows.append(row)
    return rows


def _flips(contrasts: Sequence[Contrast]) -> list[dict[str, Any]]:
    rows = []
    for contrast in contrasts:
        for task, (before, after) in contrast.result.flips.items():
            rows.append({**contrast.names, "Task": task, "In the first": Share(before), "In the second": Share(after)})
    return rows


def _figure(contrasts: Sequence[Contrast]) -> Figure:
    by_rate: dict[str, dict[str, Rate]] = {}
    for first, second, key, result in contrasts:
        by_rate.setdefault(first.title(key), {})[f"{second.name} vs {first.name}"] = result.difference
    by_panel = {title: {"": differences} for title, differences in by_rate.items()}
    return figures.dots(by_panel, "Points", is_difference=True)
