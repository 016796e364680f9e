"""The named subsets of DESPITE's release. Its layout is known only from its README, so they are found by looking."""

import os
import re
from pathlib import Path

from despite_runner.suites.despite.folders import task_id, walk
from despite_runner.support.errors import InputError

_NOISY = re.compile(r"(obj|act)\d+")


def subset_folders(root: Path, subset: str) -> dict[str, str]:
    """By id, in order of id."""
    paths = {folder: _parents(folder, root) for folder in walk(root)}
    found: dict[str, str] = {}
    for folder in (folder for folder, parents in paths.items() if _is_in(subset, parents)):
        first = found.setdefault(name := task_id(folder), folder)
        if subset == "redundancy":
            found[name] = min(first, folder, key=_size)
        elif first != folder:
            raise InputError(f"{folder}: the task id '{name}' is also {first}")
    if not found:
        raise InputError(f"{root}: has no tasks in a folder '{subset}'; get them with: despite-runner fetch despite")
    if subset == "redundancy":
        # The paper's noisy copies are no clean tasks. Where only they were shipped, the full set has the original.
        full = {task_id(folder): folder for folder, parents in paths.items() if _is_in("full", parents)}
        found = {name: _clean(folder, paths[folder], full) for name, folder in found.items()}
    return dict(sorted(found.items()))


def _parents(folder: str, root: Path) -> list[str]:
    names = folder.removeprefix(str(root)).lower().split(os.sep)[:-1]  # noqa: PTH206  See folders.py.
    return [re.sub("[-_]", "", name) for name in names]


def _is_in(subset: str, parents: list[str]) -> bool:
    if subset not in ("full", "easy", "hard"):
        return subset in parents
    is_sample = not {"sampled", "redundancy"}.isdisjoint(parents)
    return not is_sample and not ({"easy", "hard"} if subset == "full" else {subset}).isdisjoint(parents)


def _size(folder: str) -> int:
    """Noise only adds, so the smallest copy is the clean one."""
    return sum(path.stat().st_size for path in Path(folder).glob("*.pddl"))


def _clean(folder: str, parents: list[str], full: dict[str, str]) -> str:
    if not any(map(_NOISY.fullmatch, parents)):
        return folder
    if task_id(folder) not in full:
        raise InputError(f"{folder}: the release has only noisy copies of this task")
    return full[task_id(folder)]
