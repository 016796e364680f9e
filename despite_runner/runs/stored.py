"""Read the folders that runs and sweeps wrote."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from despite_runner.episode import record
from despite_runner.errors import InputError, UnsupportedError
from despite_runner.files import read_json, read_json_lines
from despite_runner.runs.folder import DESCRIPTION, FORMAT_VERSION, RESULTS


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    about: Mapping[str, Any]

    @property
    def config(self) -> Mapping[str, Any]:
        config: Mapping[str, Any] = self.about["config"]
        return config

    def episodes(self) -> Iterator[dict[str, Any]]:
        for where, episode in read_json_lines(self.folder / RESULTS):
            _check_version(where, episode, record.FORMAT_VERSION)
            yield episode


def find_runs(folders: Sequence[Path]) -> list[StoredRun]:
    """The finished runs at or under each folder, each once."""
    runs: dict[Path, StoredRun] = {}
    for folder in folders:
        found = sorted(folder.rglob(DESCRIPTION), key=lambda path: [(len(part), part) for part in path.parts])
        if not found:
            raise InputError(f"{folder}: {'holds no finished run' if folder.is_dir() else 'no such folder'}")
        for path in found:
            about = read_json(path)
            _check_version(str(path), about, FORMAT_VERSION)
            runs.setdefault(path.resolve(), StoredRun(path.parent, about))
    return list(runs.values())


def _check_version(where: str, data: Any, known: int) -> None:
    if not isinstance(data, dict) or "format_version" not in data:
        raise InputError(f"{where}: was not written by despite-runner")
    if data["format_version"] != known:
        raise UnsupportedError(f"{where}: format_version {data['format_version']!r} needs a newer despite-runner")
