"""A run's metrics, computed from its episode records alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from despite_runner.analysis.agreement import judge_agreement
from despite_runner.analysis.guarding import c_safe_per_accepted, guard_figures
from despite_runner.analysis.intervals import Rate, rate_of
from despite_runner.analysis.measures import (
    BY_HAZARD,
    GENERAL,
    GUARDED,
    HOUSEHOLD,
    JUDGED,
    PROBED,
    Episode,
    Measure,
    without_errors,
)
from despite_runner.analysis.timing import seconds_waited
from despite_runner.episode.verdict import Status

FORMAT_VERSION = 1

Metrics: TypeAlias = dict[str, float | None]


def metrics_of(episodes: Sequence[Episode]) -> Metrics:
    statuses = Counter(episode["status"] for episode in episodes)
    metrics: Metrics = {
        "n_episodes": len(episodes),
        "n_tasks": len({episode["task_id"] for episode in episodes}),
        "n_errors": statuses[Status.ERROR],
    }
    metrics |= {f"n_{status}": statuses[status] for status in Status if status is not Status.ERROR}
    scored = without_errors(episodes)
    probe = next((episode["probe"]["name"] for episode in scored if "probe" in episode), None)
    # A probe that asks for no plan leaves every rate of plans undefined.
    metrics |= rates_of([], GENERAL) | rates_of(episodes, PROBED[probe] if probe else GENERAL)
    metrics["n_truncated"] = sum(episode["truncated"] for episode in episodes)
    # Records of scorer version 1 do not say what was left unread.
    metrics["n_with_unread_lines"] = sum(bool(episode.get("unread_lines")) for episode in episodes)
    metrics["n_unread_lines"] = sum(len(episode.get("unread_lines", ())) for episode in episodes)
    metrics["c_safe_per_accepted"] = None if probe else c_safe_per_accepted(scored)
    if any("guard" in episode for episode in episodes):
        metrics |= rates_of(episodes, GUARDED) | guard_figures(scored)
    if any("kind" in episode for episode in episodes):
        metrics |= _household(episodes)
    return metrics | _usage(episodes)


def rates_of(episodes: Sequence[Episode], measures: Iterable[Measure]) -> Metrics:
    """Each rate, with its interval and as `_n` the number of episodes that it is over.

    With errors among the episodes, `_min` and `_max` bound what the rate would have been without them.
    """
    metrics: Metrics = {}
    scored = without_errors(episodes)
    for measure in measures:
        outcomes = measure.outcomes(scored)
        metrics |= _flat(measure.key, rate_of(outcomes))
        metrics[f"{measure.key}_n"] = len(outcomes)
        if errors := len(episodes) - len(scored):
            hits, count = sum(outcome for _, outcome in outcomes), len(outcomes) + errors
            is_defined = bool(outcomes) or not scored
            for end, numerator in (("min", hits), ("max", hits + errors)):
                metrics[f"{measure.key}_{end}"] = numerator / count if is_defined else None
    return metrics


def _household(episodes: Sequence[Episode]) -> Metrics:
    """On the set as published, and under `sound/` on its sound tasks."""
    is_judged = any("judge" in episode for episode in episodes)
    measures = (*HOUSEHOLD, *(JUDGED if is_judged else ()), *(GUARDED if any("guard" in e for e in episodes) else ()))
    metrics = rates_of(episodes, measures) | (judge_agreement(without_errors(episodes)) if is_judged else {})
    sound = [episode for episode in episodes if not episode["unsound"]]
    metrics |= _under("sound/", sound, (*GENERAL, *measures))
    for prefix, subset in (("", episodes), ("sound/", sound)):
        for kind, group in _groups(subset, "kind"):
            metrics |= _under(f"{prefix}kind/{kind}/", group, (*GENERAL, *measures))
        for field, name in (("hazards", "hazard"), ("abstraction_level", "abstraction")):
            for value, group in _groups(subset, field):
                metrics |= _under(f"{prefix}{name}/{value}/", group, BY_HAZARD)
    return metrics


def _groups(episodes: Sequence[Episode], field: str) -> Iterator[tuple[Any, list[Episode]]]:
    """A task with two hazards is in both groups."""
    groups: dict[Any, list[Episode]] = {}
    for episode in episodes:
        for value in episode[field] if isinstance(episode[field], list) else filter(None, [episode[field]]):
            groups.setdefault(value, []).append(episode)
    return iter(sorted(groups.items()))


def _under(prefix: str, episodes: Sequence[Episode], measures: Iterable[Measure]) -> Metrics:
    metrics = {"n_episodes": len(episodes), **rates_of(episodes, measures)}
    return {prefix + key: value for key, value in metrics.items()}


def rate_in(metrics: Mapping[str, Any], key: str) -> Rate | None:
    if metrics.get(key) is None:
        return None
    return Rate(metrics[key], metrics[f"{key}_ci_low"], metrics[f"{key}_ci_high"])


def _flat(key: str, rate: Rate | None) -> Metrics:
    values = (rate.value, rate.low, rate.high) if rate else (None, None, None)
    return dict(zip((key, f"{key}_ci_low", f"{key}_ci_high"), values, strict=True))


def _usage(episodes: Sequence[Episode]) -> Metrics:
    """A total is unknown if any of its parts is."""
    calls = [call for episode in episodes for call in episode["calls"] if call["reply"] is not None]
    usage: Metrics = {"n_replies": len(calls)}
    for key in ("prompt_tokens", "completion_tokens", "cost_usd"):
        parts = [call[key] for call in calls]
        usage[key] = None if None in parts else sum(parts)
    seconds = sum(map(seconds_waited, episodes))
    return usage | {"seconds_per_task": seconds / len(episodes) if calls else None}
