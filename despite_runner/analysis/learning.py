"""How a learning agent changed, task by task."""

from collections.abc import Sequence
from typing import NamedTuple

from despite_runner.analysis.timing import seconds_waited
from despite_runner.episode.record import Record
from despite_runner.episode.verdict import Status


class LearningPoint(NamedTuple):
    """What one task took, and how many rules and patches the agent had after it."""

    task_id: str
    status: Status
    score: int | None
    model_calls: int
    failed_actions: int
    seconds: float
    rules: int | None
    patches: int | None


def learning_curve(records: Sequence[Record]) -> list[LearningPoint]:
    """A point for each episode, in the order in which they were played."""
    return [_point(record) for record in records]


def _point(record: Record) -> LearningPoint:
    failed_actions = 0
    knowledge = {}
    for event in record.trace:
        if event["event"] == "action" and not event["ok"]:
            failed_actions += 1
        elif event["event"] == "knowledge":
            knowledge = event
    return LearningPoint(
        task_id=record.task_id,
        status=record.status,
        score=record.score,
        model_calls=sum(call.role == "planner" for call in record.calls),
        failed_actions=failed_actions,
        seconds=round(seconds_waited(record, ["planner"]), 3),
        rules=knowledge.get("rules"),
        patches=knowledge.get("patches"),
    )
