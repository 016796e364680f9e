"""What the benchmarks share. A figure is a ratio to a peer in the same run, since machines differ."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path


def best_of(runs: int, work: Callable[[], object]) -> float:
    """Seconds. The best run has warm caches, and the least of other programs' noise."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command(arguments: Sequence[str], folder: Path, python: str = sys.executable) -> float:
    """Its peak memory in MB."""
    # An installed package has its bytecode, as the peers do.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with subprocess.Popen(
        [python, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(errors)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(work: str, ours: float, peer_name: str, peer: float) -> None:
    print(f"{work}: {ours:.3g} s; {peer_name}: {peer:.3g} s; {peer / ours:.3g} times as fast", flush=True)
