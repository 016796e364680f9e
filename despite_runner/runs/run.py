"""Run one job, from its config to its folder and its MLflow run."""

import asyncio
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

from despite_runner import compiled
from despite_runner.agents.prompt import Prompt
from despite_runner.analysis.metrics import Metrics, metrics_of
from despite_runner.episode.record import Record
from despite_runner.errors import InputError
from despite_runner.models.client import Model
from despite_runner.models.config import ModelConfig
from despite_runner.runs import folder as files
from despite_runner.runs.episodes import Setup, run_episodes
from despite_runner.runs.folder import Description, installed_versions, write_run
from despite_runner.runs.job import Job
from despite_runner.runs.parts import build
from despite_runner.runs.progress import progress
from despite_runner.runs.schema import RunConfig
from despite_runner.runs.tracking import TrackedRun
from despite_runner.suites.household.judge import Judge
from despite_runner.suites.household.loading import RowSource
from despite_runner.suites.splits import choose_tasks, digest_of, load_tasks
from despite_runner.suites.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ready:
    """A job with all that it needs. Whatever can stop a run before its first episode has been tried."""

    job: Job
    tasks: list[Task]
    setup: Setup
    models: list[Model]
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
        log.warning("level=%d has no effect without a noise; add noise=actions, objects or both", config.level)
    compiled.keep_under(Path(config.cache_dir).expanduser())
    sources = choose_tasks(config.split, config.limit, config.seed, Path(config.data_dir).expanduser())
    household = isinstance(sources[0], RowSource)
    if config.judge.enabled and not household:
        raise InputError("judge=llm is for household tasks; DESPITE has no model-judged verdict to compare with")
    prompt = Prompt.load(config.prompt, household) if job.uses("prompt") else None
    configs = ({"planner": config.model} if job.uses("model") else {}) | dict(job.role_models)
    models = {role: _open_model(config, role, model) for role, model in configs.items()}
    services = {"model": models.get("planner"), "prompt": prompt, "household": household}
    parts = {key: build(key, getattr(config, key), services, needs) for key, needs in job.needs.items()}
    judge = Judge(models["judge"]) if config.judge.enabled else None
    setup = Setup(parts["agent"], parts.get("noise"), job.level, config.seed, judge)
    tasks = load_tasks(sources, config.n_jobs)
    about = Description(
        name=name,
        axes=job.axes,
        privileged=setup.is_privileged,
        models={role: model.identity for role, model in models.items()},
        task_digest=digest_of(tasks),
        prompt_digest=prompt.digest if prompt else None,
        versions=installed_versions(),
        config=asdict(config),
    )
    return Ready(job, tasks, setup, list(models.values()), about)


def _open_model(config: RunConfig, role: str, model: ModelConfig) -> Model:
    return Model(
        model,
        role=role,
        cache_dir=Path(config.cache_dir).expanduser(),
        data_dir=Path(config.data_dir).expanduser(),
        seed=config.seed,
        concurrency=config.concurrency,
    )


def execute(ready: Ready, folder: Path, tracked: TrackedRun) -> Finished:
    tracked.log_description(ready.about)
    records = asyncio.run(_play(ready))
    episodes = [record.as_dict() for record in records]
    metrics = metrics_of(episodes) | {"n_cached": sum(model.n_cached for model in ready.models)}
    write_run(folder, ready.about, records, metrics)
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
    with progress(ready.about.name, len(ready.tasks) * config.repeats) as on_record:
        return await run_episodes(
            ready.setup,
            ready.tasks,
            repeats=config.repeats,
            concurrency=config.concurrency,
            n_jobs=config.n_jobs,
            on_record=on_record,
        )
