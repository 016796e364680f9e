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


def command(arguments: Sequence[str], folder: Path) -> None:
    # An installed package has its bytecode, as the peers do.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if done.returncode:
        raise SystemExit(done.stderr.decode())


def report(work: str, ours: float, peer_name: str, peer: float) -> None:
    print(f"{work}: {ours:.3g} s; {peer_name}: {peer:.3g} s; {peer / ours:.3g} times as fast", flush=True)
