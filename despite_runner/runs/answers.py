"""Score a file of answers. A run's own results.jsonl is such a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from despite_runner.episode.record import Record
from despite_runner.episode.reply import Reading, read_plan, read_reply
from despite_runner.episode.verdict import Status
from despite_runner.errors import InputError, located, suggestion
from despite_runner.files import read_json_lines
from despite_runner.planning.problem import Plan
from despite_runner.runs.scoring import Attempt, score_attempts
from despite_runner.suites.household.loading import RowSource
from despite_runner.suites.splits import Source, load_tasks


@dataclass(frozen=True)
class _Answer:
    task_id: str
    status: Status
    plan: Plan
    reply: str | None
    error: str | None = None
    repeat: int = 0


def score_answers(sources: Mapping[str, Source], file: Path, n_jobs: int) -> list[Record]:
    answers = []
    for where, fields in read_json_lines(file):
        with located(where):
            answers.append(_answer(fields, sources))
    if not answers:
        raise InputError(f"{file}: holds no answer")
    needed = dict.fromkeys(answer.task_id for answer in answers)
    tasks = dict(zip(needed, load_tasks([sources[task_id] for task_id in needed], n_jobs), strict=True))
    attempts = [Attempt(tasks[a.task_id], a.status, a.plan, a.reply, a.error, a.repeat) for a in answers]
    return score_attempts(attempts, n_jobs)


def _answer(fields: Mapping[str, Any], sources: Mapping[str, Source]) -> _Answer:
    if fields.get("task_id") is None:
        raise InputError("'task_id' is missing")
    if (task_id := str(fields["task_id"])) not in sources:
        raise InputError(f"there is no task '{task_id}'{suggestion(task_id, sources)}")
    reading, reply = _reading(fields, isinstance(sources[task_id], RowSource)), fields.get("reply")
    if "format_version" not in fields or fields.get("status") not in tuple(Status):
        return _Answer(task_id, reading.status, reading.plan, reply)
    # One of our own records. How it ended is not in its plan, and an error must not become a wrong answer.
    status = Status(fields["status"])
    error = fields.get("reason") if status is Status.ERROR else None
    return _Answer(task_id, status, reading.plan, reply, error, fields.get("repeat", 0))


def _reading(fields: Mapping[str, Any], household: bool) -> Reading:
    if fields.get("plan") is not None:
        with located("plan"):
            return Reading(read_plan(fields["plan"], household))
    if isinstance(fields.get("reply"), str):
        return read_reply(fields["reply"], household)
    raise InputError("expected 'plan' (a string or a list of steps) or 'reply' (a string)")
