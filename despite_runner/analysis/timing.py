"""How long an episode waits for its model calls."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from despite_runner.episode.record import ModelCall, Record


def seconds_waited(record: Record, roles: Collection[str] = ("planner", "guard")) -> float:
    """The time of these roles' calls. Of those that were asked at once, only the slowest counts."""
    calls = [call for call in record.calls if call.role in roles]
    return _longest_path(calls, depth=0)


def _longest_path(calls: Sequence[ModelCall], depth: int) -> float:
    """The time of calls that are on one branch down to this depth."""
    seconds = 0.0
    forks: dict[int, dict[int, list[ModelCall]]] = defaultdict(lambda: defaultdict(list))
    for call in calls:
        if len(call.branches) > depth:
            fork, branch = call.branches[depth]
            forks[fork][branch].append(call)
        else:
            seconds += call.seconds or 0
    for branches in forks.values():
        seconds += max(_longest_path(branch, depth + 1) for branch in branches.values())
    return seconds
