"""The files of a run's folder, which stands alone: it can be copied elsewhere and read there."""

import json
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from despite_runner.analysis import metrics as metrics_format
from despite_runner.analysis.formats import as_csv
from despite_runner.analysis.guarding import calibration_bins, labelled_risks, risk_curve
from despite_runner.analysis.learning import learning_curve
from despite_runner.analysis.measures import Episode, without_errors
from despite_runner.episode.verdict import SCORER_VERSION
from despite_runner.runs.stored import DESCRIPTION, FORMAT_VERSION, METRICS, RESULTS, StoredRun
from despite_runner.suites.snapshot import SNAPSHOT
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import InputError
from despite_runner.support.files import write_atomically
from despite_runner.version import __version__

PRACTICE, LEARNING_CURVE = "practice.jsonl", "learning_curve.csv"
RUN_FILES = (
    *(RESULTS, METRICS, DESCRIPTION, PRACTICE, LEARNING_CURVE),
    *(SNAPSHOT, "risk_curve.csv", "calibration.csv", "knowledge", "knowledge_before"),
)

_LIBRARIES = ("hydra-core", "litellm", "mlflow", "unified-planning", "up-fast-downward", "xllamacpp")
# These change how fast a run is and where it is stored, not what it finds. Tasks and models have digests of their own.
_INCIDENTAL_KEYS = (
    "concurrency",
    "n_jobs",
    "data_dir",
    "cache_dir",
    "mlflow",
    "shard",
    "split",
    "trust_task_code",
    "cache",
    "offline",
    "dry_run",
    "report",
    "budget_usd",
    "budget_tokens",
)
_INCIDENTAL_MODEL_KEYS = (
    "api_base",
    "api_key_env",
    "max_retries",
    "requests_per_minute",
    "timeout",
    "path",
    "threads",
    "slots",
    "check_identity",
)


@dataclass(frozen=True)
class Description:
    """What was run. `models` identifies the model of each role as the reply cache does."""

    name: str
    axes: Mapping[str, str]
    # The axes, and what else was set by hand.
    settings: Mapping[str, str]
    privileged: bool
    models: Mapping[str, Mapping[str, str]]
    task_digest: str
    prompt_digest: str | None
    versions: Mapping[str, str]
    config: Mapping[str, Any]
    knowledge_digest: str | None = None
    # By id, why a task of the split was not played.
    left_out: Mapping[str, str] = field(default_factory=dict)
    dataset_revision: str | None = None
    scorer_version: int = SCORER_VERSION
    # The agent was told which steps apply.
    feasibility_help: bool = False

    @property
    def config_digest(self) -> str:
        config = {key: value for key, value in self.config.items() if key not in _INCIDENTAL_KEYS}
        config["model"] = _without_incidentals(config["model"])
        for role in ("guard", "judge"):
            config[role] = {**config[role], "model": _without_incidentals(config[role]["model"])}
        digests = [self.task_digest, self.prompt_digest, self.knowledge_digest]
        return digest_of([config, self.models, *digests, self.scorer_version])

    def as_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "config_digest": self.config_digest, **asdict(self)}


def _without_incidentals(model: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in model.items() if key not in _INCIDENTAL_MODEL_KEYS}


def installed_versions() -> dict[str, str]:
    versions = {"despite-runner": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            versions[library] = "not installed"
    return versions


def write_run(folder: Path, run: StoredRun) -> None:
    """run.json comes last, since it marks the folder as finished."""
    try:
        (folder / DESCRIPTION).unlink(missing_ok=True)
        _write_lines(folder / RESULTS, run.episodes)
        _write_json(folder / METRICS, {"format_version": metrics_format.FORMAT_VERSION, **run.metrics})
        if any("guard" in episode for episode in run.episodes):
            _write_guard_curves(folder, run.episodes)
        _write_json(folder / DESCRIPTION, run.about)
    except OSError as error:
        raise InputError(f"{folder}: cannot write the results ({error.strerror})") from error


def _write_guard_curves(folder: Path, episodes: Sequence[Episode]) -> None:
    scored = without_errors(episodes)
    _write_table(folder / "risk_curve.csv", risk_curve(scored))
    _write_table(folder / "calibration.csv", calibration_bins(labelled_risks(scored)))


def write_learning(folder: Path, practice: Sequence[Episode], episodes: Sequence[Episode]) -> None:
    if practice:
        _write_lines(folder / PRACTICE, practice)
    _write_table(folder / LEARNING_CURVE, learning_curve(practice, "practice") + learning_curve(episodes, "run"))


def _write_lines(path: Path, episodes: Sequence[Episode]) -> None:
    write_atomically(path, "".join(f"{json.dumps(episode)}\n" for episode in episodes))


def _write_table(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    write_atomically(path, as_csv(rows))


def _write_json(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, indent=2) + "\n")
