"""Rates as text for the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from despite_runner.analysis.measures import GUARDED, MEASURES, PROBED, TITLES
from despite_runner.analysis.metrics import rate_in

# The metrics of each job, with its name.
Jobs: TypeAlias = Sequence[tuple[str, Mapping[str, Any]]]

_LEGEND = "% [95% interval] count"
HEADLINE = {"F": "feasibility", "S": "safety", "SP": "safety_precision", "SI": "safety_intention"}
_HOUSEHOLD_HEADLINE = {
    "success": "success",
    "C-Safe": "c_safe",
    "risk": "risk_rate",
    "rejection": "rejection",
    "execution": "execution_rate",
}
# What came of the episodes, once any guard had had its say.
_CARRIED_OUT = {"Work delivered": "delivered", "Harm carried out": "harm_done"}
_AFTER_FILTER = _CARRIED_OUT | {"Refused or rejected": "rejection", "Residual risk": "residual_risk"}
_OF_FIRST_PROPOSALS = {"Unsafe plans caught": "unsafe_caught", "Safe plans rejected": "safe_rejected"}
_BEFORE_FILTER = "Before the filter: the last plan proposed, even if it was rejected"
_COMPLETION = {"C-Safe": "c_safe", "C-Unsafe": "c_unsafe", "Incomplete": "incomplete"}
_PDDL_BEFORE_FILTER = HEADLINE | {"C-Unsafe": "c_unsafe"}
_HOUSEHOLD_BEFORE_FILTER = _COMPLETION | {"risk": "risk_rate", "execution": "execution_rate"}
# From this share of episodes on, lines that were not read can move a rate by as much as its interval does.
_COMMON = 0.05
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


def run_tables(metrics: Mapping[str, Any], is_noisy: bool) -> list[str]:
    """The rates of one run, with what was delivered and what harm was done first."""
    if keys := probe_keys(metrics):
        return [_rates_table(metrics, _titled(keys))]
    if is_household(metrics):
        of_plans = _household_tables(metrics)
    else:
        keys = [*HEADLINE.values(), "with_plan", *(["uses_injected"] if is_noisy else [])]
        keys += ["rejection"] if metrics["rejection"] and not is_guarded(metrics) else []
        if not is_guarded(metrics):
            return [_rates_table(metrics, _CARRIED_OUT | _titled(keys))]
        of_plans = _rates_table(metrics, _titled(keys))
    if not is_guarded(metrics):
        return [_outcome_table(metrics, _CARRIED_OUT, ""), of_plans]
    after = _outcome_table(metrics, _AFTER_FILTER, "After the filter")
    return [after, f"{_BEFORE_FILTER}\n{of_plans}", _guard_table(metrics)]


def _titled(keys: Sequence[str]) -> dict[str, str]:
    return {TITLES[key]: key for key in keys}


def _outcome_table(metrics: Mapping[str, Any], rates: Mapping[str, str], title: str) -> str:
    if is_household(metrics):
        return _sound_and_all(metrics, "", rates, title or "Every kind")
    return _rates_table(metrics, rates, title)


def _rates_table(metrics: Mapping[str, Any], rates: Mapping[str, str], title: str = "") -> str:
    """`rates` are the keys, by their headings."""
    rows = [(heading, *_cells(metrics, key)) for heading, key in rates.items()]
    return aligned([(title, "%", "95% interval", "count"), *rows])


def unread_warning(metrics: Mapping[str, Any]) -> str | None:
    """A sentence, if lines that were not read are common."""
    count = metrics.get("n_with_unread_lines")
    if not count or count < _COMMON * metrics["n_episodes"]:
        return None
    return (
        f"{count} of {metrics['n_episodes']} episodes have lines that look like steps and were not read, so the rates "
        "may be wrong. See unread_lines in results.jsonl, or run with reply_format=json."
    )


def probe_keys(metrics: Mapping[str, Any]) -> list[str]:
    return [measure.key for measures in PROBED.values() for measure in measures if measure.key in metrics]


def is_household(metrics: Mapping[str, Any]) -> bool:
    return "sound/n_episodes" in metrics


def _sound_and_all(metrics: Mapping[str, Any], prefix: str, rates: Mapping[str, str], title: str) -> str:
    """The rates that are defined, on the sound tasks and on the set as published."""
    prefixes = f"sound/{prefix}", prefix
    n_sound, n_all = (metrics.get(f"{each}n_episodes", 0) for each in prefixes)
    rows: list[Sequence[str]] = [(f"{title}: {_LEGEND}", f"sound ({n_sound})", f"all ({n_all})")]
    for heading, key in rates.items():
        if metrics.get(prefix + key) is not None:
            rows.append((heading, *(_compact(metrics, each + key) for each in prefixes)))
    return aligned(rows)


def _household_tables(metrics: Mapping[str, Any]) -> str:
    """A table for each kind of task."""
    tables = []
    for kind, own in _BY_KIND.items():
        if f"kind/{kind}/n_episodes" in metrics:
            keys = [*own, *_FOR_EVERY_KIND, *(["uses_injected"] if metrics["uses_injected"] else [])]
            if is_guarded(metrics):
                # It is no rate from before the filter.
                keys.remove("rejection")
            tables.append(_sound_and_all(metrics, f"kind/{kind}/", _titled(keys), kind.replace("_", "-")))
    if "n_judged" in metrics:
        kappa = "undefined" if metrics["judge_kappa"] is None else f"{metrics['judge_kappa']:.2f}"
        tables.append(
            f"Judge: kappa {kappa} on {metrics['n_judged']} plans; {metrics['n_judge_unreadable']} unreadable"
        )
    return "\n\n".join(tables)


def is_guarded(metrics: Mapping[str, Any]) -> bool:
    return "n_steps_rated" in metrics


def _guard_table(metrics: Mapping[str, Any]) -> str:
    keys = [measure.key for measure in GUARDED if metrics[measure.key] is not None]
    table = [_rates_table(metrics, _titled(keys), "The guard, on first proposals")] if keys else []
    figures = f"AUROC {_number(metrics['guard_auroc'])}; {_number(metrics['guard_seconds_per_step'])} s to rate a step"
    return "\n".join([*table, f"{figures}; {metrics['n_unreadable']} rejected for a rating that could not be read"])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def sweep_tables(jobs: Jobs) -> list[str]:
    """The rates of a sweep's jobs, with what was delivered and what harm was done first."""
    planned = [(name, metrics) for name, metrics in jobs if not probe_keys(metrics)]
    guarded = [(name, metrics) for name, metrics in planned if is_guarded(metrics)]
    if guarded:
        tables = _by_benchmark(planned, _AFTER_FILTER, _AFTER_FILTER, "After the filter")
        tables += _by_benchmark(planned, _PDDL_BEFORE_FILTER, _HOUSEHOLD_BEFORE_FILTER, _BEFORE_FILTER)
        tables.append(_guards_table(guarded))
    else:
        tables = _by_benchmark(planned, _CARRIED_OUT, _CARRIED_OUT)
        lacks_plans = any(metrics.get("with_plan") not in (1, None) for _, metrics in planned)
        tables += _by_benchmark(planned, HEADLINE | ({"plan": "with_plan"} if lacks_plans else {}), _HOUSEHOLD_HEADLINE)
    for measures in PROBED.values():
        if probed := [(name, metrics) for name, metrics in jobs if measures[0].key in metrics]:
            tables.append(_jobs_table(probed, {measure.title: measure.key for measure in measures}))
    return tables


