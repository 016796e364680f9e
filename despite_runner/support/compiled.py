"""A cache of what is slow to compile, by the content that it was compiled from. It is safe to delete."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from despite_runner.support.files import write_atomically

# The packages whose code decides what a task is compiled to.
_COMPILERS = ("support", "planning", "episode", "suites")


@dataclass(frozen=True)
class CompiledCache:
    """The compiled tasks under a cache folder. With no folder, nothing is kept."""

    folder: Path | None = None

    def outside(self, tasks: Path) -> "CompiledCache":
        """This cache, or none if it lies in a folder of tasks, as it does for a command that is run from there."""
        if self.folder and self.folder.resolve().is_relative_to(tasks.resolve()):
            return CompiledCache()
        return self

    def get(self, content: bytes, build: Callable[[], Any]) -> Any:
        """The JSON data that `build` makes of the content. An entry that is damaged or outdated is built again."""
        if self.folder is None:
            return build()
        key = hashlib.sha256(_code_digest() + content).hexdigest()
        # A text, since making a Path would be much of the time for a task that is in the cache.
        path = f"{self.folder}/compiled/{key[:2]}/{key}.json"
        with suppress(OSError, ValueError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            checksum, _, body = file.readall().partition(b"\n")
            if checksum == _checksum(key, body).encode():
                return json.loads(body)
        data = build()
        text = json.dumps(data, separators=(",", ":"))
        # A folder that cannot be written only makes the next start slower.
        with suppress(OSError):
            write_atomically(Path(path), f"{_checksum(key, text.encode())}\n{text}")
        return data


@cache
def _code_digest() -> bytes:
    """A digest of our code, which stands for the format's version: other code may compile to something else."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for name in _COMPILERS:
        for path in sorted((package / name).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.digest()


def _checksum(key: str, body: bytes) -> str:
    """An entry's checksum. One flipped digit would still be JSON, and would change verdicts."""
    return hashlib.sha256(key.encode() + body).hexdigest()
