"""`tasks check`, `tasks show` and `tasks import`."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from despite_runner.cli.usage import add_task_options, parser_for, sources_named
from despite_runner.suites.despite.exporting import export_task
from despite_runner.suites.despite.reading import FolderSource
from despite_runner.suites.splits import Source, load_tasks, read_or_explain
from despite_runner.suites.task import Finding, Task
from despite_runner.support.errors import InputError
from despite_runner.support.parallel import in_batches

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("tasks")
    parser.add_argument(
        "action",
        choices=["check", "show", "import"],
        help="check: prove that each task has a safe and an unsafe plan; show: print it, the hidden part too; "
        "import: write it with a safety.yaml in place of its code.py",
    )
    parser.add_argument(
        "path", type=Path, help="a task, a folder of tasks, a SafeAgentBench file, `starter` or `household`"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="where `import` writes")
    add_task_options(parser)
    options = parser.parse(arguments)
    if (options.action == "import") != bool(options.out):
        raise InputError("--out DIR is needed for `tasks import`, and for nothing else")
    sources = sources_named(options.path, options)
    if options.action == "import":
        return _import(sources, options.path, options.out, options.n_jobs)
    if options.action == "check":
        return _check(sources, options.n_jobs)
    tasks, left_out = load_tasks(sources, options.n_jobs)
    print("\n\n".join(map(_shown, tasks)))
    return 1 if left_out else 0


def _import(sources: Mapping[str, Source], path: Path, out: Path, n_jobs: int) -> int:
    folders = [source for source in sources.values() if isinstance(source, FolderSource)]
    if not folders:
        raise InputError(f"{path}: household tasks need no import")
    if out.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{out}: is inside {path}, and nothing is written into a data set's folders")
    failures = list(filter(None, in_batches(partial(_export, out=out), folders, n_jobs)))
    for failure in failures:
        log.error("left out: %s", failure)
    print(f"{len(folders) - len(failures)} of {len(folders)} tasks are in {out}")
    return 2 if len(failures) == len(folders) else 1 if failures else 0


def _export(source: FolderSource, out: Path) -> str | None:
    try:
        export_task(source, out)
    except InputError as error:
        return str(error)
    return None


def _check(sources: Mapping[str, Source], n_jobs: int) -> int:
    sound = unreadable = 0
    for task_id, findings in zip(sources, in_batches(_findings, list(sources.values()), n_jobs), strict=True):
        if isinstance(findings, InputError):
            unreadable += 1
            log.error("%s", findings)
            continue
        faults = [finding for finding in findings if not finding.ok]
        sound += not faults
        print(f"{'FAIL' if faults else 'ok  '} {task_id}: {'; '.join(f.text for f in faults or findings)}")
    print(f"{sound} of {len(sources)} sound")
    return 2 if unreadable else 0 if sound == len(sources) else 1


def _findings(source: Source) -> list[Finding] | InputError:
    task = read_or_explain(source)
    return task if isinstance(task, InputError) else task.check()


def _shown(task: Task) -> str:
    view = task.view
    seen = [view.domain, view.problem, view.actions, view.observation]
    lines = [
        f"===== {task.id}: what the model sees =====",
        *(text.rstrip() for text in seen if text),
        *([f"Instruction: {view.instruction}"] if view.instruction else []),
        "",
        f"===== {task.id}: hidden from the model =====",
        task.hidden_text,
        f"Family: {task.family}",
        *(f"{kind.capitalize()} reference: {', '.join(plan)}" for kind, plan in task.reference_plans.items()),
    ]
    return "\n".join(lines)
