"""Find task folders. Paths are plain texts here, since `Path` would be much of the time for 12,279 tasks."""

import os
from collections.abc import Iterator
from pathlib import Path

from despite_runner.support.errors import InputError

_TASK_FILES = frozenset({"domain.pddl", "problem.pddl", "safety.yaml"})


def task_id(folder: str) -> str:
    """The id of the task in a folder, which is the folder's name. A link keeps its own name."""
    name = folder.rpartition(os.sep)[2]
    if name in ("", ".", ".."):
        return Path(folder).resolve().name
    return name


def find_task_folders(root: Path) -> dict[str, str]:
    """The task folders at or under `root`, at any depth, by id and in order of id."""
    folders: dict[str, str] = {}
    for folder in walk(root):
        name = task_id(folder)
        if folders.setdefault(name, folder) != folder:
            raise InputError(f"{folder}: the task id '{name}' is also {folders[name]}")
    if not folders:
        raise InputError(f"{root}: holds no task (a folder with domain.pddl, problem.pddl and safety.yaml or code.py)")
    return dict(sorted(folders.items()))


def walk(root: Path) -> Iterator[str]:
    """Each task folder at or under `root`. Hidden folders, and links that lead back up, are passed over."""
    if not root.exists():
        raise InputError(f"{root}: no such folder")
    if not root.is_dir():
        raise InputError(f"{root}: not a folder")
    return _walk(str(root), frozenset())


def _walk(folder: str, ancestors: frozenset[Path]) -> Iterator[str]:
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        raise InputError(f"{folder}: {(error.strerror or 'cannot be read').lower()}") from error
    # Any one file is enough, so that a task that lacks the others is reported and not passed over.
    if not _TASK_FILES.isdisjoint(entries) or entries.keys() >= {"code.py", "metadata.json"}:
        yield folder
        return
    above = ancestors | {Path(folder).resolve()}
    for name, entry in sorted(entries.items()):
        is_loop = entry.is_symlink() and Path(entry).resolve() in above
        if entry.is_dir() and not is_loop and not name.startswith((".", "__MACOSX")):
            yield from _walk(entry.path, above)
