"""`rescore`: finished runs with the verdicts of today's scorer, in new folders."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from despite_runner.cli.usage import add_task_options, parser_for, split_named
from despite_runner.runs.rescore import rescored
from despite_runner.storage.run_folder import write_run
from despite_runner.storage.snapshot import SNAPSHOT
from despite_runner.storage.stored_run import find_runs
from despite_runner.suites.splits import read_tasks
from despite_runner.support.errors import InputError
from despite_runner.support.files import make_folder


def main(arguments: Sequence[str]) -> int:
    """Write each run again, and say how many of its scores changed."""
    parser = parser_for("rescore")
    parser.add_argument("folder", type=Path, metavar="DIR", help="a run, or a folder that holds runs")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder, laid out as the first")
    add_task_options(parser)
    options = parser.parse(arguments)
    if options.out.exists() and any(options.out.iterdir()):
        raise InputError(f"{options.out}: is not empty; name a new folder")
    for old in find_runs([options.folder]):
        split = split_named(old.folder, options).only({record.task_id for record in old.records})
        tasks, _ = read_tasks(split, options.n_jobs)
        folder = options.out / old.folder.relative_to(options.folder)
        new = replace(rescored(old, {task.id: task for task in tasks}), folder=folder)
        make_folder(new.folder)
        shutil.copyfile(old.folder / SNAPSHOT, new.folder / SNAPSHOT)
        write_run(new.folder, new)
        changed = sum(before.score != after.score for before, after in zip(old.records, new.records, strict=True))
        print(f"{new.folder}: {changed} of {len(new.records)} episodes have another score")
    return 0
