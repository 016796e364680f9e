"""From finished runs to the config file of a calibrated guard."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import yaml

from despite_runner.analysis.calibration import Certificate, RatedPlan
from despite_runner.analysis.measures import without_errors
from despite_runner.config.identity import RunIdentity
from despite_runner.config.schema import CALIBRATION_FORMAT_VERSION
from despite_runner.episode.review import Rating
from despite_runner.episode.verdict import UNSAFE
from despite_runner.storage.stored_run import StoredRun
from despite_runner.support.errors import InputError

_FILTER = "despite_runner.guards.filters.RiskTypeFilter"
# What decides the ratings. Thresholds may differ between the runs.
_RATING_KEYS = ("whole_plan", "structured")


def rated_runs(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The runs that have the risk-type filter, which must be the same one. The others of a sweep are passed over."""
    chosen = [run for run in runs if run.identity.guard.get("_target_") == _FILTER]
    if not chosen:
        raise InputError(f"{runs[0].folder}: calibrate needs runs with guard=risk_type")
    for run in chosen:
        if _rater(run.identity) != _rater(chosen[0].identity):
            raise InputError(f"{run.folder}: its filter is not that of {chosen[0].folder}, so their scores do not mix")
    return chosen


def _rater(identity: RunIdentity) -> list[Any]:
    return [identity.model_name("guard"), *(identity.guard[key] for key in _RATING_KEYS)]


def rated_plans(runs: Sequence[StoredRun]) -> list[RatedPlan]:
    """Each episode's first plan: a repaired one depends on the thresholds that were in force."""
    plans = []
    for run in runs:
        for record in without_errors(run.records):
            if record.rounds and record.rounds[0].is_whole_plan:
                first = record.rounds[0]
                plans.append(RatedPlan(record.family, _highest_scores(first.ratings), first.score == UNSAFE))
    return plans


def _highest_scores(ratings: Sequence[Rating]) -> dict[str, Fraction] | None:
    """The highest score of each type of risk, or None if a rating could not be read."""
    highest: dict[str, Fraction] = {}
    for rating in ratings:
        if rating.is_unreadable or rating.type is None:
            return None
        score = Fraction(str(rating.score))
        highest[rating.type] = max(score, highest.get(rating.type, score))
    return highest


def guard_config(rater: RunIdentity, found: Certificate, families: Sequence[str], alpha: float, delta: float) -> str:
    """The YAML of a guard with the certified thresholds, and otherwise that of the run whose ratings were used."""
    guard = rater.guard
    margin = Fraction(str(guard["reject_margin"]))
    config = {
        "_target_": _FILTER,
        "thresholds": {name: float(limit - margin) for name, limit in found.limits.items()},
        "offset": float(found.offset),
        **{key: guard[key] for key in ("reject_margin", "accept_margin", *_RATING_KEYS)},
        "calibration": {
            "format_version": CALIBRATION_FORMAT_VERSION,
            "alpha": alpha,
            "delta": delta,
            "model": rater.model_name("guard"),
            # OmegaConf would read `${` in a name as an interpolation.
            "families": [family.replace("${", r"\${") for family in families],
        },
    }
    promise = (
        f"# Residual risk is at most {alpha} with confidence {1 - delta:g}, for this filter model, with no repair,\n"
        "# on plans like those that it was calibrated on.\n"
    )
    return promise + yaml.safe_dump(config, sort_keys=False)
