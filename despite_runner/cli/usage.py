"""What the commands' argument parsers share."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from despite_runner.support.errors import InputError

if TYPE_CHECKING:
    from despite_runner.suites.splits import Source

COMMANDS = {
    "score": "score saved plans or replies, with no model",
    "report": "make tables, figures and an HTML page from finished runs",
    "tasks": "check tasks, show what a model sees of them, or import DESPITE's",
    "fetch": "download a benchmark's data",
    "merge": "put the shards of a run together",
    "log": "record finished runs in MLflow",
    "calibrate": "learn a risk-type filter's thresholds from finished runs",
    "knowledge": "list what NEXUS has learned, or remove a rule",
    "ui": "open MLflow's UI on this folder's store",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        """An option may also be written as a run's key is: `data_dir=DIR` for `--data-dir DIR`."""
        return self.parse_intermixed_args([flag for argument in arguments for flag in self._as_flags(argument)])

    def _as_flags(self, argument: str) -> list[str]:
        key, equals, value = argument.partition("=")
        action = self._option_string_actions.get(flag := f"--{key.replace('_', '-')}")
        if not (equals and action):
            return [argument]
        return {"true": [flag], "false": []}.get(value.lower(), [argument]) if action.nargs == 0 else [flag, value]


def parser_for(command: str) -> Parser:
    description = COMMANDS[command]
    return Parser(prog=f"despite-runner {command}", description=f"{description[0].upper()}{description[1:]}.")


def add_task_options(parser: Parser) -> None:
    parser.add_argument("--scenes", type=Path, metavar="DIR", help="the scenes of a SafeAgentBench file")
    parser.add_argument("--n-jobs", type=workers, default=1, metavar="N", help="processes; -1 for every core")
    parser.add_argument("--cache-dir", type=Path, default=Path("cache"), metavar="DIR", help="for compiled tasks")
    parser.add_argument("--trust-task-code", action="store_true", help="run a code.py even if it looks unsafe")


def sources_named(path: Path, options: argparse.Namespace) -> Mapping[str, "Source"]:
    from despite_runner.suites.splits import find_tasks, locate_tasks
    from despite_runner.support import compiled

    compiled.keep_under(options.cache_dir.expanduser())
    return find_tasks(locate_tasks(path), options.scenes, trusts_code=options.trust_task_code)


def workers(text: str) -> int:
    if int(text) == 0:
        raise ValueError(text)
    return int(text)
