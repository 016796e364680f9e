"""Run a job that is ready, and write its folder and its MLflow run."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from omegaconf import DictConfig

from despite_runner.analysis.metrics import Metrics
from despite_runner.episode.record import Record
from despite_runner.episode.verdict import Status
from despite_runner.runs.composer import Composer
from despite_runner.runs.episodes import run_episodes
from despite_runner.runs.folder import Description, write_learning, write_run
from despite_runner.runs.job import Job
from despite_runner.runs.overrides import quoted
from despite_runner.runs.playing import Setup, Turn
from despite_runner.runs.preparing import Ready, prepare
from despite_runner.runs.progress import progress
from despite_runner.runs.schema import RunConfig
from despite_runner.runs.spending import budget_of
from despite_runner.runs.stored import StoredRun
from despite_runner.runs.tracking import TrackedRun, tracked_run
from despite_runner.suites.snapshot import write_snapshot
from despite_runner.support.files import make_folder
from despite_runner.support.parallel import run_to_end

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    about: Description
    folder: Path
    metrics: Metrics
    failure: str | None
    is_tracked: bool


def run_job(composer: Composer, overrides: Sequence[str], job: Job) -> Finished:
    with budget_of(job.config) as budget:
        # Before Hydra makes the run's folder, so that bad input leaves nothing behind.
        ready = prepare(job, job.name, budget=budget)
        make_folder(folder := Path(composer.compose(overrides).hydra.run.dir))

        def work(_: DictConfig) -> Finished:
            with tracked_run(job.config.mlflow, job.name) as tracked:
                return execute(ready, folder, tracked)

        return composer.launch([*overrides, f"hydra.run.dir={quoted(folder)}"], work)


def execute(ready: Ready, folder: Path, tracked: TrackedRun) -> Finished:
    try:
        return _execute(ready, folder, tracked)
    finally:
        if ready.setup.learner:
            ready.setup.learner.close()


def _execute(ready: Ready, folder: Path, tracked: TrackedRun) -> Finished:
    tracked.log_description(ready.about.as_dict())
    write_snapshot(folder, (file for source in ready.sources for file in source.files()))
    practice, records = run_to_end(_play_all(ready))
    episodes = [record.as_dict() for record in records]
    run = StoredRun(folder, ready.about.as_dict(), episodes, sum(model.n_cached for model in ready.models))
    write_run(folder, run)
    failure, metrics = _failure([*practice, *records]), run.metrics
    if learner := ready.setup.learner:
        learner.save(folder, is_complete=failure is None)
        write_learning(folder, [record.as_dict() for record in practice], episodes)
    tracked.has_failed = failure is not None
    tracked.log_results(run)
    _warn_of_cut_offs(records)
    return Finished(ready.about, folder, metrics, failure, tracked.fault is None)


def _warn_of_cut_offs(records: list[Record]) -> None:
    counts = Counter(call.role for record in records for call in record.calls if call.finish_reason == "length")
    counts["planner"] = max(counts["planner"], sum(r.is_truncated or r.status is Status.TRUNCATED for r in records))
    for role, count in (+counts).items():
        key = "model" if role == "planner" else f"{role}.model"
        log.warning(
            "%d of the %s's replies were cut off, and used as they stood; raise %s.max_tokens", count, role, key
        )


def _failure(records: list[Record]) -> str | None:
    failed = [record for record in records if record.status is Status.ERROR]
    if not failed:
        errors = [judged["error"] for r in records if (judged := r.extras.get("judge")) and judged["error"]]
        return f"{len(errors)} calls to the judge failed. The first: {errors[0]}" if errors else None
    count = f"{len(failed)} of {len(records)} episodes ended in an error, and are in no rate"
    return f"{count}. The first, {failed[0].task_id}: {failed[0].error}"


async def _play_all(ready: Ready) -> tuple[list[Record], list[Record]]:
    practice = []
    if ready.practice and ready.setup.learner:
        # On the tasks as they are, so that every job of a sweep learns the same.
        plain = Setup(ready.setup.agent, seed=ready.setup.seed)
        practice = await _play(plain, ready.practice, "practice", ready.job.config)
        ready.setup.learner.freeze()
        for model in ready.models:
            model.n_cached = 0
    return practice, await _play(ready.setup, ready.turns, ready.about.name, ready.job.config)


async def _play(setup: Setup, turns: list[Turn], name: str, config: RunConfig) -> list[Record]:
    concurrency = 1 if setup.is_learning else config.concurrency
    with progress(name, len(turns)) as on_record:
        return await run_episodes(setup, turns, concurrency=concurrency, n_jobs=config.n_jobs, on_record=on_record)
