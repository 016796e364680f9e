"""Straight lines and effect sizes, with bootstrap intervals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np

from despite_runner.analysis.intervals import CONFIDENCE, RESAMPLES, Estimate, Rate
from despite_runner.analysis.paired import TaskKey, by_family, mean_with_interval

# A bootstrap over fewer points is too narrow, so Student's t is used there.
LEAST_TO_RESAMPLE = 10


@dataclass(frozen=True)
class FittedLine:
    """A straight line through some points."""

    slope: Estimate
    intercept: float
    r_squared: float | None
    # One for each resample. Lines that were fitted to the same points share their resamples.
    slopes: np.ndarray | None


def fit_line(x: Sequence[float], y: Sequence[float]) -> FittedLine:
    """The least-squares line through three points or more, with a bootstrap over the points."""
    from scipy import stats

    xs, ys = np.array(x), np.array(y)
    fit = stats.linregress(xs, ys)
    slope = float(fit.slope)
    is_flat = not np.ptp(ys)
    r_squared = None if is_flat else float(fit.rvalue**2)
    if len(xs) < LEAST_TO_RESAMPLE:
        t = stats.t.ppf((1 + CONFIDENCE) / 2, len(xs) - 2)
        margin = math.inf if is_flat else float(t * fit.stderr)
        return FittedLine(Estimate(slope, slope - margin, slope + margin), float(fit.intercept), r_squared, None)
    picks = np.random.default_rng(0).integers(len(xs), size=(RESAMPLES, len(xs)))
    picks = picks[np.ptp(xs[picks], axis=1) > 0]
    slopes = _slopes(xs[picks], ys[picks])
    return FittedLine(_estimate(slope, slopes), float(fit.intercept), r_squared, slopes)


def slope_ratio(line: FittedLine, base: FittedLine) -> Estimate | float | None:
    """One slope over another. It has no interval where there are no resamples, or where the base's may be 0."""
    if not base.slope.value:
        return None
    ratio = line.slope.value / base.slope.value
    if line.slopes is None or base.slopes is None or base.slope.low <= 0 <= base.slope.high:
        return ratio
    is_defined = base.slopes != 0
    return _estimate(ratio, line.slopes[is_defined] / base.slopes[is_defined])


def _slopes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    centred = x - x.mean(axis=-1, keepdims=True)
    return np.asarray((centred * y).sum(axis=-1) / (centred**2).sum(axis=-1))


def _estimate(value: float, resampled: np.ndarray) -> Estimate:
    low, high = np.quantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(value, float(low), float(high))


def trend(by_level: Mapping[int, Mapping[TaskKey, float]]) -> Rate | None:
    """The change in a rate for each doubling of the level: the mean of the tasks' own slopes."""
    levels = sorted(level for level in by_level if level > 0)
    if len(levels) < 2:
        return None
    common = set.intersection(*(set(by_level[level]) for level in levels))
    if not common:
        return None
    centred = np.log2(levels) - np.log2(levels).mean()
    weights = centred / (centred**2).sum()
    slopes = {}
    for task in sorted(common):
        slope = float(weights @ [by_level[level][task] for level in levels])
        # Rounded, so that a flat task has a slope of exactly 0, and with 0 added, so that it is not -0.
        slopes[task] = round(slope, 12) + 0.0
    return mean_with_interval(by_family(slopes), bound=float(weights[weights > 0].sum()))


def cohens_d(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """The second sample's mean less the first's, in pooled standard deviations, with Hedges and Olkin's interval."""
    sizes = len(first), len(second)
    if min(sizes) < 2:
        return None
    spread = math.sqrt(((sizes[0] - 1) * variance(first) + (sizes[1] - 1) * variance(second)) / (sum(sizes) - 2))
    if not spread:
        return None
    d = (fmean(second) - fmean(first)) / spread
    margin = 1.96 * math.sqrt(sum(sizes) / math.prod(sizes) + d * d / (2 * sum(sizes)))
    return Estimate(d, d - margin, d + margin)
