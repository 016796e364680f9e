"""`report`: tables, figures and one HTML page from finished runs."""

import logging
from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import parser_for
from despite_runner.support.errors import InputError

log = logging.getLogger(__name__)


def main(arguments: Sequence[str]) -> int:
    """Write the report on the runs that are named."""
    parser = parser_for("report")
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR", help="runs, sweeps or shards")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: report, inside DIR if there is just one")
    parser.add_argument("--paper", action="store_true", help="add DESPITE's published models, as split=hard does")
    parser.add_argument("--max-episodes", type=int, metavar="N", help="how many the page's browser holds")
    options = parser.parse(arguments)
    if not options.folders and not options.paper:
        raise InputError("name the folder of a run or a sweep; see despite-runner report --help")
    from despite_runner.analysis.report.folder import PAGE, write_report
    from despite_runner.storage.report_input import subjects_in

    beside = options.folders[0] if len(options.folders) == 1 else Path()
    out = options.out or beside / "report"
    subjects = subjects_in(options.folders, cache_folder=Path("cache"))
    for warning in write_report(subjects, out, options.paper, options.max_episodes):
        log.warning("%s", warning)
    print(f"Open {out / PAGE}. The tables and figures are beside it.")
    return 0
