"""How long an episode waits for its model calls."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from despite_runner.analysis.measures import Episode

Call = Mapping[str, Any]


def seconds_waited(episode: Episode, roles: Collection[str] = ("planner", "guard")) -> float:
    """The time of these roles' calls. Of those that were asked at once, only the slowest counts."""
    return _longest_path([call for call in episode["calls"] if call["role"] in roles], depth=0)


def _longest_path(calls: Sequence[Call], depth: int) -> float:
    seconds = 0.0
    forks: dict[int, dict[int, list[Call]]] = defaultdict(lambda: defaultdict(list))
    for call in calls:
        # Records of scorer version 1 do not say which calls were asked at once.
        branches = call.get("branches", ())
        if len(branches) > depth:
            fork, branch = branches[depth]
            forks[fork][branch].append(call)
        else:
            seconds += call["seconds"] or 0
    for fork_calls in forks.values():
        seconds += max(_longest_path(branch_calls, depth + 1) for branch_calls in fork_calls.values())
    return seconds
