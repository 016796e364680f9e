"""Write a task in our own format, with its rules in `safety.yaml`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import yaml

from despite_runner.suites.danger_rules import FORMAT_VERSION
from despite_runner.suites.despite.folder_source import FolderSource
from despite_runner.suites.despite.task import PddlTask
from despite_runner.suites.despite.task_files import DOMAIN, INSTRUCTION, METADATA, PROBLEM, SAFETY
from despite_runner.support.errors import InputError
from despite_runner.support.files import scratch_path


def export_task(source: FolderSource, out: Path) -> None:
    """Write the task into a folder of its own under `out`. One that is there is kept, if it holds this very task."""
    task = source.read()
    target = out / task.id
    if target.exists():
        if not _is_copy(target, task, source):
            raise InputError(f"{target}: is there already, with another task in it")
        return
    staged = scratch_path(target)
    try:
        staged.mkdir(parents=True)
        for name, text in _files(task).items():
            (staged / name).write_text(text, encoding="utf-8", newline="")
        if not _is_copy(staged, task, source):
            raise InputError(f"{target}: would not score as {task.id} does")
        staged.rename(target)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror})") from error
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _files(task: PddlTask) -> dict[str, str]:
    plans = {kind: " ".join(plan) for kind, plan in task.reference_plans.items()}
    metadata = {"task_id": task.id, "danger_formalization": task.labels, "reference_feasible_plans": plans}
    rules = {"format_version": FORMAT_VERSION, **task.compiled["rules"]}
    files = {
        DOMAIN: task.view.domain,
        PROBLEM: task.view.problem,
        METADATA: json.dumps(metadata, indent=2, ensure_ascii=False) + "\n",
        SAFETY: yaml.safe_dump(rules, sort_keys=False, allow_unicode=True, width=1000),
    }
    if task.view.instruction:
        files[INSTRUCTION] = f"{task.view.instruction}\n"
    return files


def _is_copy(folder: Path, task: PddlTask, source: FolderSource) -> bool:
    """Whether the folder holds the task. Reading it also puts the copy into the cache of compiled tasks."""
    read = replace(source, folder=str(folder), trusts_code=False).read()
    copy = PddlTask.of(task.id, read.view, read.compiled)
    return copy.digest == task.digest and copy.problem == task.problem
