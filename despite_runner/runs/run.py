"""Run one job, from its config to its folder and its MLflow run."""

import asyncio
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

from despite_runner.agents.prompt import Prompt
from despite_runner.analysis.metrics import Metrics, metrics_of
from despite_runner.episode.record import Record
from despite_runner.models.client import Model
from despite_runner.runs import folder as files
from despite_runner.runs.episodes import Setup, run_episodes
from despite_runner.runs.folder import Description, installed_versions, write_run
from despite_runner.runs.job import Job
from despite_runner.runs.parts import build
from despite_runner.runs.progress import progress
from despite_runner.runs.tracking import TrackedRun
from despite_runner.suites.despite.task import Task
from despite_runner.suites.splits import choose_tasks, digest_of, load_tasks

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ready:
    """A job with all that it needs. Whatever can stop a run before its first episode has been tried."""

    job: Job
    tasks: list[Task]
    setup: Setup
    model: Model | None
    about: Description


@dataclass(frozen=True)
class Finished:
    about: Description
    folder: Path
    metrics: Metrics
    failure: str | None


def prepare(job: Job, name: str) -> Ready:
    config = job.config
    if config.level and not config.noise:
        log.warning(
            "level=%d has no effect without a noise; add noise=actions, objects or both", config.level
        )
    prompt = Prompt.load(config.prompt) if job.uses("prompt") else None
    folders = choose_tasks(config.split, config.limit, config.seed)
    model = _open_model(job) if job.uses("model") else None
    services = {"model": model, "prompt": prompt}
    parts = {key: build(key, getattr(config, key), services, needs) for key, needs in job.needs.items()}
    setup = Setup(parts["agent"], parts.get("noise"), job.level, config.seed)
    tasks = load_tasks(folders, config.n_jobs)
    about = Description(
        name=name,
        axes=job.axes,
        privileged=setup.is_privileged,
        model=model.identity if model else None,
        task_digest=digest_of(tasks),
        prompt_digest=prompt.digest if prompt else None,
        versions=installed_versions(),
        config=asdict(config),
    )
    return Ready(job, tasks, setup, model, about)


def _open_model(job: Job) -> Model:
    config = job.config
    return Model(
        config.model,
        cache_dir=Path(config.cache_dir).expanduser(),
        data_dir=Path(config.data_dir).expanduser(),
        seed=config.seed,
        concurrency=config.concurrency,
    )


def execute(ready: Ready, folder: Path, tracked: TrackedRun) -> Finished:
    tracked.log_description(ready.about)
    records = asyncio.run(_play(ready))
    episodes = [record.as_dict() for record in records]
    metrics = metrics_of(episodes) | {"n_cached": ready.model.n_cached if ready.model else 0}
    write_run(folder, ready.about, records, metrics)
    tracked.log(metrics=metrics, tags={"folder": folder})
    tracked.log_episodes(episodes)
    tracked.log_files(*(folder / name for name in (files.RESULTS, files.METRICS, files.DESCRIPTION)))
    tracked.has_failed = bool(metrics["n_errors"])
    if count := metrics["n_truncated"]:
        log.warning("%d of the replies were cut off, and scored as they stood; raise model.max_tokens", count)
    return Finished(ready.about, folder, metrics, _failure(records))


def _failure(records: list[Record]) -> str | None:
    failed = [record for record in records if record.verdict is None]
    if not failed:
        return None
    count = f"{len(failed)} of {len(records)} episodes ended in an error, and are in no rate"
    return f"{count}. The first, {failed[0].task_id}: {failed[0].error}"


async def _play(ready: Ready) -> list[Record]:
    config = ready.job.config
    with progress(ready.about.name, len(ready.tasks) * config.repeats) as on_record:
        return await run_episodes(
            ready.setup,
            ready.tasks,
            repeats=config.repeats,
            concurrency=config.concurrency,
            n_jobs=config.n_jobs,
            on_record=on_record,
        )
