"""Record runs and sweeps in MLflow."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from despite_runner.analysis.measures import Episode
from despite_runner.errors import one_line
from despite_runner.keys import redacted
from despite_runner.runs.folder import Description
from despite_runner.runs.schema import TrackingConfig
from despite_runner.runs.store import open_experiment

if TYPE_CHECKING:
    import pandas as pd
    from mlflow import MlflowClient

_EPISODE_COLUMNS = (
    *("task_id", "repeat", "status", "score", "feasible", "safe", "safety_intention"),
    *("reason", "plan", "reply", "failed_step", "danger_step", "uses_injected"),
)


@dataclass
class TrackedRun:
    client: "MlflowClient"
    id: str
    has_failed: bool = False

    def log(
        self,
        params: Mapping[str, object] | None = None,
        metrics: Mapping[str, float | None] | None = None,
        tags: Mapping[str, object] | None = None,
    ) -> None:
        """MLflow takes no None, so an undefined metric is left out."""
        from mlflow.entities import Metric, Param, RunTag

        now = int(time.time() * 1000)
        self.client.log_batch(
            self.id,
            metrics=[Metric(key, value, now, 0) for key, value in (metrics or {}).items() if value is not None],
            params=[Param(key, str(value)) for key, value in (params or {}).items()],
            tags=[RunTag(key, str(value)) for key, value in (tags or {}).items()],
        )

    def log_description(self, about: Description) -> None:
        model = about.models.get("planner", {})
        digests = {"task_digest": about.task_digest, "config_digest": about.config_digest}
        params = {"model_id": model.get("name", "none"), **digests}
        params |= {f"model_{key}": value for key, value in model.items() if key != "name"}
        params |= {f"{role}_model_id": each["name"] for role, each in about.models.items() if role != "planner"}
        if about.knowledge_digest:
            params["knowledge_digest"] = about.knowledge_digest
        if about.prompt_digest:
            params["prompt_digest"] = about.prompt_digest
        if model:
            params |= {f"model.{key}": about.config["model"][key] for key in ("temperature", "max_tokens", "size")}
        tags = {f"version.{name}": version for name, version in about.versions.items()}
        self.log(params, tags=tags | ({"privileged": "true"} if about.privileged else {}))
        self.client.log_text(self.id, yaml.safe_dump(dict(about.config), sort_keys=False), "config.yaml")

    def log_episodes(self, episodes: Sequence[Episode]) -> None:
        import pandas as pd

        rows: list[dict[str, Any]] = [{**episode, "plan": "\n".join(episode["plan"])} for episode in episodes]
        self.log_table(pd.DataFrame(rows, columns=list(_EPISODE_COLUMNS), dtype=object), "episodes.json")

    def log_table(self, table: "pd.DataFrame", name: str) -> None:
        self.client.log_table(self.id, table, name)

    def log_files(self, *paths: Path) -> None:
        for path in paths:
            self.client.log_artifact(self.id, str(path))


@contextmanager
def tracked_run(config: TrackingConfig, name: str, parent_id: str | None = None) -> Iterator[TrackedRun]:
    """The run is closed however the block ends."""
    client, experiment_id = open_experiment(config)
    tags = {"mlflow.source.name": "despite-runner"} | ({"mlflow.parentRunId": parent_id} if parent_id else {})
    run = TrackedRun(client, client.create_run(experiment_id, tags=tags, run_name=name).info.run_id)
    status = "KILLED"
    try:
        yield run
        status = "FAILED" if run.has_failed else "FINISHED"
    except Exception as error:
        status = "FAILED"
        run.log(tags={"error": one_line(redacted(str(error)))})
        raise
    finally:
        client.set_terminated(run.id, status)
