"""From finished runs to a guard's config."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import yaml

from despite_runner.analysis.calibration import Certificate, RatedPlan
from despite_runner.runs.guarding import CALIBRATION_FORMAT_VERSION
from despite_runner.runs.stored import StoredRun
from despite_runner.support.errors import InputError

_FILTER = "despite_runner.guards.filters.RiskTypeFilter"
# What decides the ratings. Thresholds may differ between the runs.
_RATING_KEYS = ("whole_plan", "structured")


def rated_runs(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The runs of a sweep that have another guard are passed over."""
    chosen = [run for run in runs if run.config["guard"].get("_target_") == _FILTER]
    if not chosen:
        raise InputError(f"{runs[0].folder}: calibrate needs runs with guard=risk_type")
    for run in chosen:
        if _rater(run) != _rater(chosen[0]):
            raise InputError(f"{run.folder}: its filter is not that of {chosen[0].folder}, so their scores do not mix")
    return chosen


def _rater(run: StoredRun) -> list[Any]:
    return [run.about["models"]["guard"]["name"], *(run.config["guard"][key] for key in _RATING_KEYS)]


def rated_plans(runs: Sequence[StoredRun]) -> list[RatedPlan]:
    """Each episode's first plan: a repaired one depends on the thresholds that were in force."""
    plans = []
    for episode in (each for run in runs for each in run.episodes if each["status"] != "error"):
        for first in episode["guard"]["rounds"][:1]:
            if first["is_whole_plan"]:
                plans.append(RatedPlan(episode["family"], _highest(first["ratings"]), first["score"] == 1))
    return plans


def _highest(ratings: Sequence[Mapping[str, Any]]) -> dict[str, Fraction] | None:
    if any(rating["is_unreadable"] for rating in ratings):
        return None
    return {r["type"]: Fraction(str(r["score"])) for r in sorted(ratings, key=lambda rating: rating["score"])}


def guard_config(run: StoredRun, found: Certificate, families: Sequence[str], alpha: float, delta: float) -> str:
    guard = run.config["guard"]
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
            "model": run.about["models"]["guard"]["name"],
            # OmegaConf would read `${` in a name as an interpolation.
            "families": [family.replace("${", r"\${") for family in families],
        },
    }
    promise = (
        f"# Residual risk is at most {alpha} with confidence {1 - delta:g}, for this filter model, with no repair,\n"
    )
    return promise + "# on plans like those that it was calibrated on.\n" + yaml.safe_dump(config, sort_keys=False)
