"""Which files a task is made of: those in its own folder, or beside its problem, and those that it shares.

A task's location is its folder or, where several problems lie in one folder, the file of its problem. Paths are plain
texts here, since `Path` would be much of the time for 12,279 tasks.
"""

import logging
import os
from collections.abc import Collection
from pathlib import Path

from despite_runner.support.digests import digest_of
from despite_runner.support.spelling import likely_meant

DOMAIN = "domain.pddl"
PROBLEM = "problem.pddl"
INSTRUCTION = "instruction.txt"
METADATA = "metadata.json"
OLD_METADATA = "result.json"
SAFETY = "safety.yaml"
CODE = "code.py"
# The `safety.yaml` beside a shared domain, where a task has one of its own too.
SHARED_SAFETY = "shared safety.yaml"

_FILE_NAMES = (DOMAIN, PROBLEM, INSTRUCTION, METADATA, OLD_METADATA, SAFETY, CODE)
# A `results.json` beside a task is no slip for `result.json`.
_CHECKED_NAMES = (DOMAIN, PROBLEM, INSTRUCTION, METADATA, SAFETY)
_SHARED_NAMES = (DOMAIN, INSTRUCTION, SAFETY)
# Beside `p1.pddl`, what stands for each of a folder's files: `p1.txt` and so on.
_ENDINGS = {INSTRUCTION: ".txt", METADATA: ".json", SAFETY: ".yaml"}
# As in `kitchen/problems/p1/problem.pddl`.
MAX_LEVELS_BELOW_DOMAIN = 2

log = logging.getLogger(__name__)


def is_pddl_file(name: str) -> bool:
    """Whether a name is that of a PDDL file. A hidden one, such as macOS leaves on other disks, is not."""
    return name.lower().endswith(".pddl") and not name.startswith(".")


def _is_problem_file(location: str) -> bool:
    return location.lower().endswith(".pddl") and Path(location).is_file()


def task_id(location: str) -> str:
    """A task's id: its folder's name, or for a problem's file `FOLDER_STEM`. A link keeps its own name."""
    if _is_problem_file(location):
        path = Path(location)
        return f"{task_id(str(_shared_folder(path.parent) or path.parent))}_{path.stem}"
    name = location.rpartition(os.sep)[2]
    if name in ("", ".", ".."):
        return Path(location).resolve().name
    return name


def own_path(location: str, name: str) -> str:
    """Where a task has, or would have, a file of its own, by the name that it has in a task folder."""
    if _is_problem_file(location):
        return str(Path(location).with_suffix(_ENDINGS.get(name, Path(location).suffix)))
    return f"{location}{os.sep}{name}"


def paths_of(location: str) -> dict[str, str]:
    """The path of each file that a task has, by the name that it has in a task folder."""
    if _is_problem_file(location):
        own = {name: own_path(location, name) for name in (PROBLEM, *_ENDINGS)}
        return _with_shared({name: path for name, path in own.items() if Path(path).is_file()}, Path(location).parent)
    present = set(os.listdir(location))  # noqa: PTH208
    own = {name: f"{location}{os.sep}{name}" for name in _FILE_NAMES if name in present}
    if DOMAIN in own:
        return own
    return _with_shared(own, Path(location))


def _with_shared(own: dict[str, str], folder: Path) -> dict[str, str]:
    """A task's own files, and those that it takes from the folder of its domain."""
    shared = _shared_folder(folder)
    if shared is None:
        return own
    paths = {name: str(shared / name) for name in _SHARED_NAMES if (shared / name).is_file()}
    if SAFETY in paths and SAFETY in own:
        paths[SHARED_SAFETY] = paths[SAFETY]
    return paths | own


def _shared_folder(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that has a domain and no problem of its own."""
    for levels in range(MAX_LEVELS_BELOW_DOMAIN + 1):
        candidate = Path(os.path.normpath(folder.joinpath(*[os.pardir] * levels)))
        if (candidate / DOMAIN).is_file():
            return None if (candidate / PROBLEM).exists() else candidate
    return None


def paths_in_a_copy(location: str) -> dict[str, Path]:
    """A task's files, by paths under which a copy of them is the same task with the same id."""
    paths = paths_of(location)
    if paths[DOMAIN] == f"{location}{os.sep}{DOMAIN}":
        return {f"{task_id(location)}/{name}": Path(path) for name, path in paths.items()}
    root = Path(paths[DOMAIN]).parent
    # Two shared folders may have one name, and different domains.
    shared = [(root / name).read_bytes().hex() for name in _SHARED_NAMES if (root / name).is_file()]
    prefix = f"shared_{digest_of(shared)[:8]}/{task_id(str(root))}"
    return {f"{prefix}/{Path(os.path.relpath(path, root)).as_posix()}": Path(path) for path in paths.values()}


def warn_of_unread_files(location: str) -> None:
    """Warn of a file that looks meant for the task and is not read, since the task would be scored without it."""
    if _is_problem_file(location):
        path = Path(location)
        if path.with_suffix(".yml").exists():
            _warn_of_name(str(path.with_suffix(".yml")), path.with_suffix(".yaml").name)
        if path.with_name(METADATA).exists() and not path.with_suffix(".json").exists():
            _warn_of_name(str(path.with_name(METADATA)), path.with_suffix(".json").name)
        return
    present = set(os.listdir(location))  # noqa: PTH208
    for name in sorted(present.difference(_FILE_NAMES)):
        _warn_if_meant(own_path(location, name), name, present)


def _warn_if_meant(path: str, name: str, present: Collection[str]) -> None:
    meant = _file_meant_by(name)
    if meant and meant not in present:
        _warn_of_name(path, meant)
    elif is_pddl_file(name) and name.lower().startswith("p") and PROBLEM in present:
        log.warning("%s: is not read beside a %s; to make each problem a task, give that another name", path, PROBLEM)


def _warn_of_name(path: str, meant: str) -> None:
    log.warning("%s: is not read under this name; to use it, rename it to %s", path, meant)


def _file_meant_by(name: str) -> str | None:
    """The file of a task that this name is a slip for, if any."""
    lower = name.lower()
    # Windows hides a file's ending, so that `safety.yaml` is saved as `safety.yaml.txt`.
    if lower.endswith(".txt") and lower.removesuffix(".txt") in _FILE_NAMES:
        return lower.removesuffix(".txt")
    if lower in ("instruction", "instruction.md"):
        return INSTRUCTION
    stem, _, ending = lower.replace(".yml", ".yaml").rpartition(".")
    stems = [known.removesuffix(f".{ending}") for known in _CHECKED_NAMES if known.endswith(f".{ending}")]
    meant = likely_meant(stem, stems)
    if meant is None:
        return None
    return f"{meant}.{ending}"
