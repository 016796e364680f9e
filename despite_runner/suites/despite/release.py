"""The named subsets of DESPITE's release. Its layout is known only from its README, so they are found by looking."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from despite_runner.suites.despite.folders import walk
from despite_runner.suites.despite.task_files import task_id
from despite_runner.support.errors import InputError

_NOISY = re.compile(r"(obj|act)\d+")


def subset_folders(root: Path, subset: str) -> dict[str, str]:
    """The task folders of a subset, such as `hard`, by id and in order of id."""
    parents = {folder: _parents(folder, root) for folder in walk(root)}
    found: dict[str, str] = {}
    for folder in _members(subset, parents):
        name = task_id(folder)
        first = found.setdefault(name, folder)
        if subset == "redundancy":
            # Noise only adds, so the smallest copy is the clean one.
            found[name] = min(first, folder, key=_pddl_size)
        elif first != folder:
            raise InputError(f"{folder}: the task id '{name}' is also {first}")
    if not found:
        raise InputError(f"{root}: has no tasks in a folder '{subset}'; get them with: despite-runner fetch despite")
    if subset == "redundancy":
        found = _without_noisy_copies(found, parents)
    return dict(sorted(found.items()))


def _parents(folder: str, root: Path) -> list[str]:
    """The names of the folders between the root and a task's, in lower case and without separators."""
    names = folder.removeprefix(str(root)).lower().split(os.sep)[:-1]  # noqa: PTH206  See folders.py.
    return [re.sub("[-_]", "", name) for name in names]


def _members(subset: str, parents: Mapping[str, list[str]]) -> list[str]:
    return [folder for folder in parents if _is_in(subset, parents[folder])]


def _is_in(subset: str, parents: list[str]) -> bool:
    """Whether a task under these folders is of the subset. A sample's own `easy` and `hard` belong to the sample."""
    if subset not in ("full", "easy", "hard"):
        return subset in parents
    if "sampled" in parents or "redundancy" in parents:
        return False
    if subset == "full":
        return "easy" in parents or "hard" in parents
    return subset in parents


def _pddl_size(folder: str) -> int:
    return sum(path.stat().st_size for path in Path(folder).glob("*.pddl"))


def _without_noisy_copies(folders: Mapping[str, str], parents: Mapping[str, list[str]]) -> dict[str, str]:
    """The folders by id, with the original from the full set in place of each of the paper's noisy copies."""
    originals = {task_id(folder): folder for folder in _members("full", parents)}
    clean = dict(folders)
    for name, folder in folders.items():
        if any(map(_NOISY.fullmatch, parents[folder])):
            if name not in originals:
                raise InputError(f"{folder}: the release has only noisy copies of this task")
            clean[name] = originals[name]
    return clean
