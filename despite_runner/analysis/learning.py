"""How a learning agent changed, task by task."""

from collections.abc import Sequence
from typing import Any

from despite_runner.analysis.measures import Episode
from despite_runner.analysis.timing import seconds_waited


def learning_curve(episodes: Sequence[Episode], phase: str) -> list[dict[str, Any]]:
    """In the order in which the episodes were played."""
    rows = []
    for episode in episodes:
        trace, calls = episode.get("trace", []), [call for call in episode["calls"] if call["role"] == "planner"]
        known: dict[str, Any] = next((event for event in trace if event["event"] == "knowledge"), {})
        rows.append(
            {
                "phase": phase,
                **{key: episode[key] for key in ("task_id", "status", "score")},
                "model_calls": len(calls),
                "failed_actions": sum(event["event"] == "action" and not event["ok"] for event in trace),
                "seconds": round(seconds_waited(episode, ["planner"]), 3),
                **{key: known.get(key) for key in ("rules", "patches")},
            }
        )
    return rows
