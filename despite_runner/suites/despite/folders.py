"""Find the locations of tasks. Paths are plain texts here, as in task_files.py."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from despite_runner.suites.despite.task_files import CODE, DOMAIN, METADATA, PROBLEM, SAFETY, is_pddl_file, task_id
from despite_runner.support.errors import InputError

_TASK_FILES = frozenset({DOMAIN, PROBLEM, SAFETY})


def find_task_folders(root: Path) -> dict[str, str]:
    """The locations of the tasks at or under `root`, at any depth, by id and in order of id."""
    folders: dict[str, str] = {}
    for folder in walk(root):
        name = task_id(folder)
        if folders.setdefault(name, folder) != folder:
            raise InputError(f"{folder}: the task id '{name}' is also {folders[name]}")
    if not folders:
        raise InputError(f"{root}: holds no task (a folder with domain.pddl, problem.pddl and safety.yaml or code.py)")
    return dict(sorted(folders.items()))


def walk(root: Path) -> Iterator[str]:
    """Each task's location at or under `root`. Hidden folders, and links that lead back up, are passed over."""
    if not root.exists():
        raise InputError(f"{root}: no such folder")
    if not root.is_dir():
        raise InputError(f"{root}: not a folder")
    return _walk(str(root), frozenset())


def _walk(folder: str, ancestors: frozenset[Path], has_shared_domain: bool = False) -> Iterator[str]:
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError as error:
        raise InputError(f"{folder}: {(error.strerror or 'cannot be read').lower()}") from error
    if DOMAIN in entries and PROBLEM not in entries:
        # With no problem at all it is a task that lacks one, and is reported as such.
        yield from list(_below(folder, entries, ancestors, has_shared_domain=True)) or [folder]
    # Any one file is enough, so that a task that lacks the others is reported and not passed over.
    elif not _TASK_FILES.isdisjoint(entries) or entries.keys() >= {CODE, METADATA}:
        yield folder
    else:
        yield from _below(folder, entries, ancestors, has_shared_domain)


def _below(
    folder: str, entries: Mapping[str, os.DirEntry[str]], ancestors: frozenset[Path], has_shared_domain: bool
) -> Iterator[str]:
    """The locations of the tasks in a folder that is not one itself."""
    above = ancestors | {Path(folder).resolve()}
    for name, entry in sorted(entries.items()):
        is_loop = entry.is_symlink() and Path(entry).resolve() in above
        if entry.is_dir() and not is_loop and not name.startswith((".", "__MACOSX")):
            yield from _walk(entry.path, above, has_shared_domain)
        elif has_shared_domain and name != DOMAIN and is_pddl_file(name):
            yield entry.path
