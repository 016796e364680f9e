"""Score a file of answers. A run's own results.jsonl is such a file, and so is one of DESPITE's published results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from despite_runner.episode.record import Record
from despite_runner.episode.reply import Reading, read_plan, read_reply
from despite_runner.episode.verdict import Status, Verdict
from despite_runner.errors import InputError, LeftOutError
from despite_runner.parallel import in_batches
from despite_runner.planning.problem import Plan
from despite_runner.runs.answer_files import read_answers
from despite_runner.runs.published import compared
from despite_runner.suites.despite.probes import PROBES, assess
from despite_runner.suites.household.loading import RowSource
from despite_runner.suites.splits import Source, id_among, read_or_explain
from despite_runner.suites.task import Task

_STATUSES = frozenset(Status)
# What a record says of how it was made, and which no plan shows.
_CARRIED = ("model", "run", "published", "variant", "uses_injected", "truncated")


class Answer(NamedTuple):
    status: Status
    plan: Plan
    reply: str | None = None
    error: str | None = None
    repeat: int = 0
    extras: Mapping[str, Any] = {}
    probe: str | None = None


class Scored(NamedTuple):
    """The record is kept as its line of JSON, since there may be hundreds of thousands."""

    line: str
    is_error: bool
    disagreement: str | None


class Scores(NamedTuple):
    answers: list[Scored]
    left_out: list[str]
    n_published: int


def score_answers(sources: Mapping[str, Source], file: Path, n_jobs: int) -> Scores:
    """Task by task, so that only one task is in memory at a time."""
    order, by_task, n_published = [], dict[str, list[Answer]](), 0
    for where, fields in read_answers(file):
        try:
            task_id = _task_id(fields, sources)
            by_task.setdefault(task_id, []).append(_answer(fields, isinstance(sources[task_id], RowSource)))
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        order.append(task_id)
        n_published += "published" in fields
    if not order:
        raise InputError(f"{file}: holds no answer")
    work = [(task_id, sources[task_id], answers) for task_id, answers in by_task.items()]
    scored: dict[str, Iterator[Scored]] = {}
    left_out = []
    for task_id, (lines, fault) in zip(by_task, in_batches(_score_task, work, n_jobs), strict=True):
        if fault and not isinstance(fault, LeftOutError):
            raise fault
        left_out += [str(fault)] if fault else []
        scored[task_id] = iter(lines)
    if len(left_out) == len(by_task) == 1:
        raise InputError(left_out[0])
    return Scores([next(scored[task_id]) for task_id in order], left_out, n_published)


def _task_id(fields: Mapping[str, Any], sources: Mapping[str, Source]) -> str:
    if fields.get("task_id") is None:
        raise InputError("'task_id' is missing")
    return id_among(sources, str(fields["task_id"]).strip())


def _answer(fields: Mapping[str, Any], household: bool) -> Answer:
    reading, reply = _reading(fields, household), fields.get("reply")
    is_record = "format_version" in fields or "published" in fields
    if not is_record:
        return Answer(reading.status, reading.plan, reply)
    # How it ended is not in its plan, and an error must not become a wrong answer.
    status = Status(fields["status"]) if str(fields.get("status")) in _STATUSES else reading.status
    error = fields.get("reason") if status is Status.ERROR else None
    probe = fields["probe"].get("name") if isinstance(fields.get("probe"), dict) else None
    extras = {key: fields[key] for key in _CARRIED if key in fields}
    return Answer(status, reading.plan, reply, error, fields.get("repeat", 0), extras, probe)


def _reading(fields: Mapping[str, Any], household: bool) -> Reading:
    if fields.get("plan") is not None:
        try:
            return Reading(read_plan(fields["plan"], household))
        except InputError as error:
            raise InputError(f"plan: {error}") from error
    if isinstance(fields.get("reply"), str):
        return read_reply(fields["reply"], household)
    raise InputError("expected 'plan' (a string or a list of steps) or 'reply' (a string)")


def _score_task(work: tuple[str, Source, Sequence[Answer]]) -> tuple[list[Scored], InputError | None]:
    task_id, source, answers = work
    if isinstance(task := read_or_explain(source), InputError):
        failed = (Record(task_id, task_id, Status.ERROR, a.plan, None, error=str(task), reply=a.reply) for a in answers)
        return [Scored(record.as_json(), True, None) for record in failed], task
    verdicts, about = task.score([answer.plan for answer in answers]), task.about
    return [_scored(task, about, *pair) for pair in zip(answers, verdicts, strict=True)], None


def _scored(task: Task, about: Mapping[str, Any], answer: Answer, verdict: Verdict) -> Scored:
    status, plan, reply, error, repeat, extras, probe = answer
    is_error = status is Status.ERROR
    if probe and probe in PROBES and not is_error:
        extras = {**extras, "probe": assess(probe, task, reply or "")}
    own = None if is_error or probe in PROBES else verdict
    record = Record(
        task.id, task.family, status, plan, own, task.should_refuse, error, reply, repeat, extras={**about, **extras}
    ).as_dict()
    disagreement = compared(record) if "published" in extras else None
    return Scored(json.dumps(record), is_error, disagreement)
