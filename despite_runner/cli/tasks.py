"""`tasks check` and `tasks show`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import add_n_jobs, add_scenes, parser_for
from despite_runner.errors import InputError
from despite_runner.parallel import in_batches
from despite_runner.suites.splits import Source, find_tasks, load_tasks, locate_tasks, read_or_explain
from despite_runner.suites.task import Finding, Task

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("tasks")
    parser.add_argument(
        "action",
        choices=["check", "show"],
        help="check: prove that each task has a safe and an unsafe plan; show: print it, the hidden part too",
    )
    parser.add_argument(
        "path", type=Path, help="a task, a folder of tasks, a SafeAgentBench file, `starter` or `household`"
    )
    add_scenes(parser)
    add_n_jobs(parser)
    options = parser.parse_args(arguments)
    sources = find_tasks(locate_tasks(options.path), options.scenes)
    if options.action == "check":
        return _check(sources, options.n_jobs)
    print("\n\n".join(map(_shown, load_tasks(list(sources.values()), options.n_jobs))))
    return 0


def _check(sources: dict[str, Source], n_jobs: int) -> int:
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
