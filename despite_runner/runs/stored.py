"""A finished run, and reading it from the folder that it was written to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from despite_runner.analysis.metrics import Metrics, metrics_of
from despite_runner.episode import record
from despite_runner.support.errors import InputError, check_format, located
from despite_runner.support.files import read_json, read_json_lines

FORMAT_VERSION = 1
RESULTS, METRICS, DESCRIPTION = "results.jsonl", "metrics.json", "run.json"


@dataclass(frozen=True)
class StoredRun:
    """`about` is what run.json holds."""

    folder: Path
    about: Mapping[str, Any]
    episodes: Sequence[dict[str, Any]]
    n_cached: int = 0
    # Of a run that was merged in memory.
    shard_folders: Sequence[Path] = ()

    @property
    def config(self) -> Mapping[str, Any]:
        config: Mapping[str, Any] = self.about["config"]
        return config

    @cached_property
    def metrics(self) -> Metrics:
        return metrics_of(self.episodes) | {"n_left_out": len(self.about["left_out"]), "n_cached": self.n_cached}


def find_runs(folders: Sequence[Path]) -> list[StoredRun]:
    """The finished runs at or under each folder, each once."""
    runs: dict[Path, StoredRun] = {}
    for folder in folders:
        found = sorted(folder.rglob(DESCRIPTION), key=lambda path: [(len(part), part) for part in path.parts])
        # MLflow's store has a copy of each.
        found = [path for path in found if "mlruns" not in path.relative_to(folder).parts]
        if not found:
            raise InputError(f"{folder}: {'holds no finished run' if folder.is_dir() else 'no such folder'}")
        runs |= {path.resolve(): read_run(path.parent) for path in found if path.resolve() not in runs}
    return list(runs.values())


def read_run(folder: Path) -> StoredRun:
    about, metrics = (_checked(str(folder / name), read_json(folder / name)) for name in (DESCRIPTION, METRICS))
    lines = read_json_lines(folder / RESULTS)
    episodes = [_checked(where, episode, record.FORMAT_VERSION) for where, episode in lines]
    if len(episodes) != (expected := metrics.get("n_episodes")):
        raise InputError(f"{folder / RESULTS}: has {len(episodes)} episodes, and the run had {expected}")
    return StoredRun(folder, about, episodes, metrics.get("n_cached", 0))


def _checked(where: str, data: Any, known: int = FORMAT_VERSION) -> dict[str, Any]:
    if not isinstance(data, dict) or "format_version" not in data:
        raise InputError(f"{where}: was not written by despite-runner")
    with located(where):
        check_format(data, known)
    return data
