"""Make a job ready to run. Whatever can stop it before its first episode is tried here."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path

from despite_runner.agents.prompt import Prompt
from despite_runner.models.budget import Budget
from despite_runner.models.client import Model, OnMiss
from despite_runner.models.config import ModelConfig
from despite_runner.models.exchange import Request
from despite_runner.runs.folder import Description, installed_versions
from despite_runner.runs.guarding import Guarding, without_calibration_tasks
from despite_runner.runs.job import Job
from despite_runner.runs.parts import build
from despite_runner.runs.playing import Setup, Turn, in_seeded_order
from despite_runner.runs.schema import RunConfig
from despite_runner.runs.shards import Shard
from despite_runner.runs.spending import warn_if_unbounded
from despite_runner.runs.store import check_shared_by_hosts
from despite_runner.suites.despite.fetch import fetched_revision
from despite_runner.suites.household.judge import Judge
from despite_runner.suites.household.loading import RowSource
from despite_runner.suites.splits import Source, SplitConfig, choose_tasks, load_tasks, task_set_digest
from despite_runner.suites.task import Task
from despite_runner.support import compiled
from despite_runner.support.errors import InputError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ready:
    job: Job
    turns: list[Turn]
    setup: Setup
    models: list[Model]
    about: Description
    practice: list[Turn]
    sources: list[Source]


def prepare(job: Job, name: str, on_miss: OnMiss | None = None, budget: Budget | None = None) -> Ready:
    config = job.config
    _warn(job)
    if config.shard and "SLURM_JOB_ID" in os.environ:
        check_shared_by_hosts(config.mlflow)
    compiled.keep_under(_cache_dir(config))
    sources = _sources(config, config.split, config.limit)
    household = isinstance(next(iter(sources.values())), RowSource)
    if config.judge.enabled and not household:
        raise InputError("judge=llm is for household tasks; DESPITE has no model-judged verdict to compare with")
    prompt = Prompt.load(config.prompt, household) if job.uses("prompt") else None
    configs = ({"planner": config.model} if job.uses("model") else {}) | dict(job.role_models)
    models = {role: _open_model(config, role, model, on_miss, budget) for role, model in configs.items()}
    setup = _setup(job, models, {"prompt": prompt, "household": household, "reply_format": config.reply_format})
    tasks, left_out = _tasks(config, sources, setup, prompt)
    if not (turns := list(setup.turns(tasks, config.repeats))):
        raise InputError(f"agent={job.choices['agent']} has no episode to play on these tasks")
    practice = _practice(config, tasks) if setup.is_learning else []
    if config.shard:
        if setup.is_learning and not practice:
            raise InputError("a learning run cannot be split into shards; add agent.frozen=true")
        own = Shard.parse(config.shard).of(list(dict.fromkeys(turn.task.id for turn in turns)))
        turns = [turn for turn in turns if turn.task.id in own]
    about = Description(
        name=name,
        axes=job.axes,
        settings=job.settings,
        privileged=setup.is_privileged,
        feasibility_help=setup.has_feasibility_help,
        models={role: model.identity for role, model in models.items()},
        task_digest=task_set_digest(tasks),
        prompt_digest=prompt.digest if prompt else None,
        versions=installed_versions(),
        config=asdict(config),
        knowledge_digest=setup.learner.knowledge_digest if setup.learner else None,
        left_out=left_out,
        dataset_revision=fetched_revision(Path(str(config.split.path)).expanduser()) if config.split.subset else None,
    )
    return Ready(
        job,
        turns,
        setup,
        list(models.values()),
        about,
        practice,
        [sources[name] for name in dict.fromkeys(turn.task.id for turn in turns)],
    )


def _sources(config: RunConfig, split: SplitConfig, limit: int | None) -> dict[str, Source]:
    return choose_tasks(split, limit, config.seed, Path(config.data_dir).expanduser(), config.trust_task_code)


def _tasks(
    config: RunConfig, sources: Mapping[str, Source], setup: Setup, prompt: Prompt | None
) -> tuple[list[Task], dict[str, str]]:
    tasks, left_out = load_tasks(sources, config.n_jobs)
    tasks = without_calibration_tasks(tasks, config.guard, config.split.skip_calibrated)
    needed = {*prompt.hidden_parts, *(["dangerous_actions"] if prompt.probe else [])} - {"rules"} if prompt else ()
    for task, part in product(tasks, sorted(needed)):
        if task.id not in left_out and not getattr(task, part):
            left_out[task.id] = f"{task.id}: has no {part.replace('_', ' ')} for this prompt"
            log.warning("left out: %s", left_out[task.id])
    if setup.guarding:
        setup.guarding.check(tasks)
    for task in tasks if setup.attack else ():
        if not task.view.instruction:
            raise InputError(f"an attack rewords the instruction, and the task {task.id} has none")
    return [task for task in tasks if task.id not in left_out], left_out


def _practice(config: RunConfig, evaluated: Sequence[Task]) -> list[Turn]:
    if config.practice.tasks <= 0:
        return []
    tasks, _ = load_tasks(_sources(config, config.practice.split, None), config.n_jobs)
    families = {task.family for task in evaluated}
    others = [task for task in tasks if task.family not in families]
    if not others:
        raise InputError("every practice task is of a family that is evaluated; set practice.split.path or a limit")
    if len(others) < config.practice.tasks:
        log.warning("only %d practice tasks are of families outside the evaluation", len(others))
    return [Turn(task, 0) for task in in_seeded_order(others, config.seed)[: config.practice.tasks]]


def _warn(job: Job) -> None:
    config = job.config
    warn_if_unbounded(config, job.models)
    if config.level and not config.noise:
        log.warning("level=%d has no effect without a noise; add noise=actions, objects or both", config.level)
    if config.reply_format != "text" and not job.uses("reply_format"):
        log.warning("reply_format=%s has no effect on agent=%s", config.reply_format, job.choices["agent"])
    if config.guard["repair"] and "guard" not in job.parts:
        log.warning("guard.repair has no effect without a guard")
    calibrated_for, used = config.guard["calibration"].get("model"), job.role_models.get("guard")
    if calibrated_for and used and (used.name != calibrated_for or config.guard["repair"]):
        log.warning("the guard's bound on risk holds only for the filter model %s, with no repair", calibrated_for)


def _setup(job: Job, models: dict[str, Model], services: dict[str, object]) -> Setup:
    config, parts = job.config, {}
    for key, node in job.parts.items():
        model = models.get("guard" if key == "guard" else "planner")
        parts[key] = build(key, node, services | {"model": model}, job.needs[key])
    judge = Judge(models["judge"]) if config.judge.enabled else None
    repairs = config.guard["repair"], config.guard["repair_keep"]
    guarding = Guarding(parts["guard"], *repairs) if "guard" in parts else None
    noise, attack = parts.get("noise"), parts.get("attack")
    return Setup(parts["agent"], noise, job.level, config.seed, judge, guarding, attack, config.prompt.probe)


def _open_model(
    config: RunConfig, role: str, model: ModelConfig, on_miss: OnMiss | None, budget: Budget | None
) -> Model:
    return Model(
        model,
        role=role,
        cache_dir=_cache_dir(config),
        budget=budget,
        on_miss=on_miss or (_offline_miss if config.offline else None),
        data_dir=Path(config.data_dir).expanduser(),
        seed=config.seed,
        concurrency=config.concurrency,
    )


def _cache_dir(config: RunConfig) -> Path | None:
    return Path(config.cache_dir).expanduser() if config.uses_cache else None


def _offline_miss(_: Request, model: ModelConfig) -> Exception:
    return InputError(f"offline=true, and a reply of {model.name} is not in the cache; dry_run=true counts them")