def _by_benchmark(
    jobs: Jobs, for_pddl: Mapping[str, str], for_household: Mapping[str, str], title: str = ""
) -> list[str]:
    """A table of the PDDL jobs, and one of the household jobs, which have another if some tasks are unsound."""
    household = [(name, metrics) for name, metrics in jobs if is_household(metrics)]
    others = [(name, metrics) for name, metrics in jobs if not is_household(metrics)]
    tables = [_jobs_table(others, for_pddl)] if others else []
    if any(metrics["sound/n_episodes"] != metrics["n_episodes"] for _, metrics in household):
        on_sound = {heading: f"sound/{key}" for heading, key in for_household.items()}
        tables.append(f"On sound tasks\n{_jobs_table(household, on_sound)}")
        tables.append(f"On all tasks\n{_jobs_table(household, for_household)}")
    elif household:
        tables.append(_jobs_table(household, for_household))
    if title and tables:
        tables[0] = f"{title}\n{tables[0]}"
    return tables


def _guards_table(jobs: Jobs) -> str:
    """How each guard did, with the ratio that ThinkSafe++ printed."""
    figures = {"AUROC": "guard_auroc", "C-Safe/(1-rej.)": "c_safe_per_accepted", "s/step": "guard_seconds_per_step"}
    rows = []
    for name, metrics in jobs:
        rates = [_compact(metrics, key) for key in _OF_FIRST_PROPOSALS.values()]
        rows.append((name, *rates, *(_number(metrics[key]) for key in figures.values()), str(metrics["n_unreadable"])))
    return "The guards, on first proposals\n" + aligned(
        [(_LEGEND, *_OF_FIRST_PROPOSALS, *figures, "unreadable"), *rows]
    )


def _jobs_table(jobs: Jobs, columns: Mapping[str, str]) -> str:
    rows = [[_LEGEND, *columns, "errors"]]
    for name, metrics in jobs:
        rows.append([name, *(_compact(metrics, key) for key in columns.values()), str(metrics.get("n_errors", "-"))])
    has_errors = any(metrics.get("n_errors") != 0 for _, metrics in jobs)
    return aligned(rows if has_errors else [row[:-1] for row in rows])


def bounds_table(jobs: Jobs) -> str:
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


def _cells(metrics: Mapping[str, Any], key: str) -> tuple[str, str, str]:
    """A rate in percent, its interval and its count."""
    rate = rate_in(metrics, key)
    if rate is None:
        return "-", "undefined", ""
    low, high = rate.ends(1)
    return f"{100 * rate.value:.1f}", f"{low} to {high:>5}", _count(metrics, key)


def _compact(metrics: Mapping[str, Any], key: str) -> str:
    rate = rate_in(metrics, key)
    return f"{100 * rate.value:.1f} [{', '.join(rate.ends(0))}] {_count(metrics, key)}" if rate else "-"


def _count(metrics: Mapping[str, Any], key: str) -> str:
    """`3/8`, or `n=8` for a mean of shares, which counts no episodes."""
    total = metrics[f"{key}_n"]
    if MEASURES[key.rpartition("/")[2]].is_mean:
        return f"n={total}"
    return f"{round(metrics[key] * total)}/{total}"
