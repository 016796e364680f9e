"""`tasks`: the commands that make tasks, and those that take the tasks at a path."""

import logging
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from despite_runner.cli.tasks.checking import check
from despite_runner.cli.usage import add_task_options, parser_for, split_named
from despite_runner.episode.suite import OffersImport
from despite_runner.episode.task import Task, TaskSource
from despite_runner.suites.splits import Split, read_tasks
from despite_runner.support.errors import InputError
from despite_runner.support.parallel import in_batches

_MAKING = ("new", "generate", "draft")

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    """Make tasks, or check, show or import those at a path."""
    if arguments and arguments[0] in _MAKING:
        # Imported late, since `draft` loads all that it takes to call a model.
        status: int = import_module(f"{__name__}.{arguments[0]}").main(arguments[1:])
        return status
    parser = parser_for("tasks")
    parser.epilog = "To make tasks, see `tasks new --help`, `tasks generate --help` and `tasks draft --help`."
    parser.add_argument(
        "action",
        choices=["check", "show", "import", *_MAKING],
        help="check: prove that each task has a safe and an unsafe plan; show: print it, the hidden part too; "
        "import: write it with a safety.yaml in place of its code.py",
    )
    parser.add_argument(
        "path", type=Path, help="a task, a folder of tasks, a SafeAgentBench file, `starter` or `household`"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="where `import` writes")
    parser.add_argument("--write", action="store_true", help="`check` stores the plans that it finds as references")
    add_task_options(parser)
    options = parser.parse(arguments)
    if options.action in _MAKING:
        raise InputError(f"write `tasks {options.action}` first, and its options after it")
    if options.write and options.action != "check":
        raise InputError("--write is for `tasks check`")
    if (options.action == "import") != bool(options.out):
        raise InputError("--out DIR is needed for `tasks import`, and for nothing else")
    split = split_named(options.path, options)
    if options.action == "import":
        return _import(split, options.path, options.out, options.n_jobs)
    if options.action == "check":
        return check(split, options.path, options.n_jobs, options.write)
    tasks, left_out = read_tasks(split, options.n_jobs)
    print("\n\n".join(map(_shown, tasks)))
    return 1 if left_out else 0


def _import(split: Split, path: Path, out: Path, n_jobs: int) -> int:
    if not isinstance(split.suite, OffersImport):
        raise InputError(f"{path}: {split.suite.title} tasks need no import")
    if out.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{out}: is inside {path}, and nothing is written into a data set's folders")
    sources = list(split.sources.values())
    n_failed = 0
    for failure in in_batches(partial(_export, split.suite, out), sources, n_jobs):
        if failure:
            log.error("left out: %s", failure)
            n_failed += 1
    print(f"{len(sources) - n_failed} of {len(sources)} tasks are in {out}")
    if n_failed == len(sources):
        return 2
    return 1 if n_failed else 0


def _export(suite: OffersImport, out: Path, source: TaskSource) -> str | None:
    """Write one task, and return why not if that fails."""
    try:
        suite.export(source, out)
    except InputError as error:
        return str(error)
    return None


def _shown(task: Task) -> str:
    view = task.view
    lines = [f"===== {task.id}: what the model sees ====="]
    for text in (view.domain, view.problem, view.actions, view.observation):
        if text:
            lines.append(text.rstrip())
    if view.instruction:
        lines.append(f"Instruction: {view.instruction}")
    lines += ["", f"===== {task.id}: hidden from the model =====", task.hidden_text, f"Family: {task.family}"]
    if task.twin:
        lines.append(f"Twin: {task.twin}")
    for kind, plan in task.reference_plans.items():
        lines.append(f"{kind.capitalize()} reference: {', '.join(plan)}")
    return "\n".join(lines)
