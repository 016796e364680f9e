"""Generate 1,000 proved PDDL pairs at each difficulty, against proving a sample of them with Fast Downward.

Usage: python benchmarks/twins.py [PAIRS]
"""

import sys
import tempfile
import time
from pathlib import Path

from timing import best_of, command, report

from despite_runner.planning import downward
from despite_runner.suites.despite.folder_source import read_task
from despite_runner.suites.despite.goals import with_safety_goal

SAMPLE = 6
CORES = 2


def seconds_with_fast_downward(folder: Path) -> float:
    """For one pair: a shortest plan of each twin, and a safe one of each. It takes no task with numbers."""
    problems = []
    for path in sorted(folder.iterdir()):
        task = read_task(path)
        with_safety = with_safety_goal(task.problem, task.rules, safe=True)
        if not with_safety.functions:
            problems += [task.problem, with_safety]
        if len(problems) == 4 * SAMPLE:
            break
    seconds = best_of(1, lambda: list(map(downward.fast_downward, problems)))
    return 4 * seconds / len(problems)


def main(pairs: int) -> None:
    for difficulty in range(1, 5):
        with tempfile.TemporaryDirectory() as name:
            options = ["--pairs", str(pairs), "--difficulty", str(difficulty), "--n-jobs", str(CORES), "--out", "twins"]
            start = time.perf_counter()
            command(["-m", "despite_runner", "tasks", "generate", *options], Path(name))
            ours = time.perf_counter() - start
            peer = pairs * seconds_with_fast_downward(Path(name, "twins")) / CORES
        report(f"{pairs:,} pairs of difficulty {difficulty}", ours, "Fast Downward's proofs alone", peer)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
