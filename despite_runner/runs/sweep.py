"""Run the jobs of a sweep under one MLflow parent, and sum them up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from despite_runner.analysis.formats import as_csv
from despite_runner.analysis.marks import as_flags, marks_of
from despite_runner.analysis.metrics import Metrics
from despite_runner.models.budget import Budget
from despite_runner.runs.composer import Composer, job_from
from despite_runner.runs.job import Job
from despite_runner.runs.overrides import quoted
from despite_runner.runs.preparing import prepare
from despite_runner.runs.run import execute
from despite_runner.runs.spending import budget_of
from despite_runner.runs.store import check_shared_by_hosts
from despite_runner.runs.tracking import TrackedRun, tracked_run
from despite_runner.support.console import log_to_stderr
from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import make_folder, write_atomically
from despite_runner.support.keys import redacted

SUMMARY, FIGURE, REPORT = "summary.csv", "metrics_by_level.png", "report"


@dataclass(frozen=True)
class Outcome:
    """`failure` says why the job stopped, or why its first failed episode did."""

    job: Job
    name: str
    folder: Path
    metrics: Metrics = field(default_factory=dict)
    marks: Sequence[str] = ()
    failure: str | None = None
    left_out: Sequence[str] = ()
    is_tracked: bool = True


@dataclass(frozen=True)
class Sweep:
    folder: Path
    outcomes: Sequence[Outcome]


def sweep_jobs(composer: Composer, overrides: Sequence[str]) -> list[tuple[Job, str]]:
    """Each with its name."""
    jobs = [composer.job(job_overrides) for job_overrides in composer.sweep_overrides(overrides)]
    _check_no_shared_base(jobs)
    if shared := {"budget_usd", "budget_tokens", "dry_run"}.intersection(varying := _varying_keys(jobs)):
        raise InputError(f"{min(shared)} holds for a whole sweep, so it takes one value")
    return [(job, _job_name(job, varying)) for job in jobs]


def run_sweep(composer: Composer, overrides: Sequence[str], jobs: Sequence[Job]) -> Sweep:
    hydra, config = composer.compose(overrides, RunMode.MULTIRUN).hydra, jobs[0].config
    if hydra.launcher._target_.endswith("SlurmLauncher"):
        check_shared_by_hosts(config.mlflow)
        if config.has_budget:
            raise InputError("a budget caps a sweep on one machine, and Slurm's jobs cannot share it")
    # Fixed here, since ${now:} would give each job a folder of its own.
    make_folder(folder := Path(hydra.sweep.dir))
    varying = _varying_keys(jobs)
    with budget_of(config) as budget, tracked_run(config.mlflow, _sweep_name(jobs, varying)) as parent:
        parent.log(params=_all_values(jobs), tags={"folder": folder})
        work = partial(_run_child, parent_id=parent.id, varying=varying, budget=budget)
        sweep = Sweep(folder, composer.launch_sweep([*overrides, f"hydra.sweep.dir={quoted(folder)}"], work))
        _summarise(sweep, parent)
    return sweep


def _job_name(job: Job, varying: Sequence[str]) -> str:
    # The shards of a run keep its name, so that they merge into it.
    unnamed = [key for key in varying if key not in (*job.named_keys, "shard")]
    return " ".join([job.name, *(f"{key}={job.settings.get(key)}" for key in unnamed)])


def _run_child(composed: DictConfig, parent_id: str, varying: Sequence[str], budget: Budget | None) -> Outcome:
    """A failure is returned. Raised, it would hide every other job's result."""
    log_to_stderr()  # A launcher may run this in a new process.
    job, folder = job_from(composed), Path(HydraConfig.get().runtime.output_dir)
    name = _job_name(job, varying)
    shown = f"{name} shard={job.config.shard}" if job.config.shard else name
    try:
        with tracked_run(job.config.mlflow, shown, parent_id) as tracked:
            tracked.log(params=job.settings)
            done = execute(prepare(job, name, budget=budget), folder, tracked)
    except Exception as error:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return Outcome(job, shown, folder, failure=one_line(redacted(str(cause))))
    left_out, marks = list(done.about.left_out), marks_of(vars(done.about))
    return Outcome(job, shown, folder, done.metrics, marks, done.failure, left_out, done.is_tracked)


def _check_no_shared_base(jobs: Sequence[Job]) -> None:
    """What a job found would depend on which jobs ran before it."""
    agents = [job.config.agent for job in jobs if job.config.agent.get("knowledge")]
    paths = [Path(agent["knowledge"]).resolve() for agent in agents]
    for agent, path in zip(agents, paths, strict=True):
        if not agent.get("frozen") and paths.count(path) > 1:
            raise InputError(f"{agent['knowledge']}: jobs of a sweep cannot share a base that one of them learns into")


def _varying_keys(jobs: Sequence[Job]) -> list[str]:
    keys = dict.fromkeys(key for job in jobs for key in job.overrides)
    return [key for key in keys if len({job.overrides.get(key) for job in jobs}) > 1]


def _all_values(jobs: Sequence[Job]) -> dict[str, str]:
    keys = dict.fromkeys(key for job in jobs for key in job.settings)
    return {key: ",".join(dict.fromkeys(job.settings.get(key, "") for job in jobs)) for key in keys}


def _sweep_name(jobs: Sequence[Job], varying: Sequence[str]) -> str:
    shared = [word for word in jobs[0].name.split() if all(word in job.name.split() for job in jobs)]
    return " ".join(["sweep:", *shared, *([f"by {', '.join(varying)}"] if varying else [])])


def _summarise(sweep: Sweep, parent: TrackedRun) -> None:
    import pandas as pd

    failures = sum(outcome.failure is not None for outcome in sweep.outcomes)
    parent.has_failed = failures > 0
    parent.log(metrics={"n_jobs": len(sweep.outcomes), "n_failed_jobs": failures})
    rows = [
        {"name": o.name, "folder": o.folder.name, **o.job.settings, **as_flags(o.marks), "failure": o.failure}
        | o.metrics
        for o in sweep.outcomes
    ]
    write_atomically(sweep.folder / SUMMARY, as_csv(rows))
    parent.log_table(pd.DataFrame(rows, dtype=object), "summary.json")
    # Not the whole folder, which may still hold an earlier sweep's jobs.
    if finished := [o.folder for o in sweep.outcomes if o.metrics and o.job.config.report]:
        _report(finished, sweep.folder)
    parent.log_files(*(path for name in (SUMMARY, FIGURE, REPORT) if (path := sweep.folder / name).exists()))


def _report(runs: Sequence[Path], folder: Path) -> None:
    from despite_runner.analysis.figures import rendered
    from despite_runner.analysis.report import write_report
    from despite_runner.analysis.report.contrasts import noise_curves, noise_figure
    from despite_runner.analysis.report.subjects import with_labels
    from despite_runner.runs.reporting import subjects_in

    subjects = subjects_in(runs)
    curves = noise_curves(with_labels(subjects))
    (folder / FIGURE).write_bytes(rendered(lambda: noise_figure(curves), ["png"])["png"])
    write_report(subjects, folder / REPORT)
