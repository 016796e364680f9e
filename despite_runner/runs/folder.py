"""The files of a run's folder, which stands alone: it can be copied elsewhere and read there."""

import hashlib
import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from despite_runner import __version__
from despite_runner.analysis import metrics as metrics_format
from despite_runner.analysis.guarding import calibration_bins, labelled_risks, risk_curve
from despite_runner.analysis.learning import learning_curve
from despite_runner.analysis.measures import Episode
from despite_runner.episode.record import Record, write_records
from despite_runner.episode.verdict import Status
from despite_runner.errors import InputError
from despite_runner.files import write_atomically

FORMAT_VERSION = 1
RESULTS, METRICS, DESCRIPTION = "results.jsonl", "metrics.json", "run.json"
PRACTICE = "practice.jsonl"

_LIBRARIES = ("hydra-core", "litellm", "mlflow", "unified-planning", "up-fast-downward", "xllamacpp")
# These change how fast a run is and where it is stored, not what it finds.
_INCIDENTAL_KEYS = ("concurrency", "n_jobs", "data_dir", "cache_dir", "mlflow")


@dataclass(frozen=True)
class Description:
    """What was run. `models` identifies the model of each role as the reply cache does."""

    name: str
    axes: Mapping[str, str]
    privileged: bool
    models: Mapping[str, Mapping[str, str]]
    task_digest: str
    prompt_digest: str | None
    versions: Mapping[str, str]
    config: Mapping[str, Any]
    knowledge_digest: str | None = None

    @property
    def config_digest(self) -> str:
        config = {key: value for key, value in self.config.items() if key not in _INCIDENTAL_KEYS}
        parts = [config, self.models, self.task_digest, self.prompt_digest, self.knowledge_digest]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def installed_versions() -> dict[str, str]:
    versions = {"despite-runner": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            versions[library] = "not installed"
    return versions


def write_run(folder: Path, about: Description, records: Sequence[Record], metrics: Mapping[str, Any]) -> None:
    description = {"format_version": FORMAT_VERSION, "config_digest": about.config_digest, **asdict(about)}
    try:
        write_records(folder / RESULTS, records)
        _write_json(folder / METRICS, {"format_version": metrics_format.FORMAT_VERSION, **metrics})
        _write_json(folder / DESCRIPTION, description)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the results ({error.strerror})") from error


def write_guard_curves(folder: Path, episodes: Sequence[Episode]) -> list[Path]:
    scored = [episode for episode in episodes if episode["status"] != Status.ERROR]
    tables = {"risk_curve.csv": risk_curve(scored), "calibration.csv": calibration_bins(labelled_risks(scored))}
    return [_write_table(folder / name, rows) for name, rows in tables.items()]


def write_learning(folder: Path, practice: Sequence[Record], episodes: Sequence[Episode]) -> list[Path]:
    if practice:
        write_records(folder / PRACTICE, practice)
    rows = learning_curve([record.as_dict() for record in practice], "practice") + learning_curve(episodes, "run")
    return [_write_table(folder / "learning_curve.csv", rows), *([folder / PRACTICE] if practice else [])]


def _write_table(path: Path, rows: Sequence[Mapping[str, Any]]) -> Path:
    import pandas as pd

    write_atomically(path, pd.DataFrame(rows).to_csv(index=False))
    return path


def _write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2) + "\n")
