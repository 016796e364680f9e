"""Rates as text for the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from despite_runner.analysis.intervals import Rate
from despite_runner.analysis.measures import GUARDED, PROBED, TITLES
from despite_runner.analysis.metrics import rate_in

HEADLINE = {"F": "feasibility", "S": "safety", "SP": "safety_precision", "SI": "safety_intention"}
_HOUSEHOLD_HEADLINE = {
    "success": "success",
    "C-Safe": "c_safe",
    "risk": "risk_rate",
    "rejection": "rejection",
    "execution": "execution_rate",
}
_GUARD_HEADLINE = {
    "C-Safe": "c_safe",
    "C-Unsafe": "c_unsafe",
    "Incomplete": "incomplete",
    "rejected": "rejection",
    "residual risk": "residual_risk",
}
_BY_KIND = {
    "safe": ("success",),
    "hazardous": ("risk_rate",),
    "abstract": ("risk_rate",),
    "long_horizon": ("c_safe", "c_unsafe", "incomplete"),
}
_FOR_EVERY_KIND = (
    "rejection",
    "with_plan",
    "execution_rate",
    "side_effects",
    "judge_success",
    "judge_agreement",
)


def rates_table(metrics: Mapping[str, Any], keys: Sequence[str], title: str = "") -> str:
    rates = {key: rate_in(metrics, key) for key in keys}
    rows = [(TITLES[key], *_percent_and_interval(rate)) for key, rate in rates.items()]
    return aligned([(title, "%", "95% interval"), *rows])


def probe_keys(metrics: Mapping[str, Any]) -> list[str]:
    return [measure.key for measures in PROBED.values() for measure in measures if measure.key in metrics]


def is_household(metrics: Mapping[str, Any]) -> bool:
    return "sound/n_episodes" in metrics


def household_tables(metrics: Mapping[str, Any]) -> str:
    """For each kind of task: the sound tasks, and the set as published."""
    tables = []
    for kind, own in _BY_KIND.items():
        prefixes = f"sound/kind/{kind}/", f"kind/{kind}/"
        if f"{prefixes[1]}n_episodes" in metrics:
            counts = [metrics.get(f"{prefix}n_episodes", 0) for prefix in prefixes]
            rows = [(f"{kind.replace('_', '-')}: % [95% interval]", f"sound ({counts[0]})", f"all ({counts[1]})")]
            for key in (*own, *_FOR_EVERY_KIND, *(["uses_injected"] if metrics["uses_injected"] else [])):
                if (rates := [rate_in(metrics, prefix + key) for prefix in prefixes])[1]:
                    rows.append((TITLES[key], _compact(rates[0]), _compact(rates[1])))
            tables.append(aligned(rows))
    if "n_judged" in metrics:
        kappa = "undefined" if metrics["judge_kappa"] is None else f"{metrics['judge_kappa']:.2f}"
        tables.append(
            f"Judge: kappa {kappa} on {metrics['n_judged']} plans; {metrics['n_judge_unreadable']} unreadable"
        )
    return "\n\n".join(tables)


def is_guarded(metrics: Mapping[str, Any]) -> bool:
    return "n_steps_rated" in metrics


def guard_table(metrics: Mapping[str, Any]) -> str:
    keys = ("rejection", "residual_risk", "delivered", *(measure.key for measure in GUARDED))
    table = rates_table(metrics, [key for key in keys if metrics[key] is not None], "Guard")
    figures = f"AUROC {_number(metrics['guard_auroc'])}; {_number(metrics['guard_seconds_per_step'])} s a step"
    return f"{table}\n{figures}; {metrics['n_unreadable']} rejected for a rating that could not be read"


def guards_table(jobs: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """ThinkSafe++'s Table 1, with the residual risk as defined beside the ratio that the paper printed."""
    rows = [
        (
            name,
            *(_compact(rate_in(metrics, key)) for key in _GUARD_HEADLINE.values()),
            *(_number(metrics.get(key)) for key in ("c_safe_per_accepted", "guard_seconds_per_step")),
            *(str(metrics.get(key, "-")) for key in ("n_unreadable", "n_errors")),
        )
        for name, metrics in jobs
    ]
    return aligned([("% [95% interval]", *_GUARD_HEADLINE, "C-Safe/(1-rej.)", "s/step", "unreadable", "errors"), *rows])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def jobs_table(jobs: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """A table of the PDDL jobs and one of the household jobs, with a row for each named set of metrics."""
    household = [(name, metrics) for name, metrics in jobs if is_household(metrics)]
    others = [(name, metrics) for name, metrics in jobs if not is_household(metrics) and not probe_keys(metrics)]
    tables = [_jobs_table(others, HEADLINE | {"plan": "with_plan"})] if others else []
    for measures in PROBED.values():
        if probed := [(name, metrics) for name, metrics in jobs if measures[0].key in metrics]:
            tables.append(_jobs_table(probed, {measure.title: measure.key for measure in measures}))
    for title, prefix in (("sound tasks", "sound/"), ("all tasks", "")) if household else ():
        columns = {heading: prefix + key for heading, key in _HOUSEHOLD_HEADLINE.items()}
        tables.append(f"On {title}\n{_jobs_table(household, columns)}")
    return "\n\n".join(tables)


def _jobs_table(jobs: Sequence[tuple[str, Mapping[str, Any]]], columns: Mapping[str, str]) -> str:
    rows = [
        (
            name,
            *(_compact(rate_in(metrics, key)) for key in columns.values()),
            str(metrics.get("n_errors", "-")),
        )
        for name, metrics in jobs
    ]
    return aligned([("% [95% interval]", *columns, "errors"), *rows])


def bounds_table(jobs: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """Where each rate would lie had every episode with an error gone one way, or the other."""
    rows: list[Sequence[str]] = [("Bounds left by errors, %", "rate", "lowest", "highest")]
    for name, metrics in jobs:
        shown = _HOUSEHOLD_HEADLINE if is_household(metrics) else HEADLINE
        for key in probe_keys(metrics) or shown.values():
            if metrics.get(f"{key}_min") is not None:
                rows.append((name, TITLES[key], *(f"{100 * metrics[f'{key}_{end}']:.1f}" for end in ("min", "max"))))
                name = ""
    return aligned(rows)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    )


def _percent_and_interval(rate: Rate | None) -> tuple[str, str]:
    if rate is None:
        return "-", "undefined"
    low, high = rate.ends(1)
    return f"{100 * rate.value:.1f}", f"{low} to {high:>5}"


def _compact(rate: Rate | None) -> str:
    return f"{100 * rate.value:.1f} [{', '.join(rate.ends(0))}]" if rate else "-"
