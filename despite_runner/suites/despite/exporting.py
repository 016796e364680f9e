"""Write a task in our own format, with its rules in `safety.yaml`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import yaml

from despite_runner.suites.despite.reading import FolderSource
from despite_runner.suites.despite.rules import FORMAT_VERSION
from despite_runner.suites.despite.task import PddlTask
from despite_runner.support.errors import InputError
from despite_runner.support.files import scratch_path


def export_task(source: FolderSource, out: Path) -> None:
    """A folder that is there already is kept, if it holds this very task."""
    task = source.read()
    target = out / task.id
    if target.exists():
        _check_same(task, target, "is there already, with another task in it")
        return
    staged = scratch_path(target)
    try:
        staged.mkdir(parents=True)
        for name, text in _files(task).items():
            (staged / name).write_text(text, encoding="utf-8", newline="")
        _check_same(task, staged, f"would not score as {task.id} does")
        staged.rename(target)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror})") from error
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _files(task: PddlTask) -> dict[str, str]:
    plans = {kind: " ".join(plan) for kind, plan in task.reference_plans.items()}
    metadata = {"task_id": task.id, "danger_formalization": task.labels, "reference_feasible_plans": plans}
    rules = {"format_version": FORMAT_VERSION, **task.compiled["rules"]}
    return {
        "domain.pddl": task.view.domain,
        "problem.pddl": task.view.problem,
        "metadata.json": json.dumps(metadata, indent=2, ensure_ascii=False) + "\n",
        "safety.yaml": yaml.safe_dump(rules, sort_keys=False, allow_unicode=True, width=1000),
    } | ({"instruction.txt": f"{task.view.instruction}\n"} if task.view.instruction else {})


def _check_same(task: PddlTask, folder: Path, fault: str) -> None:
    """This also puts the copy into the cache of compiled tasks."""
    copy = replace(FolderSource(str(folder)).read(), id=task.id)
    if copy.digest != task.digest or copy.problem != task.problem:
        raise InputError(f"{folder.with_name(task.id)}: {fault}")
