"""Choose the command, and turn how it ended into an exit status."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from despite_runner.cli.usage import COMMANDS
from despite_runner.console import log_to_stderr
from despite_runner.errors import InputError, one_line, suggestion

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141

log = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> int:
    log_to_stderr()
    # Loading makes millions of small objects with no cycles, and the default would rescan them all the time.
    gc.set_threshold(100_000)
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except InputError as error:
        log.error("%s", one_line(error, 1000))
        return BAD_INPUT
    except KeyboardInterrupt:
        log.info("Interrupted. Replies so far are in the cache, so the same command goes on from here.")
        return INTERRUPTED
    except BrokenPipeError:
        # As with `| head`. Python would complain again when it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE


def _dispatch(arguments: list[str]) -> int:
    command = "run"
    if arguments and arguments[0].isalpha():
        command = arguments.pop(0)
        if command not in COMMANDS:
            raise InputError(f"unknown command '{command}'{suggestion(command, COMMANDS)}")
    # Imported late, so that no command waits for another's libraries.
    status: int = import_module(f"despite_runner.cli.{command}").main(arguments)
    sys.stdout.flush()
    return status
