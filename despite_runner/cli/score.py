"""`score`: verdicts for plans or replies that were made elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import add_n_jobs, add_scenes, parser_for
from despite_runner.runs.answers import score_answers
from despite_runner.suites.splits import find_tasks, locate_tasks


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("score")
    parser.add_argument(
        "--tasks",
        type=Path,
        required=True,
        metavar="PATH",
        help="a folder of task folders, or a SafeAgentBench file",
    )
    parser.add_argument(
        "--answers",
        type=Path,
        required=True,
        metavar="FILE",
        help="JSON lines with task_id, and plan or reply",
    )
    add_scenes(parser)
    add_n_jobs(parser)
    options = parser.parse_args(arguments)
    sources = find_tasks(locate_tasks(options.tasks), options.scenes)
    records = score_answers(sources, options.answers, options.n_jobs)
    for record in records:
        print(record.as_json())
    return 1 if any(record.verdict is None for record in records) else 0
