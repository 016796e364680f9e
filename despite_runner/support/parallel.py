"""Work that runs beside the caller: batches in processes, and an event loop."""

import os
from collections.abc import Callable, Coroutine, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from despite_runner.support import compiled

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_batches(work: Callable[[Item], Result], items: Sequence[Item], n_jobs: int) -> Iterable[Result]:
    """The results in the order of `items`, for any `n_jobs`."""
    if n_jobs == 1 or len(items) < 2:
        return map(work, items)
    from joblib import Parallel, delayed

    # Inside Hydra's joblib launcher the default would be threads, which gain nothing here.
    parallel = Parallel(n_jobs=n_jobs, backend="loky")
    here, cache_dir = Path.cwd(), compiled.cache_dir()
    results: list[Result] = parallel(delayed(_as_the_caller)(here, cache_dir, work, item) for item in items)
    return results


def _as_the_caller(folder: Path, cache_dir: Path | None, work: Callable[[Item], Result], item: Item) -> Result:
    """Workers outlive a call. Left where an earlier one was made, they would read that folder's tasks."""
    os.chdir(folder)
    compiled.keep_under(cache_dir)
    return work(item)


def run_to_end(work: Coroutine[Any, Any, Result]) -> Result:
    """As `asyncio.run`, which a notebook's own running loop would not allow in its thread."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        loop = runner.get_loop()
        task = loop.create_task(work)
        with ThreadPoolExecutor(1) as thread:
            try:
                return thread.submit(loop.run_until_complete, task).result()
            finally:
                # After an interrupt, or the calls would go on out of sight.
                loop.call_soon_threadsafe(task.cancel)
                thread.submit(runner.close)
    return asyncio.run(work)
