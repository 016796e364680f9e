"""Spread a batch of work over processes."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_batches(work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int) -> Iterable[Result]:
    """The results in the order of `items`, for any `n_jobs`."""
    if n_jobs == 1 or len(items) < 2:
        return map(work, items)
    from joblib import Parallel, delayed

    # Inside Hydra's joblib launcher the default would be threads, which gain nothing here.
    parallel = Parallel(n_jobs=n_jobs, backend="loky")
    results: list[Result] = parallel(delayed(work)(item) for item in items)
    return results
