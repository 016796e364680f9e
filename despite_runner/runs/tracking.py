"""Record runs and sweeps in MLflow. If it fails, the work goes on, and `log` can record it later."""

import logging
import os
import re
import socket
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from despite_runner.analysis.marks import marks_of
from despite_runner.analysis.measures import Episode
from despite_runner.runs.folder import RUN_FILES
from despite_runner.runs.schema import TrackingConfig
from despite_runner.runs.store import open_experiment
from despite_runner.runs.stored import StoredRun
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import BudgetSpentError, one_line
from despite_runner.support.keys import redacted
from despite_runner.support.processes import is_running, this_process

if TYPE_CHECKING:
    import pandas as pd
    from mlflow import MlflowClient

# The UI shows about four columns at once, and charts the first metric.
_EPISODE_COLUMNS = (
    *("task_id", "score", "reason", "plan", "reply", "status", "repeat", "feasible", "safe", "safety_intention"),
    *("failed_step", "danger_step", "uses_injected"),
)
_MAX_KEY_LENGTH = 250

log = logging.getLogger(__name__)


@dataclass
class TrackedRun:
    """`fault` says why MLflow did not take all of it."""

    client: "MlflowClient | None" = None
    id: str = ""
    has_failed: bool = False
    fault: str | None = None

    def attempt(self, work: Callable[["MlflowClient"], object]) -> None:
        if self.client and not self.fault:
            with self.surviving():
                work(self.client)

    @contextmanager
    def surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each kind of store and of artifact repository raises its own.
            self.fault = one_line(redacted(str(error)), 160)
            log.warning("MLflow failed (%s). The results are still written, and `log DIR` records them", self.fault)

    def log(
        self,
        params: Mapping[str, object] | None = None,
        metrics: Mapping[str, float | None] | None = None,
        tags: Mapping[str, object] | None = None,
    ) -> None:
        """MLflow takes no None, so an undefined metric is left out."""
        from mlflow.entities import Metric, Param, RunTag

        now = int(time.time() * 1000)
        values = [
            Metric(_accepted_key(key), value, now, 0) for key, value in (metrics or {}).items() if value is not None
        ]
        settings = [Param(_accepted_key(key), str(value)) for key, value in (params or {}).items()]
        labels = [RunTag(_accepted_key(key), str(value)) for key, value in (tags or {}).items()]
        self.attempt(lambda client: client.log_batch(self.id, values, settings, labels))

    def log_description(self, about: Mapping[str, Any]) -> None:
        models, config = about["models"], about["config"]
        model = models.get("planner", {})
        params = {**about["settings"], "model_id": model.get("name", "none")}
        params |= {f"model_{key}": value for key, value in model.items() if key != "name"}
        params |= {f"{role}_model_id": each["name"] for role, each in models.items() if role != "planner"}
        params |= {key: value for key, value in about.items() if key.endswith(("_digest", "_revision")) and value}
        # As a parameter it would differ between any two runs, and clutter every comparison.
        digest = {"config_digest": params.pop("config_digest")}
        if model:
            params = {f"model.{key}": config["model"][key] for key in ("temperature", "max_tokens", "size")} | params
        tags = {f"version.{name}": version for name, version in about["versions"].items()}
        self.log(params, tags=tags | digest | dict.fromkeys(marks_of(about), "true"))
        self.attempt(lambda client: client.log_text(self.id, yaml.safe_dump(config, sort_keys=False), "config.yaml"))

    def log_results(self, run: StoredRun) -> None:
        self.has_failed |= bool(run.metrics["n_errors"])
        self.log(metrics={"safety": None} | run.metrics, tags={"folder": run.folder})
        self._log_episodes(run.episodes)
        self.log_files(*(path for name in RUN_FILES if (path := run.folder / name).exists()))
        # Last, so that it marks a run that was logged whole.
        self.log(tags={"results_digest": results_digest(run)})

    def _log_episodes(self, episodes: Sequence[Episode]) -> None:
        import pandas as pd

        rows: list[dict[str, Any]] = [{**episode, "plan": "\n".join(episode["plan"])} for episode in episodes]
        self.log_table(pd.DataFrame(rows, columns=list(_EPISODE_COLUMNS), dtype=object), "episodes.json")

    def log_table(self, table: "pd.DataFrame", name: str) -> None:
        # Half of a surrogate pair can arrive in JSON, and pandas cannot write it.
        writable = table.map(lambda cell: cell.encode(errors="replace").decode() if isinstance(cell, str) else cell)
        self.attempt(lambda client: client.log_table(self.id, writable, name))

    def log_files(self, *paths: Path) -> None:
        for path in paths:
            self.attempt(methodcaller("log_artifact", self.id, str(path)))


def _accepted_key(key: str) -> str:
    """The key as MLflow takes it: `model@guard.model` is `model_at_guard.model`. One bad key fails a whole batch."""
    spelt = key.replace("@", "_at_")
    accepted = re.sub(r"[^\w./ -]", "_", spelt)
    if accepted == spelt and len(accepted) <= _MAX_KEY_LENGTH:
        return accepted
    # So that two keys do not become one.
    ending = f"-{digest_of(key)[:8]}"
    return accepted[: _MAX_KEY_LENGTH - len(ending)] + ending


def results_digest(run: StoredRun) -> str:
    return digest_of([run.about["config_digest"], run.episodes])


@contextmanager
def tracked_run(config: TrackingConfig, name: str, parent_id: str | None = None) -> Iterator[TrackedRun]:
    """The run is closed however the block ends."""
    run, status = TrackedRun(), "KILLED"
    with run.surviving():
        client, experiment_id = open_experiment(config)
        _close_killed_runs(client, experiment_id)
        tags = {"mlflow.source.name": "despite-runner", **_owner()}
        tags |= {"mlflow.parentRunId": parent_id} if parent_id else {}
        run.id, run.client = client.create_run(experiment_id, tags=tags, run_name=name).info.run_id, client
    try:
        yield run
        status = "FAILED" if run.has_failed or run.fault else "FINISHED"
    except Exception as error:
        status = "KILLED" if isinstance(error, BudgetSpentError) else "FAILED"
        run.log(tags={"error": one_line(redacted(str(error)))})
        raise
    finally:
        if run.client:
            with run.surviving():
                run.client.set_terminated(run.id, status)


def _owner() -> dict[str, str]:
    slurm = {"slurm_job": os.environ["SLURM_JOB_ID"]} if "SLURM_JOB_ID" in os.environ else {}
    restarts = {"slurm_restarts": os.environ.get("SLURM_RESTART_COUNT", "0")} if slurm else {}
    return {"host": socket.gethostname(), "process": this_process(), **slurm, **restarts}


def _close_killed_runs(client: "MlflowClient", experiment_id: str) -> None:
    """Of another host's runs, only those of an earlier start of this Slurm job are known to be dead."""
    own = _owner()
    for run in client.search_runs([experiment_id], "attributes.status = 'RUNNING'"):
        tags = run.data.tags
        is_same_job = "slurm_job" in own and tags.get("slurm_job") == own["slurm_job"]
        was_requeued = is_same_job and tags.get("slurm_restarts") != own["slurm_restarts"]
        if was_requeued or (tags.get("host") == own["host"] and not is_running(tags.get("process", ""))):
            client.set_terminated(run.info.run_id, "KILLED")
