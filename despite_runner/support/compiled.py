"""A cache of what is slow to compile, by the content that it was compiled from. It is safe to delete."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from despite_runner.support.files import write_atomically

_cache_dir: Path | None = None


def cache_dir() -> Path | None:
    return _cache_dir


def keep_under(folder: Path | None) -> None:
    """Until this is called with a folder, nothing is cached."""
    global _cache_dir
    _cache_dir = folder.absolute() if folder else None


def keep_out_of(tasks: Path) -> None:
    """Nothing is written into a folder of tasks, even by a command that is run from inside it."""
    if _cache_dir and _cache_dir.resolve().is_relative_to(tasks.resolve()):
        keep_under(None)


def cached(content: bytes, build: Callable[[], Any]) -> Any:
    """`build` returns JSON data. An entry that is damaged or outdated is built again."""
    if not _cache_dir:
        return build()
    key = hashlib.sha256(_code_digest() + content).hexdigest()
    path = f"{_cache_dir}/compiled/{key[:2]}/{key}.json"
    with suppress(OSError, ValueError), open(path, "rb", buffering=0) as file:  # noqa: PTH123  Path is slow, and this is hot.
        checksum, _, body = file.readall().partition(b"\n")
        if checksum == _checksum(key, body).encode():
            return json.loads(body)
    text = json.dumps(data := build(), separators=(",", ":"))
    # A folder that cannot be written only makes the next start slower.
    with suppress(OSError):
        write_atomically(Path(path), f"{_checksum(key, text.encode())}\n{text}")
    return data


@cache
def _code_digest() -> bytes:
    """Stands for the format's version: other code may compile the same input to something else."""
    package = Path(__file__).parents[1]
    sources = sorted(package.glob("*.py"))
    for part in ("support", "planning", "episode", "suites"):
        sources += sorted((package / part).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _checksum(key: str, body: bytes) -> str:
    """One flipped digit would still be JSON, and would change verdicts."""
    return hashlib.sha256(key.encode() + body).hexdigest()
