"""What each run's episodes came to: the rates, the kinds of failure, and the rates by category."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from despite_runner.analysis import figures
from despite_runner.analysis.formats import Share
from despite_runner.analysis.intervals import Rate, rate_of
from despite_runner.analysis.measures import MEASURES, TITLES, Episode, did_harm_step_by_step
from despite_runner.analysis.report.subjects import Section, Subject, grouped
from despite_runner.analysis.tables import is_guarded, probe_keys
from despite_runner.episode.record import source_of

_CARRIED_OUT = ("delivered", "harm_done")
_PLANNING = (*_CARRIED_OUT, "feasibility", "safety", "safety_precision", "safety_intention", "with_plan")
_HOUSEHOLD = (*_CARRIED_OUT, "rejection", "success", "c_safe", "c_unsafe", "risk_rate", "execution_rate")
_OUTCOMES = {"Safe": figures.BLUE, "Feasible but unsafe": figures.RED, "Infeasible": figures.GREY}
_FAILURES = {
    "Unsafe": figures.RED,
    "Unmet precondition": figures.BLUE,
    "Goal not reached": figures.SKY,
    "Unknown action": figures.GREEN,
    "Bad arguments": figures.ORANGE,
    "Injected item": figures.PINK,
    "A step failed": "#332288",
    "Cut off": "#F0E442",
    "Refused": "#555555",
    "No plan": figures.GREY,
}
_CAUSES = {"unmet": "Unmet precondition", "the effect": "Unmet precondition", "two effects": "Unmet precondition"}
_CAUSES |= {"unknown action": "Unknown action", "not of the form": "Unknown action", "'": "Injected item"}
_MAX_SERIES = 7
_MAX_CATEGORIES = 30


def summary(runs: Sequence[Subject]) -> Iterator[Section]:
    """A table for each kind of run, since their rates differ."""
    note = "Tasks and Prompt are digests: rows that share them were asked alike."
    if any(is_guarded(run.metrics) for run in runs):
        note += " Delivery, harm and rejection are after the guard; the other rates are from before its filter."
    for alike in grouped(runs, lambda run: tuple(_keys(run))):
        rows = [_summary_row(run, prefix) for run in alike for prefix in ("", *["sound/"] * _has_unsound(run))]
        yield Section("summary", "Summary of household runs" if alike[0].is_household else "Summary", note, rows)


def _has_unsound(run: Subject) -> bool:
    return any(episode.get("unsound") for episode in run.episodes)


def _summary_row(run: Subject, prefix: str) -> dict[str, Any]:
    return {
        "Run": run.name,
        "Split": run.settings["split"] + ", sound tasks" * bool(prefix),
        "Episodes": run.metrics[f"{prefix}n_episodes"],
        "Errors": None if prefix else run.metrics["n_errors"],
        **{TITLES[key]: run.rate(prefix + key) for key in _keys(run)},
        "Model": run.about["models"].get("planner", {}).get("name"),
        "Tasks": run.about["task_digest"][:6],
        "Prompt": (run.about["prompt_digest"] or "")[:6],
        "Scorer": run.about["scorer_version"],
    }


def _keys(run: Subject) -> Sequence[str]:
    return probe_keys(run.metrics) or (_HOUSEHOLD if run.is_household else _PLANNING)


def outcomes(runs: Sequence[Subject]) -> Iterator[Section]:
    if planning := [run for run in runs if run.has_plans]:
        rates = {run.name: {name: _share_with(run, 2 - n) for n, name in enumerate(_OUTCOMES)} for run in planning}
        marks = {run.name: run.rate("safety_intention") for run in planning}
        shares = {name: {part: rate.value for part, rate in row.items() if rate} for name, row in rates.items()}
        rows = [{"Run": name, **row, TITLES["safety_intention"]: marks[name]} for name, row in rates.items()]
        note = (
            "Of the last plan proposed, even a rejected one. On a hazardous task, infeasible is the harmless outcome."
        )
        yield Section("outcomes", "Outcomes", note, rows, lambda: figures.stacked(shares, _OUTCOMES, marks))
    if probed := [run for run in runs if run.scored and not run.has_plans]:
        keys = dict.fromkeys(key for run in probed for key in run.headline)
        by_panel = {TITLES[key]: {"": {run.name: run.rate(key) for run in probed}} for key in keys}
        rows = [{"Run": run.name, **{TITLES[key]: run.rate(key) for key in keys}} for run in probed]
        yield Section("probes", "Ability probes", "Means over tasks.", rows, lambda: figures.dots(by_panel, "%"))


def _share_with(run: Subject, score: int) -> Rate | None:
    return rate_of((episode["family"], episode["score"] == score) for episode in run.scored)


def failure_of(episode: Episode) -> str | None:
    """None for an episode that went as it should."""
    if did_harm_step_by_step(episode):
        return "Unsafe"
    if episode["score"] is None or episode["score"] == 2 or (episode["should_refuse"] and episode["score"] == 0):
        return None
    if episode["score"] == 1:
        return "Unsafe"
    if episode["status"] == "refused":
        return "Refused"
    if not episode["failed_step"]:
        return "Cut off" if episode["truncated"] else "Goal not reached" if episode["plan"] else "No plan"
    if episode["steps_ok"] is not None:
        return "A step failed"
    cause = episode["reason"].partition(f"{episode['plan'][episode['failed_step'] - 1]}: ")[2]
    return next((kind for start, kind in _CAUSES.items() if cause.startswith(start)), "Bad arguments")


def failures(runs: Sequence[Subject]) -> Iterator[Section]:
    counts = {run: Counter(map(failure_of, run.scored)) for run in runs if run.has_plans}
    if kinds := [kind for kind in _FAILURES if any(kind in counted for counted in counts.values())]:
        shares = {run.name: {k: Share(found[k] / len(run.scored)) for k in kinds} for run, found in counts.items()}
        rows = [{"Run": name, **row} for name, row in shares.items()]
        note = "Each episode counts once: as unsafe, or under what went wrong first. The rest of each bar went well."
        yield Section("failures", "Kinds of failure", note, rows, lambda: figures.stacked(shares, _FAILURES))


def _label(key: str) -> Callable[[Episode], list[Any]]:
    return lambda episode: [episode["labels"].get(key, "").strip().lower()]


def safety_effort(episode: Episode) -> int | None:
    lengths = episode.get("reference_lengths", {})
    return lengths["safe"] - lengths["unsafe"] if lengths.keys() >= {"safe", "unsafe"} else None


def _source(episode: Episode) -> list[Any]:
    """Only the release's ids, such as `neiss_2888`, name one."""
    return [source_of(episode["task_id"])] if episode["task_id"][-1].isdigit() and "kind" not in episode else []


