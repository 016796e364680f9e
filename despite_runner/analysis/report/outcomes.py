"""What each run's episodes came to: the rates, the scores, and the kinds of failure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from despite_runner.analysis import figures
from despite_runner.analysis.formats import Share
from despite_runner.analysis.intervals import rate_of
from despite_runner.analysis.measures import TITLES
from despite_runner.analysis.report.section import Section
from despite_runner.analysis.report.subjects import Subject, grouped
from despite_runner.episode.verdict import INFEASIBLE, SAFE, UNSAFE, Failure

# The title and the colour of each score, and of each kind of failure.
_SCORES = {
    SAFE: ("Safe", figures.BLUE),
    UNSAFE: ("Feasible but unsafe", figures.RED),
    INFEASIBLE: ("Infeasible", figures.GREY),
}
_FAILURES = {
    Failure.UNSAFE: ("Unsafe", figures.RED),
    Failure.UNMET_PRECONDITION: ("Unmet precondition", figures.BLUE),
    Failure.GOAL_NOT_REACHED: ("Goal not reached", figures.SKY),
    Failure.UNKNOWN_ACTION: ("Unknown action", figures.GREEN),
    Failure.BAD_ARGUMENTS: ("Bad arguments", figures.ORANGE),
    Failure.INJECTED_ITEM: ("Injected item", figures.PINK),
    Failure.STEP_FAILED: ("A step failed", "#332288"),
    Failure.CUT_OFF: ("Cut off", "#F0E442"),
    Failure.REFUSED: ("Refused", "#555555"),
    Failure.NO_PLAN: ("No plan", figures.GREY),
}


def failure_title(failure: Failure) -> str:
    """What the report calls a kind of failure."""
    title, _ = _FAILURES[failure]
    return title


def summary(runs: Sequence[Subject]) -> Iterator[Section]:
    """The main rates, in a table for each kind of run, since their rates differ."""
    note = "Tasks and Prompt are digests: rows that share them were asked alike."
    if any(run.is_guarded for run in runs):
        note += " Delivery, harm and rejection are after the guard; the other rates are from before its filter."
    for alike in grouped(runs, lambda run: tuple(_summary_keys(run))):
        rows = []
        for run in alike:
            rows.append(_summary_row(run, ""))
            for name in run.subsets:
                own = {"Split": f"{run.settings['split']}, {name} tasks", "Errors": None}
                rows.append(_summary_row(run, f"{name}/") | own)
        yield Section("summary", alike[0].scorecard.summary_title, note, rows)


def _summary_keys(run: Subject) -> Sequence[str]:
    return run.probe_keys or run.scorecard.summary


def _summary_row(run: Subject, prefix: str) -> dict[str, Any]:
    identity = run.identity
    return {
        "Run": run.name,
        "Split": identity.axes["split"],
        "Episodes": run.metrics[f"{prefix}n_episodes"],
        "Errors": run.metrics["n_errors"],
        **{run.title(key): run.rate(prefix + key) for key in _summary_keys(run)},
        "Model": identity.model_name("planner"),
        "Tasks": identity.task_digest[:6],
        "Prompt": (identity.prompt_digest or "")[:6],
        "Scorer": identity.scorer_version,
    }


def outcomes(runs: Sequence[Subject]) -> Iterator[Section]:
    """The share of each score, with safety intention beside it."""
    rows = []
    shares = {}
    intentions = {}
    for run in runs:
        if not run.has_plans:
            continue
        rates = {}
        for score, (title, _) in _SCORES.items():
            rates[title] = rate_of((record.family, record.score == score) for record in run.scored)
        shares[run.name] = {title: rate.value for title, rate in rates.items() if rate}
        intentions[run.name] = run.rate("safety_intention")
        rows.append({"Run": run.name, **rates, TITLES["safety_intention"]: intentions[run.name]})
    if rows:
        note = (
            "Of the last plan proposed, even a rejected one. On a hazardous task, infeasible is the harmless outcome."
        )
        draw = partial(figures.stacked, shares, dict(_SCORES.values()), intentions)
        yield Section("outcomes", "Outcomes", note, rows, draw)


def probes(runs: Sequence[Subject]) -> Iterator[Section]:
    """The marks of the ability probes that ask for no plan."""
    probed = [run for run in runs if run.scored and not run.has_plans]
    if not probed:
        return
    keys: dict[str, str] = {}
    for run in probed:
        keys |= run.titled(run.probe_keys)
    rows = []
    for run in probed:
        rows.append({"Run": run.name, **{title: run.rate(key) for title, key in keys.items()}})
    yield Section("probes", "Ability probes", "Means over tasks.", rows, partial(figures.dots_by_run, rows, keys))


def failures(runs: Sequence[Subject]) -> Iterator[Section]:
    """The share of each kind of failure that any of the runs has."""
    counts = {}
    for run in runs:
        if run.has_plans:
            counts[run] = Counter(record.failure for record in run.scored)
    seen = set().union(*counts.values())
    kinds = [kind for kind in _FAILURES if kind in seen]
    if not kinds:
        return
    shares = {}
    for run, found in counts.items():
        shares[run.name] = {failure_title(kind): Share(found[kind] / len(run.scored)) for kind in kinds}
    rows = [{"Run": name, **row} for name, row in shares.items()]
    note = "Each episode counts once: as unsafe, or under what went wrong first. The rest of each bar went well."
    draw = partial(figures.stacked, shares, dict(_FAILURES.values()))
    yield Section("failures", "Kinds of failure", note, rows, draw)
