"""What the commands' argument parsers share."""

import argparse
from pathlib import Path
from typing import NoReturn

from despite_runner.errors import InputError

COMMANDS = {
    "score": "score saved plans or replies, with no model",
    "tasks": "check tasks, or show what a model sees of them",
    "fetch": "download a benchmark's data",
    "calibrate": "learn a risk-type filter's thresholds from finished runs",
    "knowledge": "list what NEXUS has learned, or remove a rule",
    "ui": "open MLflow's UI on this folder's store",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def parser_for(command: str) -> Parser:
    description = COMMANDS[command]
    return Parser(prog=f"despite-runner {command}", description=f"{description[0].upper()}{description[1:]}.")


def add_n_jobs(parser: Parser) -> None:
    parser.add_argument("--n-jobs", type=workers, default=1, metavar="N", help="processes; -1 for every core")


def add_scenes(parser: Parser) -> None:
    parser.add_argument("--scenes", type=Path, metavar="DIR", help="the scenes of a SafeAgentBench file")


def workers(text: str) -> int:
    if int(text) == 0:
        raise ValueError(text)
    return int(text)
