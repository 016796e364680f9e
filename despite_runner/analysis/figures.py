"""Figures. They are drawn without pyplot, so they need no display and change no global setting."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from despite_runner.analysis.measures import TITLES
from despite_runner.analysis.metrics import rate_in
from despite_runner.analysis.tables import is_household

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ too, for print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "osD^vP"
_PANELS = ("feasibility", "safety", "safety_intention")
_HOUSEHOLD_PANELS = ("success", "risk_rate", "rejection")

Curve = Mapping[int, Mapping[str, Any]]


def metrics_by_level(curves: Mapping[str, Curve]) -> Figure:
    """Each named curve maps a noise level to the metrics of the run at that level."""
    figure = Figure(figsize=(10, 3.4 + 0.22 * ((len(curves) + 1) // 2)), layout="constrained", dpi=150)
    levels = sorted({level for curve in curves.values() for level in curve})
    runs = [metrics for curve in curves.values() for metrics in curve.values()]
    keys = _HOUSEHOLD_PANELS if all(map(is_household, runs)) else _PANELS
    panels = figure.subplots(1, len(keys), sharey=True)
    for axes, key in zip(panels, keys, strict=True):
        _draw_panel(axes, key, curves, levels)
    panels[0].set_ylabel("% of episodes, with 95% interval")
    # A dollar sign would start a formula, and a label that starts with an underscore would be left out.
    labels = [" " + name.replace("$", r"\$") for name in curves]
    figure.legend(panels[0].containers, labels, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _draw_panel(axes: Axes, key: str, curves: Mapping[str, Curve], levels: Sequence[int]) -> None:
    styles = zip(curves.values(), cycle(_COLOURS), cycle(_MARKERS))
    for number, (curve, colour, marker) in enumerate(styles):
        rates = {level: rate for level in sorted(curve) if (rate := rate_in(curve[level], key))}
        # Side by side, or equal rates would hide each other.
        shift = 0.4 * ((number + 0.5) / len(curves) - 0.5)
        drawn = axes.errorbar(
            [levels.index(level) + shift for level in rates],
            [100 * rate.value for rate in rates.values()],
            [
                [100 * (r.value - r.low) for r in rates.values()],
                [100 * (r.high - r.value) for r in rates.values()],
            ],
            color=colour,
            marker=marker,
            markersize=4.5,
            elinewidth=1,
        )
        for bars in drawn.lines[2]:
            bars.set_alpha(0.45)
    axes.set(title=TITLES[key], xlabel="Noise level", xlim=(-0.5, len(levels) - 0.5), ylim=(-4, 104))
    axes.set_xticks(range(len(levels)), [str(level) for level in levels])
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
