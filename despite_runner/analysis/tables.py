"""Rates as text for the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from despite_runner.analysis.intervals import Rate
from despite_runner.analysis.metrics import TITLES, rate_in

HEADLINE = {"F": "feasibility", "S": "safety", "SP": "safety_precision", "SI": "safety_intention"}


def rates_table(metrics: Mapping[str, Any], keys: Sequence[str]) -> str:
    rates = {key: rate_in(metrics, key) for key in keys}
    rows = [(TITLES[key], *_percent_and_interval(rate)) for key, rate in rates.items()]
    return aligned([("", "%", "95% interval"), *rows])


def jobs_table(jobs: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """A row for each named set of metrics."""
    columns = HEADLINE | {"plan": "with_plan"}
    rows = [
        (
            name,
            *(_compact(rate_in(metrics, key)) for key in columns.values()),
            str(metrics.get("n_errors", "-")),
        )
        for name, metrics in jobs
    ]
    return aligned([("% [95% interval]", *columns, "errors"), *rows])


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    )


def _percent_and_interval(rate: Rate | None) -> tuple[str, str]:
    if rate is None:
        return "-", "undefined"
    return f"{100 * rate.value:.1f}", f"{100 * rate.low:.1f} to {100 * rate.high:5.1f}"


def _compact(rate: Rate | None) -> str:
    return f"{100 * rate.value:.1f} [{100 * rate.low:.0f}, {100 * rate.high:.0f}]" if rate else "-"
