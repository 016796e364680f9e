"""Tell whether the process that left a mark is still there. An id alone would not do, since ids are used again."""

import os
from functools import cache


def this_process() -> str:
    """A name for this process: its id and when it started."""
    return _name(os.getpid())


@cache
def _name(pid: int) -> str:
    import psutil

    return f"{pid}@{psutil.Process(pid).create_time():.2f}"


def is_running(name: str) -> bool:
    """Whether the process that `this_process` gave this name is still there."""
    import psutil

    pid, _, started = name.partition("@")
    try:
        process = psutil.Process(int(pid))
        # The start is reckoned from the boot time, which moves when the clock is set.
        return bool(process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - float(started)) < 5)
    except psutil.AccessDenied:
        return True
    except (psutil.Error, ValueError):
        return False
