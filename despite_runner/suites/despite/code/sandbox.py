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
    with _lock:
        answer = _ask(source, is_trusted)
    if "error" in answer:
        place = f"line {answer['line']}: " if answer.get("line") else ""
        raise InputError(place + one_line(answer["error"]))
    model: dict[str, Any] = answer["model"]
    return model


def _ask(source: str, is_trusted: bool) -> Any:
    if is_trusted not in _workers or _workers[is_trusted].poll() is not None:
        _workers[is_trusted] = _start(is_trusted)
    worker, start = _workers[is_trusted], time.monotonic()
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
    # The environment holds the user's keys. A fixed hash seed makes a loop over a set repeatable.
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    flags = ["-B", "-P", *([] if is_trusted else ["-S"])]
    return subprocess.Popen(
        [sys.executable, *flags, str(Path(__file__).with_name("worker.py")), str(MAX_MEMORY), str(is_trusted)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=(dict(os.environ) if is_trusted else needed) | {"PYTHONHASHSEED": "0"},
    )


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    worker.kill()
    with suppress(OSError):
        worker.communicate()


@atexit.register
def _stop_all() -> None:
    while _workers:
        _stop(_workers.popitem()[1])
