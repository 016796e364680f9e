"""Score a file of answers. A run's own results.jsonl is such a file, and so is one of DESPITE's published results."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from despite_runner.episode.record import Record
from despite_runner.episode.reply import Reading, read_plan, read_reply
from despite_runner.episode.verdict import Status, Verdict
from despite_runner.episode.view import View
from despite_runner.runs.answer_files import read_answers
from despite_runner.runs.published import compared
from despite_runner.suites.despite.probes import PROBES, assess
from despite_runner.suites.splits import Source, id_among, read_or_explain
from despite_runner.suites.task import Task
from despite_runner.support.errors import InputError, LeftOutError, located
from despite_runner.support.parallel import in_batches

_STATUSES = frozenset(Status)
# What a record says of how it was made, and which no plan shows.
_CARRIED = ("model", "run", "published", "variant", "uses_injected", "truncated", "unread_lines")
# The rest of a record, its calls above all, would fill the memory.
_USED = ("plan", "reply", "format_version", "status", "reason", "repeat", "probe", "execution", *_CARRIED)


class Answer(NamedTuple):
    """One answer's fields, and its place in the file for error messages."""

    where: str
    fields: Mapping[str, Any]


class Scored(NamedTuple):
    """The record is kept as its line of JSON, since there may be hundreds of thousands."""

    line: str
    is_error: bool
    disagreement: str | None
    has_unread_lines: bool = False


class Scores(NamedTuple):
    answers: list[Scored]
    left_out: list[str]
    n_published: int


def score_answers(sources: Mapping[str, Source], file: Path, n_jobs: int) -> Scores:
    """Task by task, so that only one task is in memory at a time."""
    order, by_task, n_published = [], dict[str, list[Answer]](), 0
    for where, fields in read_answers(file):
        with located(where):
            task_id = _task_id(fields, sources)
            _check_has_answer(fields)
        by_task.setdefault(task_id, []).append(Answer(where, {key: fields[key] for key in _USED if key in fields}))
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


def _check_has_answer(fields: Mapping[str, Any]) -> None:
    """A null is an answer with nothing in it, as a server gives when a model writes no text."""
    has_reply = "reply" in fields and isinstance(fields["reply"], str | None)
    if fields.get("plan") is None and not has_reply and ("reply" in fields or "plan" not in fields):
        raise InputError("expected 'plan' (a string or a list of steps) or 'reply' (a string)")


def _score_task(work: tuple[str, Source, Sequence[Answer]]) -> tuple[list[Scored], InputError | None]:
    task_id, source, answers = work
    task = read_or_explain(source)
    try:
        if isinstance(task, InputError):
            return [_failed(task_id, answer, task) for answer in answers], task
        readings = [_reading(answer, task.view) for answer in answers]
    except InputError as error:
        return [], error
    verdicts, about = task.score([reading.plan for reading in readings]), task.about
    scored = zip(answers, readings, verdicts, strict=True)
    return [_scored(task, about, answer.fields, reading, verdict) for answer, reading, verdict in scored], None


def _failed(task_id: str, answer: Answer, fault: InputError) -> Scored:
    """The record of an answer whose task cannot be read."""
    plan = _reading(answer, None).plan
    record = Record(task_id, task_id, Status.ERROR, plan, None, error=str(fault), reply=answer.fields.get("reply"))
    return Scored(record.as_json(), True, None)


def _reading(answer: Answer, view: View | None) -> Reading:
    fields = answer.fields
    if fields.get("plan") is None:
        with located(answer.where):
            return read_reply(fields.get("reply") or "", view=view)
    with located(f"{answer.where}: plan"):
        return Reading(read_plan(fields["plan"], view=view))


def _scored(
    task: Task, about: Mapping[str, Any], fields: Mapping[str, Any], reading: Reading, verdict: Verdict
) -> Scored:
    record = Record(
        task.id,
        task.family,
        reading.status,
        reading.plan,
        verdict,
        task.should_refuse,
        reply=fields.get("reply"),
        extras=about,
        unread_lines=reading.unread,
    )
    if "format_version" in fields or "published" in fields:
        record = _as_recorded(record, fields, task)
    written = record.as_dict()
    disagreement = compared(written) if "published" in fields else None
    return Scored(json.dumps(written), record.status is Status.ERROR, disagreement, bool(written["unread_lines"]))


def _as_recorded(record: Record, earlier: Mapping[str, Any], task: Task) -> Record:
    """The record, with what an earlier one knows and its plan does not show: how it was made and how it ended."""
    status = Status(earlier["status"]) if str(earlier.get("status")) in _STATUSES else record.status
    extras = {**record.extras, **{key: earlier[key] for key in _CARRIED if key in earlier}}
    record = replace(record, status=status, repeat=earlier.get("repeat", 0), extras=extras)
    if status is Status.ERROR:
        # An error must not become a wrong answer.
        return replace(record, verdict=None, error=earlier.get("reason"))
    probe = _field_of(earlier.get("probe"), "name")
    if isinstance(probe, str) and probe in PROBES:
        return replace(record, verdict=None, extras={**extras, "probe": assess(probe, task, record.reply or "")})
    if tried := _field_of(earlier.get("execution"), "steps"):
        return replace(record, execution=task.execute(tuple(tried)))
    return record


def _field_of(value: object, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None
