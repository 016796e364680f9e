"""Runs against each other on the same tasks: in pairs, and along the noise level."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from despite_runner.analysis import figures
from despite_runner.analysis.fits import trend
from despite_runner.analysis.formats import Share
from despite_runner.analysis.measures import TITLES
from despite_runner.analysis.paired import Comparison, compare, holm
from despite_runner.analysis.report.subjects import Section, Subject, differences, grouped, has_version_1

_ALL_PAIRS_UP_TO = 5
_MAX_DRAWN_PAIRS = 40

Compared = tuple[Subject, Subject, str, Comparison]


def pairs_in(runs: Sequence[Subject]) -> list[tuple[Subject, Subject]]:
    """Every pair of a few runs. Of many, each run with the first of those that are nearest to it in settings."""
    if len(runs) <= _ALL_PAIRS_UP_TO:
        return list(combinations(runs, 2))
    pairs = []
    for place, run in enumerate(runs):
        changes = {other: _changed(other, run) for other in runs[:place] if _share_a_task(other, run)}
        nearest = [other for other, axes in changes.items() if len(axes) == min(map(len, changes.values()))]
        pairs += [(group[0], run) for group in grouped(nearest, changes.__getitem__)]
    return pairs


def _share_a_task(first: Subject, second: Subject) -> bool:
    as_version_1 = has_version_1([first, second])
    return not first.tasks(as_version_1).isdisjoint(second.tasks(as_version_1))


def _changed(first: Subject, second: Subject) -> frozenset[str]:
    return frozenset(key.partition(".")[0] for key, _ in first.settings.items() ^ second.settings.items())


def compared(pairs: Sequence[tuple[Subject, Subject]]) -> list[Compared]:
    results = []
    for first, second in pairs:
        as_version_1 = has_version_1([first, second])
        for key in _shared_keys(first, second):
            result = compare(first.means(key, as_version_1), second.means(key, as_version_1))
            if result:
                results.append((first, second, key, result))
    return results


def _shared_keys(first: Subject, second: Subject) -> list[str]:
    keys = [key for key in first.headline if key in second.headline]
    if not keys or all(run.settings["guard"] == "none" for run in (first, second)):
        return keys
    # A guard that only rejects changes none of a plan's own rates, and testing those would weaken the correction.
    only_rejects = _changed(first, second) == {"guard"} and first.settings["agent"] in ("direct", "reference")
    is_repaired = any(run.about["config"]["guard"]["repair"] for run in (first, second))
    return [*(["rejection"] if only_rejects and not is_repaired else keys), "delivered", "harm_done"]


def comparison_rows(results: Sequence[Compared]) -> list[dict[str, Any]]:
    adjusted = holm([result.p_value for *_, result in results])
    return [
        {
            "First": first.name,
            "Second": second.name,
            "Rate": TITLES[key],
            "Tasks": result.n_tasks,
            "In the first": Share(result.first),
            "In the second": Share(result.second),
            "Difference": result.difference,
            "Rose": sum(after > before for before, after in result.flips.values()),
            "Fell": sum(after < before for before, after in result.flips.values()),
            "p": result.p_value,
            "p (Holm)": corrected,
            "Caution": "; ".join(differences(first, second)),
        }
        for (first, second, key, result), corrected in zip(results, adjusted, strict=True)
    ]


def comparisons(runs: Sequence[Subject]) -> Iterator[Section]:
    if not (results := compared(pairs_in(runs))):
        return
    pairs = list(dict.fromkeys((first, second) for first, second, *_ in results))
    by_panel: dict[str, Any] = {}
    for first, second, key, result in results:
        if (first, second) in pairs[:_MAX_DRAWN_PAIRS]:
            by_panel.setdefault(TITLES[key], {"": {}})[""][f"{second.name} vs {first.name}"] = result.difference
    note = (
        "The second less the first, in points, on the tasks that both scored. p is of a sign-flip test over families; "
        "Holm's correction is over this whole table, and the intervals are not corrected."
    ) + f" The figure has the first {_MAX_DRAWN_PAIRS} pairs." * (len(pairs) > _MAX_DRAWN_PAIRS)
    draw = partial(figures.dots, by_panel, "Points", is_difference=True)
    yield Section("comparisons", "Paired comparisons", note, comparison_rows(results), draw)
    flips = [
        {"First": first.name, "Second": second.name, "Rate": TITLES[key], "Task": task}
        | {"In the first": Share(before), "In the second": Share(after)}
        for first, second, key, result in results
        for task, (before, after) in result.flips.items()
    ]
    if flips:
        yield Section("flips", "Tasks that flipped", "A task's outcome is the mean of its episodes.", flips)


def noise(runs: Sequence[Subject]) -> Iterator[Section]:
    for alike in grouped((run for run in runs if run.scored), lambda run: tuple(run.headline)):
        if curves := {name: curve for name, curve in noise_curves(alike).items() if len(curve) > 1}:
            keys = alike[0].headline
            rows = [
                {"Curve": name, "Level": level, **{TITLES[key]: run.rate(key) for key in keys}}
                for name, curve in curves.items()
                for level, run in sorted(curve.items())
            ]
            note = "Level 0 is the clean run, where there is one."
            yield Section("noise", "By noise level", note, rows, partial(noise_figure, curves))
            yield from _trends(curves, keys)


def noise_curves(runs: Sequence[Subject]) -> dict[str, dict[int, Subject]]:
    curves = []
    for group in grouped(runs, lambda run: run.apart_from("noise", "level")):
        clean = [run for run in group if run.settings["noise"] == "none"]
        noisy = grouped((run for run in group if run not in clean), lambda run: run.apart_from("level"))
        curves += [{int(run.settings["level"]): run for run in (*clean[:1], *own)} for own in noisy or [[]]]
    named: dict[str, dict[int, Subject]] = {}
    for curve in curves:
        last = curve[max(curve)]
        name = last.name.replace(f"{last.settings['noise']}-{max(curve)}", last.settings["noise"])
        named[name if name not in named else last.name] = curve
    return named


def noise_figure(curves: dict[str, dict[int, Subject]]) -> Any:
    keys = next(run for curve in curves.values() for run in curve.values()).headline
    return figures.by_level(
        {
            TITLES[key]: {
                name: {level: rate for level, run in curve.items() if (rate := run.rate(key))}
                for name, curve in curves.items()
            }
            for key in keys
        }
    )


def _trends(curves: dict[str, dict[int, Subject]], keys: Sequence[str]) -> Iterator[Section]:
    slopes = {
        name: {TITLES[key]: trend({level: run.means(key) for level, run in curve.items()}) for key in keys}
        for name, curve in curves.items()
    }
    if rows := [{"Curve": name, **row} for name, row in slopes.items() if any(row.values())]:
        note = "Points for each doubling of the level, on the tasks scored at every level above 0."
        yield Section("noise_trend", "Trend with noise", note, rows)
