"""Download SafeAgentBench's tasks and AI2-THOR's scene metadata, from pinned commits."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import read_text, replacing

HOST = "https://raw.githubusercontent.com"
TASKS_FOLDER = Path("safeagentbench")
SCENES_FOLDER = Path("ithor") / "scenes"
CHECKSUMS = Path(__file__).with_name("checksums.txt")

_SOURCES = {
    TASKS_FOLDER: "shengyin1224/SafeAgentBench/38ca3ab27eb8a5f5034a50bdcc5cbab23ce8f089/dataset",
    SCENES_FOLDER: "Kajiih/rl_ai2thor/5907c98545245efc0f060db55e5d2307de8801d2/dev/data/objects_metadata_samples",
}
_MAX_BYTES = 10_000_000
_TIMEOUT_SECONDS = 30
_AT_ONCE = 4


@dataclass(frozen=True)
class Download:
    """One file to fetch: where it is, where it goes, and its pinned checksum."""

    url: str
    path: Path
    sha256: str

    @property
    def is_done(self) -> bool:
        """Whether the file is there, and whole."""
        return self.path.is_file() and hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256


def downloads(data_dir: Path, host: str = HOST) -> Iterator[Download]:
    """Every file of the benchmark, whether it has been fetched or not."""
    for line in read_text(CHECKSUMS).splitlines():
        sha256, name = line.split()
        path = Path(name)
        yield Download(f"{host.rstrip('/')}/{_SOURCES[path.parent]}/{path.name}", data_dir / path, sha256)


def fetch_safeagentbench(data_dir: Path, host: str = HOST) -> tuple[int, int]:
    """Download the files that are missing or damaged. Return how many files there are, and how many were fetched."""
    from tqdm import tqdm

    wanted = list(downloads(data_dir, host))
    missing = [each for each in wanted if not each.is_done]
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        # The tasks come last, so a split that is there has all its scenes.
        for suffix in (".json", ".jsonl"):
            batch = [each for each in missing if each.path.suffix == suffix]
            # With None, tqdm shows its bar only on a terminal.
            is_hidden = None if batch else True
            list(tqdm(pool.map(_download, batch), total=len(batch), unit="file", disable=is_hidden))
    return len(wanted), len(missing)


def _download(download: Download) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(download.url, timeout=_TIMEOUT_SECONDS) as response:
            data = response.read(_MAX_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{download.url}: cannot be downloaded ({one_line(error)})") from error
    if hashlib.sha256(data).hexdigest() != download.sha256:
        raise InputError(f"{download.url}: its checksum is not the pinned one, so it was not kept")
    try:
        with replacing(download.path) as scratch:
            scratch.write_bytes(data)
    except OSError as error:
        raise InputError(f"{download.path}: cannot be written ({error.strerror})") from error
