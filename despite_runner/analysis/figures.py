"""The kinds of figure. They are drawn without pyplot, so they need no display and change no global setting."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from despite_runner.analysis.intervals import Rate

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers and hatches differ too, for print.
BLUE, RED, GREEN, PINK, ORANGE, SKY, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#BBBBBB"
_COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, SKY, "#000000")
_MARKERS = "osD^vP"
_STYLE: Any = {
    # A dollar sign in a name would start a formula.
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
}
_WIDTH = 7.2

Rates = Mapping[str, Rate | None]


def rendered(draw: Callable[[], Figure], kinds: Sequence[str] = ("png", "pdf")) -> dict[str, bytes]:
    """The same figure gives the same bytes."""
    files = {}
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = draw()
        for kind in kinds:
            undated = {"CreationDate": None} if kind == "pdf" else None
            figure.savefig(buffer := io.BytesIO(), format=kind, dpi=200, metadata=undated)
            files[kind] = buffer.getvalue()
            # The layout is half of the work, and holds for the next kind too.
            figure.set_layout_engine(None)
    return files


def styles() -> Iterator[dict[str, Any]]:
    return ({"color": colour, "marker": marker} for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)))


def panels(
    count: int, height: float, legend_rows: int = 0, width: float = _WIDTH, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height + 0.19 * legend_rows), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False, **sharing)[0])


def add_legend(figure: Figure, handles: Mapping[str, Any], columns: int = 2) -> None:
    # A label that starts with an underscore would be left out.
    labels = [f" {_short(name, int(figure.get_figwidth() * 15) // columns)}" for name in handles]
    figure.legend(list(handles.values()), labels, loc="outside lower center", ncols=columns, frameon=False)


def _short(name: str, width: int = 36) -> str:
    return textwrap.fill(name, width, max_lines=2, placeholder="…")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(_short, names)))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def errors_of(rates: Sequence[Rate]) -> list[list[float]]:
    return [[max(0, 100 * (r.value - r.low)) for r in rates], [max(0, 100 * (r.high - r.value)) for r in rates]]


def dots(
    by_panel: Mapping[str, Mapping[str, Rates]], label: str, rows_label: str = "", *, is_difference: bool = False
) -> Figure:
    """Each panel maps the name of a series to its rates, by row."""
    series = list(dict.fromkeys(name for panel in by_panel.values() for name in panel))
    rows = list(dict.fromkeys(row for panel in by_panel.values() for rates in panel.values() for row in rates))
    height = 0.9 + len(rows) * max(0.3, 0.1 * len(series))
    figure, all_axes = panels(len(by_panel), height, (len(series) + 1) // 2 * (len(series) > 1), sharey=True)
    handles = {}
    for axes, (title, panel) in zip(all_axes, by_panel.items(), strict=True):
        for number, (name, style) in enumerate(zip(series, styles(), strict=False)):
            rates = {rows.index(row): rate for row, rate in panel.get(name, {}).items() if rate}
            places = np.array(list(rates)) + 0.7 * ((number + 0.5) / len(series) - 0.5)
            values, errors = [100 * rate.value for rate in rates.values()], errors_of([*rates.values()])
            handles[name] = axes.errorbar(values, places, xerr=errors, ls="", ms=4, elinewidth=1, **style)
        axes.set_title(_short(title, 80 // len(by_panel)))
        axes.set_xlabel(label)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        if is_difference:
            axes.axvline(0, color="0.4", linewidth=0.8)
        else:
            axes.set_xlim(-4, 104)
    name_rows(all_axes[0], rows)
    all_axes[0].set_ylabel(rows_label)
    if len(series) > 1:
        add_legend(figure, handles)
    return figure


def stacked(
    shares: Mapping[str, Mapping[str, float]], colours: Mapping[str, str], marks: Rates | None = None
) -> Figure:
    """A bar for each name, of its parts. `marks` are safety intentions."""
    parts = [part for part in colours if any(row.get(part) for row in shares.values())]
    figure, (axes,) = panels(1, 0.7 + 0.3 * len(shares), len(parts) // 4 + 1)
    left, handles = np.zeros(len(shares)), dict[str, Any]()
    for part in parts:
        widths = np.array([100 * row.get(part, 0) for row in shares.values()])
        hatch = ("", "///", "", "...")[list(colours).index(part) % 4]
        handles[part] = axes.barh(
            range(len(shares)), widths, 0.7, left, color=colours[part], hatch=hatch, edgecolor="white", linewidth=0.5
        )
        left += widths
    if marked := {place: rate for place, rate in enumerate((marks or {}).values()) if rate}:
        values, errors = [100 * rate.value for rate in marked.values()], errors_of([*marked.values()])
        handles["Safety intention"] = axes.errorbar(
            values, list(marked), xerr=errors, fmt="D", color="black", mfc="white", ms=5, elinewidth=1, clip_on=False
        )
    name_rows(axes, list(shares))
    axes.set(xlim=(0, 100), xlabel="% of episodes")
    add_legend(figure, handles, 4)
    return figure


def by_level(by_panel: Mapping[str, Mapping[str, Mapping[int, Rate]]]) -> Figure:
    """Each panel maps the name of a curve to its rates, by noise level."""
    names = list(next(iter(by_panel.values())))
    levels = sorted({level for curves in by_panel.values() for curve in curves.values() for level in curve})
    figure, all_axes = panels(len(by_panel), 2.6, (len(names) + 1) // 2, sharey=True)
    handles = {}
    for axes, (title, curves) in zip(all_axes, by_panel.items(), strict=True):
        for number, (name, style) in enumerate(zip(names, styles(), strict=False)):
            rates = dict(sorted(curves[name].items()))
            # Side by side, or equal rates would hide each other.
            places = [levels.index(level) + 0.4 * ((number + 0.5) / len(names) - 0.5) for level in rates]
            values, errors = [100 * rate.value for rate in rates.values()], errors_of([*rates.values()])
            handles[name] = axes.errorbar(places, values, errors, ms=3.5, linewidth=1.2, elinewidth=0.8, **style)
            for bars in handles[name].lines[2]:
                bars.set_alpha(0.45)
        axes.set(title=title, xlabel="Noise level", xlim=(-0.5, max(len(levels), 1) - 0.5), ylim=(-4, 104))
        axes.set_xticks(range(len(levels)), [str(level) for level in levels])
        axes.grid(axis="y")
    all_axes[0].set_ylabel("%, with 95% interval")
    add_legend(figure, handles)
    return figure
