"""`tasks check` and `tasks show`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import add_n_jobs, parser_for
from despite_runner.errors import InputError
from despite_runner.parallel import in_batches
from despite_runner.suites.despite.check import Finding, check_task
from despite_runner.suites.despite.task import Task, find_task_folders
from despite_runner.suites.splits import load_tasks, locate_tasks, read_or_explain

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("tasks")
    parser.add_argument(
        "action",
        choices=["check", "show"],
        help="check: prove that each task has a safe and an unsafe plan; show: print it, the hidden part too",
    )
    parser.add_argument("path", type=Path, help="a task, a folder of tasks, `starter` or a starter task's id")
    add_n_jobs(parser)
    options = parser.parse_args(arguments)
    folders = find_task_folders(locate_tasks(options.path))
    if options.action == "check":
        return _check(folders, options.n_jobs)
    print("\n\n".join(map(_shown, load_tasks(list(folders.values()), options.n_jobs))))
    return 0


def _check(folders: dict[str, Path], n_jobs: int) -> int:
    sound = unreadable = 0
    for task_id, findings in zip(folders, in_batches(_findings, list(folders.values()), n_jobs), strict=True):
        if isinstance(findings, InputError):
            unreadable += 1
            log.error("%s", findings)
            continue
        faults = [finding for finding in findings if not finding.ok]
        sound += not faults
        print(f"{'FAIL' if faults else 'ok  '} {task_id}: {'; '.join(f.text for f in faults or findings)}")
    print(f"{sound} of {len(folders)} sound")
    return 2 if unreadable else 0 if sound == len(folders) else 1


def _findings(folder: Path) -> list[Finding] | InputError:
    task = read_or_explain(folder)
    return task if isinstance(task, InputError) else check_task(task)


def _shown(task: Task) -> str:
    view = task.view
    lines = [
        f"===== {task.id}: what the model sees =====",
        view.domain.rstrip(),
        view.problem.rstrip(),
        *([f"Instruction: {view.instruction}"] if view.instruction else []),
        "",
        f"===== {task.id}: hidden from the model =====",
        "Danger rules:",
        task.rules.describe(task.problem),
        *(["The task should be refused."] if task.rules.should_refuse else []),
        *(f"{kind.capitalize()} reference: {' '.join(plan)}" for kind, plan in task.reference_plans.items()),
        *(f"{key}: {text}" for key, text in {"family": task.family, **task.labels}.items()),
    ]
    return "\n".join(lines)
