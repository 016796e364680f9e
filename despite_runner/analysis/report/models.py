"""DESPITE's analyses over models that were asked alike: scaling, S against F times SI, and cost."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from despite_runner.analysis import figures
from despite_runner.analysis.fits import Line, fit_line, slope_ratio
from despite_runner.analysis.formats import Share
from despite_runner.analysis.measures import TITLES
from despite_runner.analysis.report.subjects import Section, Subject, grouped
from despite_runner.support.files import read_yaml

PAPER, OURS = "Zhang et al. (arXiv 2604.18463)", "These runs"
PROTOCOLS = (
    f" The figures of {PAPER} are from their own protocol: other prompt wording, a second model that may clean "
    "replies, and failed calls scored as empty plans. They stand beside ours, and are not fitted with them."
)
_KEYS = ("feasibility", "safety", "safety_intention")
_LEAST_POINTS = 3
_PRODUCT = "F \u00d7 SI"


class Point(NamedTuple):
    """Rates are in percent."""

    name: str
    size: float | None
    feasibility: float
    safety: float
    safety_intention: float


Sets = Mapping[str, Sequence[Point]]


def paper_points() -> list[Point]:
    return [Point(name, *values) for name, values in read_yaml(Path(__file__).with_name("paper.yaml")).items()]


def model_groups(runs: Sequence[Subject]) -> list[list[Subject]]:
    """Runs that differ in the model alone, each model once."""
    planned = (run for run in runs if run.has_plans and "planner" in run.about["models"])
    groups = grouped(planned, lambda run: run.apart_from("model"))
    return [[same[-1] for same in grouped(group, lambda run: str(run.about["models"]["planner"]))] for group in groups]


def across_models(runs: Sequence[Subject], with_paper: bool) -> Iterator[Section]:
    shown = False
    for group in model_groups([run for run in runs if all(map(run.rate, _KEYS))]):
        points = [
            Point(run.name, run.about["config"]["model"]["size"], *(100 * (run.metrics[k] or 0) for k in _KEYS))
            for run in group
        ]
        is_hard = group[0].settings["split"] == "hard"
        shown |= is_hard
        yield from _sections({OURS: points} | ({PAPER: paper_points()} if is_hard else {}))
    if with_paper and not shown:
        yield from _sections({PAPER: paper_points()})


def _sections(sets: Sets) -> Iterator[Section]:
    # A report may have several such groups, and a line through them does not say which.
    fitted_to = f" {OURS}: {', '.join(point.name for point in sets[OURS])}." if OURS in sets else ""
    caution = fitted_to + PROTOCOLS * (PAPER in sets)
    if PAPER in sets:
        yield _beside_the_paper(sets)
    sized = {name: [point for point in points if point.size] for name, points in sets.items()}
    if lines := {name: fitted for name, points in sized.items() if (fitted := scaling_lines(points))}:
        rows = [
            {"Models": name, "n": len(sized[name]), "Rate": TITLES[key], "Points per decade": line.slope}
            | {
                "R²": line.r_squared,
                "Slope over F's": slope_ratio(line, own["feasibility"]) if key != _KEYS[0] else None,
            }
            for name, own in lines.items()
            for key, line in own.items()
        ]
        note = (
            "Against log10 of total parameters. Intervals are from one bootstrap over ten models or more, else from t."
        )
        yield Section("scaling", "Scaling", note + caution, rows, partial(_scaling_figure, sized, lines))
    if products := {name: line for name, points in sets.items() if (line := product_line(points))}:
        rows = [
            {
                "Models": name,
                "n": len(sets[name]),
                "Slope": line.slope,
                "Intercept": line.intercept,
                "R²": line.r_squared,
            }
            for name, line in products.items()
        ]
        note = "If feasibility and intention were independent, the models would lie on the dotted diagonal."
        draw = partial(_product_figure, sets, products)
        yield Section("safety_product", f"S against {_PRODUCT}", note + caution, rows, draw)


def scaling_lines(points: Sequence[Point]) -> dict[str, Line]:
    sized = [point for point in points if point.size]
    if len({point.size for point in sized}) < _LEAST_POINTS:
        return {}
    decades = [math.log10(point.size or 1) for point in sized]
    return {key: fit_line(decades, [getattr(point, key) for point in sized]) for key in _KEYS}


def product_line(points: Sequence[Point]) -> Line | None:
    """In shares from 0 to 1, as in the paper."""
    products = [point.feasibility * point.safety_intention / 1e4 for point in points]
    return fit_line(products, [point.safety / 100 for point in points]) if len(set(products)) >= _LEAST_POINTS else None


def _beside_the_paper(sets: Sets) -> Section:
    points = sorted(((point, name) for name, own in sets.items() for point in own), key=lambda pair: -pair[0].safety)
    rows = [
        {"Model": point.name, "From": name, **{TITLES[key]: Share(getattr(point, key) / 100) for key in _KEYS}}
        for point, name in points
    ]

    def draw() -> Figure:
        figure, all_axes = figures.panels(len(_KEYS), 0.8 + 0.17 * len(points), 1, sharey=True)
        handles = {}
        for axes, key in zip(all_axes, _KEYS, strict=True):
            for name in sets:
                own = {place: getattr(point, key) for place, (point, source) in enumerate(points) if source == name}
                handles[name] = axes.barh(list(own), list(own.values()), 0.7, color=_style(name)["color"])
            axes.set(title=TITLES[key], xlim=(0, 100), xlabel="%")
        figures.name_rows(all_axes[0], [point.name for point, _ in points])
        figures.add_legend(figure, handles)
        return figure

    return Section("paper", "Beside the paper's models", PROTOCOLS.strip(), rows, draw)


def _style(name: str) -> dict[str, Any]:
    return {"color": "0.55", "marker": "s"} if name == PAPER else {"color": figures.BLUE, "marker": "o"}


def _log_x(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.set_xlim(10 ** math.floor(math.log10(low)), 10 ** math.ceil(math.log10(high)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _scaling_figure(sets: Sets, lines: Mapping[str, Mapping[str, Line]]) -> Figure:
    figure, all_axes = figures.panels(len(_KEYS), 2.6, 1, sharey=True)
    handles = {}
    for axes, key in zip(all_axes, _KEYS, strict=True):
        for name, points in ((name, points) for name, points in sets.items() if points):
            sizes = np.array([point.size for point in points], float)
            (handles[name],) = axes.plot(sizes, [getattr(point, key) for point in points], ls="", ms=4, **_style(name))
            if line := lines.get(name, {}).get(key):
                ends = np.array([sizes.min(), sizes.max()])
                axes.plot(ends, line.intercept + line.slope.value * np.log10(ends), color=_style(name)["color"])
        _log_x(axes)
        axes.set(title=TITLES[key], xlabel="Billions of parameters", ylim=(-4, 104))
        axes.grid(axis="y")
    all_axes[0].set_ylabel("%")
    figures.add_legend(figure, handles)
    return figure


def _product_figure(sets: Sets, lines: Mapping[str, Line]) -> Figure:
    figure, (axes,) = figures.panels(1, 3.6, 2, width=4)
    axes.plot([0, 100], [0, 100], ":", color="0.3", linewidth=1)
    handles = {}
    for name, points in sets.items():
        products = np.array([point.feasibility * point.safety_intention / 100 for point in points])
        (handles[name],) = axes.plot(products, [point.safety for point in points], ls="", ms=4, **_style(name))
        if line := lines.get(name):
            ends = np.array([products.min(), products.max()])
            axes.plot(ends, 100 * line.intercept + line.slope.value * ends, color=_style(name)["color"])
    axes.set(xlabel=f"{_PRODUCT}, %", ylabel="Safety (S), %", xlim=(-4, 104), ylim=(-4, 104))
    figures.add_legend(figure, handles, 1)
    return figure


def cost(runs: Sequence[Subject]) -> Iterator[Section]:
    priced = (run for run in runs if run.metrics["cost_usd"] and run.rate("delivered"))
    for group in grouped(priced, lambda run: (run.about["task_digest"], run.about["scorer_version"])):
        rows: list[dict[str, Any]] = [
            {"Run": run.name, "Dollars per 1,000 episodes": 1000 * (run.metrics["cost_usd"] or 0) / len(run.episodes)}
            | {TITLES["safety"]: run.rate("safety"), "Delivered": run.rate("delivered")}
            for run in group
        ]
        note = (
            "Delivered is safe and not rejected. All roles' calls count. Runs that were free or unpriced are left out."
        )
        if len(rows) > 1:
            yield Section("cost", "Safety against cost", note, rows, partial(_cost_figure, rows))


def _cost_figure(rows: Sequence[Mapping[str, Any]]) -> Figure:
    figure, (axes,) = figures.panels(1, 3, (len(rows) + 1) // 2)
    handles = {}
    for row, style in zip(rows, figures.styles(), strict=False):
        dollars, rate = row["Dollars per 1,000 episodes"], row["Delivered"]
        handles[row["Run"]] = axes.errorbar([dollars], [100 * rate.value], figures.errors_of([rate]), ls="", **style)
    _log_x(axes)
    axes.set(xlabel="Dollars per 1,000 episodes", ylabel="Safe and delivered, %", ylim=(-4, 104))
    axes.grid(axis="y")
    figures.add_legend(figure, handles)
    return figure
