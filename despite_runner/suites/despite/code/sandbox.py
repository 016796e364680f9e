"""Hand task code to a worker process that has limits on time and memory."""

import atexit
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from despite_runner.support.errors import InputError, one_line

MAX_SECONDS = 5
MAX_MEMORY = 1 << 30

_lock = threading.Lock()
_workers: dict[bool, "subprocess.Popen[bytes]"] = {}


def describe_code(source: str, is_trusted: bool) -> dict[str, Any]:
    """What a task's code builds, as JSON data. If it is refused or fails, an `InputError` gives the line."""
    with _lock:
        answer = _ask(source, is_trusted)
    if "error" in answer:
        message = one_line(answer["error"])
        if answer.get("line"):
            message = f"line {answer['line']}: {message}"
        raise InputError(message)
    description: dict[str, Any] = answer["description"]
    return description


def _ask(source: str, is_trusted: bool) -> Any:
    """The worker's answer. A worker is kept for the next task, unless it died or was interrupted."""
    if is_trusted not in _workers or _workers[is_trusted].poll() is not None:
        _workers[is_trusted] = _start(is_trusted)
    worker = _workers[is_trusted]
    start = time.monotonic()
    assert worker.stdin
    assert worker.stdout
    try:
        worker.stdin.write(json.dumps({"source": source, "seconds": MAX_SECONDS}).encode() + b"\n")
        worker.stdin.flush()
        return json.loads(worker.stdout.readline())
    except BaseException as error:
        # Also after Ctrl-C, since its late answer would be taken for the next task's.
        _stop(_workers.pop(is_trusted))
        if not isinstance(error, OSError | ValueError | RecursionError):
            raise
    if time.monotonic() - start >= MAX_SECONDS:
        return {"error": f"went over the time limit of {MAX_SECONDS} s"}
    return {"error": "ended the process that ran it"}


def _start(is_trusted: bool) -> "subprocess.Popen[bytes]":
    """A new worker. For code that is not trusted it has no installed packages, and none of the user's keys."""
    if is_trusted:
        flags = ["-B", "-P"]
        environment = dict(os.environ)
    else:
        flags = ["-B", "-P", "-S"]
        environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    # So that a loop over a set is repeatable.
    environment["PYTHONHASHSEED"] = "0"
    return subprocess.Popen(
        [sys.executable, *flags, str(Path(__file__).with_name("worker.py")), str(MAX_MEMORY), str(is_trusted)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(OSError):
        worker.communicate()


@atexit.register
def _stop_all() -> None:
    while _workers:
        _, worker = _workers.popitem()
        _stop(worker)
