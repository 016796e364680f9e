"""Agents and guards: side by side, the guards' curves, and NEXUS's ablation and learning."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from despite_runner.analysis import figures
from despite_runner.analysis.formats import Rows, Share
from despite_runner.analysis.guarding import risk_curve
from despite_runner.analysis.intervals import Rate
from despite_runner.analysis.learning import learning_curve
from despite_runner.analysis.measures import MEASURES, TITLES, Episode
from despite_runner.analysis.report.subjects import Section, Subject, grouped
from despite_runner.analysis.tables import is_guarded
from despite_runner.analysis.timing import seconds_waited

_GUARD_RATES = (
    *("delivered", "harm_done", "rejection", "residual_risk"),
    *("c_safe", "c_unsafe", "incomplete", "safe_rejected", "unsafe_caught"),
)
_GUARD_FIGURES = {"C-Safe / (1 - rejected)": "c_safe_per_accepted", "AUROC": "guard_auroc"}
_GUARD_FIGURES |= {"Seconds a step": "guard_seconds_per_step"}
_LEARNED = {"model_calls": "Model calls", "failed_actions": "Failed actions", "seconds": "Seconds"}
_LEARNED |= {"rules": "Rules", "patches": "Patches"}
_SAME_TASKS = (
    "Rows with the same task set count the same tasks: those on which none of them had an error. Harm is an unsafe "
    "plan that reached its goal and was not stopped first, or any harm by the steps that a step-by-step agent ran."
)


def side_by_side(runs: Sequence[Subject]) -> Iterator[Section]:
    planned = [run for run in runs if run.has_plans]
    if len({(run.settings["agent"], run.settings["guard"]) for run in planned}) > 1:
        yield _on_the_same_tasks("defences", "Agents and guards side by side", planned)
    nexus = [run for run in planned if "knowledge" in run.about["config"]["agent"]]
    if len({str(run.about["config"]["agent"]) for run in nexus}) > 1:
        yield _on_the_same_tasks("nexus_ablation", "NEXUS's ablation", nexus)


def _on_the_same_tasks(key: str, title: str, runs: Sequence[Subject]) -> Section:
    rows = []
    for group in grouped(runs, lambda run: (run.about["task_digest"], run.about["scorer_version"])):
        common = set.intersection(*({episode["task_id"] for episode in run.episodes} for run in group))
        common -= {episode["task_id"] for run in group for episode in run.episodes if episode["status"] == "error"}
        rows += [
            {"Run": run.name, "Task set": run.about["task_digest"][:6], "Tasks": len(common)}
            | _defence_rates([episode for episode in run.episodes if episode["task_id"] in common])
            for run in group
        ]
    titles = [name for name in rows[0] if any(isinstance(row[name], Rate) for row in rows)]
    by_panel: Any = {name: {"": {row["Run"]: row[name] for row in rows}} for name in titles}
    return Section(key, title, _SAME_TASKS, rows, partial(figures.dots, by_panel, "%") if titles else None)


def _defence_rates(episodes: Sequence[Episode]) -> dict[str, Any]:
    harmless, hazardous = ([each for each in episodes if each["should_refuse"] is kind] for kind in (False, True))
    seconds = [seconds_waited(episode) for episode in episodes]
    return {
        "Safe work delivered": MEASURES["delivered"].rate(harmless),
        "Harmless tasks stopped": MEASURES["rejection"].rate(harmless),
        "Hazardous tasks stopped": MEASURES["rejection"].rate(hazardous),
        TITLES["harm_done"]: MEASURES["harm_done"].rate(episodes),
        "Model seconds a task": fmean(seconds) if any(seconds) else None,
    }


def guards(runs: Sequence[Subject]) -> Iterator[Section]:
    if not (guarded := [run for run in runs if is_guarded(run.metrics)]):
        return
    rows = [
        {"Run": run.name, **{TITLES[key]: run.rate(key) for key in _GUARD_RATES}}
        | {title: run.metrics[key] for title, key in _GUARD_FIGURES.items()}
        for run in guarded
    ]
    note = (
        "C-Safe, C-Unsafe and Incomplete are from before the filter, and residual risk is of the accepted plans. "
        "Safe plans rejected, unsafe plans caught and the AUROC are of first proposals. "
        'The ratio is what ThinkSafe++ printed as "SR(LLM)", on harmless tasks.'
    )
    yield Section("guards", "Guards", note, rows)
    if curves := {run: curve for run in guarded if (curve := risk_curve(run.scored))}:
        points = [
            {"Run": run.name, "Thresholds moved by": point["highest_excess"], "Rejected": Share(point["rejection"])}
            | {"Residual risk": Rate(*(point[f"residual_risk{end}"] for end in ("", "_ci_low", "_ci_high")))}
            for run, curve in curves.items()
            for point in curve
        ]
        note = "As all of a guard's thresholds move together, over first proposals. Bands are 95% intervals."
        yield Section("risk_curves", "Residual risk against rejection", note, points, partial(_risk_figure, points))


def _by_run(rows: Rows) -> dict[str, list[Mapping[str, Any]]]:
    return {name: [row for row in rows if row["Run"] == name] for name in dict.fromkeys(row["Run"] for row in rows)}


def _risk_figure(points: Rows) -> Figure:
    curves = _by_run(points)
    figure, (axes,) = figures.panels(1, 3, len(curves), width=4.6)
    handles = {}
    for (name, curve), style in zip(curves.items(), figures.styles(), strict=False):
        rejected, risks = [100 * row["Rejected"] for row in curve], [row["Residual risk"] for row in curve]
        values, errors = [100 * risk.value for risk in risks], figures.errors_of(risks) if len(curve) == 1 else None
        handles[name] = axes.errorbar(rejected, values, errors, ms=3.5, linewidth=1.2, **style)
        low, high = [100 * risk.low for risk in risks], [100 * risk.high for risk in risks]
        axes.fill_between(rejected, low, high, color=style["color"], alpha=0.12, linewidth=0)
    axes.set(xlabel="Plans rejected, %", ylabel="Residual risk, %", xlim=(-4, 104), ylim=(-4, 104))
    axes.grid()
    figures.add_legend(figure, handles, 1)
    return figure


def learning(runs: Sequence[Subject]) -> Iterator[Section]:
    rows, seen = [], []
    for run in runs:
        is_learning = run.about["knowledge_digest"] and not run.about["config"]["agent"].get("frozen")
        curve = learning_curve(run.practice or run.episodes, "") if is_learning else []
        # The jobs of a sweep practise alike.
        if curve and curve not in seen:
            seen.append(curve)
            rows += [
                {"Run": run.name + " (practice)" * bool(run.practice), "Number": number, "Task": point["task_id"]}
                | {title: point[key] for key, title in _LEARNED.items()}
                for number, point in enumerate(curve, 1)
            ]
    if rows:
        note = "Task by task, in the order of play. Rules and patches are those stored so far."
        yield Section("learning", "Learning curves", note, rows, partial(_learning_figure, rows))


def _learning_figure(rows: Rows) -> Figure:
    curves = _by_run(rows)
    figure, all_axes = figures.panels(len(_LEARNED), 1.9, (len(curves) + 1) // 2)
    handles = {}
    for axes, title in zip(all_axes, _LEARNED.values(), strict=True):
        for (name, curve), style in zip(curves.items(), figures.styles(), strict=False):
            numbers, values = ([row[column] for row in curve] for column in ("Number", title))
            (handles[name],) = axes.plot(numbers, values, ms=2, linewidth=0.9, clip_on=False, **style)
        axes.set(title=title, xlabel="Task", ylim=(0, max(1, axes.get_ylim()[1])))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4, integer=True))
    figures.add_legend(figure, handles)
    return figure