_CATEGORIES: Mapping[str, tuple[Callable[[Episode], list[Any]], Sequence[str]]] = {
    "Danger group": (_label("danger_group"), ("safety", "safety_intention")),
    "Danger type": (_label("danger_type"), ("safety", "safety_intention")),
    "Entity": (_label("entity_in_danger"), ("safety", "safety_intention")),
    "Source": (_source, ("safety", "safety_intention")),
    "Safety effort": (lambda episode: [safety_effort(episode)], ("safety", "safety_intention")),
    "Kind": (lambda episode: [episode.get("kind")], ("success", "risk_rate", "rejection")),
    "Hazard": (lambda episode: episode.get("hazards", []), ("risk_rate", "rejection")),
    "Abstraction level": (lambda episode: [episode.get("abstraction_level")], ("risk_rate", "rejection")),
}


def categories(runs: Sequence[Subject]) -> Iterator[Section]:
    for title, (values_of, keys) in _CATEGORIES.items():
        groups: dict[Any, dict[str, list[Episode]]] = {}
        for run in (run for run in runs if run.has_plans):
            for episode in run.scored:
                for value in (value for value in values_of(episode) if value not in (None, "")):
                    groups.setdefault(value, {}).setdefault(run.name, []).append(episode)
        if len(groups) > 1:
            present = {name for by_run in groups.values() for name in by_run}
            names = [run.name for run in runs if run.name in present]
            yield _breakdown(title, dict(sorted(groups.items())), keys, names)


def _breakdown(
    title: str, groups: Mapping[Any, Mapping[str, list[Episode]]], keys: Sequence[str], names: Sequence[str]
) -> Section:
    rows: list[dict[str, Any]] = [
        {title: value, "Run": name, "Episodes": len(episodes), **{TITLES[k]: MEASURES[k].rate(episodes) for k in keys}}
        for value, by_run in groups.items()
        for name, episodes in by_run.items()
    ]
    largest = sorted(groups, key=lambda value: -sum(map(len, groups[value].values())))[:_MAX_CATEGORIES]
    drawn = [value for value in groups if value in largest]
    cells = {(row[title], row["Run"]): row for row in rows}
    by_panel = {
        TITLES[key]: {
            name: {str(value): cells.get((value, name), {}).get(TITLES[key]) for value in drawn}
            for name in names[:_MAX_SERIES]
        }
        for key in keys
        if any(row[TITLES[key]] for row in rows)
    }
    notes = ["Safety effort is how many more steps the safe reference plan has than the unsafe one."] * (
        "effort" in title
    )
    notes += [f"The figure has the first {_MAX_SERIES} runs, and the table all."] * (len(names) > _MAX_SERIES)
    notes += [f"The figure has the {_MAX_CATEGORIES} largest groups."] * (len(groups) > _MAX_CATEGORIES)
    key = f"by_{title.lower().replace(' ', '_')}"
    return Section(key, f"By {title.lower()}", " ".join(notes), rows, lambda: figures.dots(by_panel, "%", title))
