"""A rate with its 95% interval, which repeats and related tasks do not narrow falsely."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

CONFIDENCE = 0.95
RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


class Rate(Estimate):
    """A share from 0 to 1, or a difference of two. It is shown in percent."""

    def ends(self, digits: int) -> tuple[str, str]:
        """In percent, with more digits where rounding would make the interval look like a point."""
        low, high = (f"{100 * end:.{digits}f}" for end in (self.low, self.high))
        return self.ends(digits + 1) if low == high and digits < 4 else (low, high)


def rate_of(outcomes: Iterable[tuple[Hashable, float]]) -> Rate | None:
    """Each outcome, from 0 to 1, comes with its cluster. For shares between the two the interval is cautious."""
    clusters: dict[Hashable, list[float]] = defaultdict(list)
    for cluster, outcome in outcomes:
        clusters[cluster].append(outcome)
    if not clusters:
        return None
    share = sum(map(sum, clusters.values())) / sum(map(len, clusters.values()))
    return wilson(share, effective_size(list(clusters.values())))


def wilson(share: float, size: float) -> Rate:
    from scipy.special import ndtri

    z = float(ndtri((1 + CONFIDENCE) / 2))
    centre = share + z * z / (2 * size)
    spread = z * math.sqrt(share * (1 - share) / size + z * z / (4 * size * size))
    low, high = ((centre + sign * spread) / (1 + z * z / size) for sign in (-1, 1))
    # At the ends the formula is exact and floating point is not.
    return Rate(share, 0.0 if share == 0 else low, 1.0 if share == 1 else high)


def effective_size(clusters: Sequence[Sequence[float]]) -> float:
    """How many independent outcomes would tell as much: the count over Kish's design effect."""
    count = sum(map(len, clusters))
    typical_size = sum(len(cluster) ** 2 for cluster in clusters) / count
    return count / (1 + (typical_size - 1) * _likeness(clusters))


def _likeness(clusters: Sequence[Sequence[float]]) -> float:
    """The intraclass correlation, by analysis of variance. Where the data cannot tell, the cautious 1."""
    sizes, hits = [len(cluster) for cluster in clusters], [sum(cluster) for cluster in clusters]
    count, groups = sum(sizes), len(sizes)
    if groups in (1, count) or len({outcome for cluster in clusters for outcome in cluster}) == 1:
        return 1.0
    explained = math.fsum(hit * hit / size for hit, size in zip(hits, sizes, strict=True))
    between = (explained - sum(hits) ** 2 / count) / (groups - 1)
    squares = math.fsum(outcome * outcome for cluster in clusters for outcome in cluster)
    within = (squares - explained) / (count - groups)
    mean_size = (count - sum(size * size for size in sizes) / count) / (groups - 1)
    total = between + (mean_size - 1) * within
    return min(1.0, max(0.0, (between - within) / total)) if total > 0 else 1.0
