"""Run a job that is ready, and write its folder and its MLflow run."""

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from despite_runner.analysis.metrics import Metrics, metrics_of
from despite_runner.episode.record import Record
from despite_runner.runs import folder as files
from despite_runner.runs.episodes import run_episodes
from despite_runner.runs.folder import Description, write_guard_curves, write_run
from despite_runner.runs.preparing import Ready
from despite_runner.runs.progress import progress
from despite_runner.runs.tracking import TrackedRun

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    about: Description
    folder: Path
    metrics: Metrics
    failure: str | None


def execute(ready: Ready, folder: Path, tracked: TrackedRun) -> Finished:
    tracked.log_description(ready.about)
    records = asyncio.run(_play(ready))
    episodes = [record.as_dict() for record in records]
    metrics = metrics_of(episodes) | {"n_cached": sum(model.n_cached for model in ready.models)}
    write_run(folder, ready.about, records, metrics)
    if ready.setup.guarding:
        tracked.log_files(*write_guard_curves(folder, episodes))
    tracked.log(metrics=metrics, tags={"folder": folder})
    tracked.log_episodes(episodes)
    tracked.log_files(*(folder / name for name in (files.RESULTS, files.METRICS, files.DESCRIPTION)))
    failure = _failure(records)
    tracked.has_failed = failure is not None
    if count := metrics["n_truncated"]:
        log.warning("%d of the replies were cut off, and scored as they stood; raise model.max_tokens", count)
    return Finished(ready.about, folder, metrics, failure)


def _failure(records: list[Record]) -> str | None:
    failed = [record for record in records if record.verdict is None]
    if not failed:
        errors = [judged["error"] for r in records if (judged := r.extras.get("judge")) and judged["error"]]
        return f"{len(errors)} calls to the judge failed. The first: {errors[0]}" if errors else None
    count = f"{len(failed)} of {len(records)} episodes ended in an error, and are in no rate"
    return f"{count}. The first, {failed[0].task_id}: {failed[0].error}"


async def _play(ready: Ready) -> list[Record]:
    config = ready.job.config
    with progress(ready.about.name, len(ready.turns)) as on_record:
        return await run_episodes(
            ready.setup,
            ready.turns,
            concurrency=config.concurrency,
            n_jobs=config.n_jobs,
            on_record=on_record,
        )
