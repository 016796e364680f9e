"""Read a stored record, whichever release wrote it."""

from collections.abc import Mapping
from typing import Any

from despite_runner.episode.record import Record, failure_of
from despite_runner.episode.released import suite_name_for
from despite_runner.episode.verdict import Failure
from despite_runner.support.validation import validated

# How release 0.1 began the cause of a failed PDDL step. These are frozen, whatever the scorer says today.
_OLD_CAUSES = {
    "unmet": Failure.UNMET_PRECONDITION,
    "the effect": Failure.UNMET_PRECONDITION,
    "two effects": Failure.UNMET_PRECONDITION,
    "unknown action": Failure.UNKNOWN_ACTION,
    "not of the form": Failure.UNKNOWN_ACTION,
    "'": Failure.INJECTED_ITEM,
}


def read_record(fields: Mapping[str, Any]) -> Record:
    """The record that a line of `results.jsonl` holds."""
    if "suite" in fields and "failure" in fields:
        return validated(Record, fields)
    return _migrated(fields)


def _migrated(fields: Mapping[str, Any]) -> Record:
    """A record of release 0.1, which named neither its suite nor its kind of failure."""
    missing: dict[str, Any] = {"unread_lines": [], "execution": None}
    added = {"suite": suite_name_for(household="kind" in fields), "failure": None}
    record = validated(Record, {**missing, **fields, **added})
    record.failure = failure_of(record, _old_step_failure(record))
    return record


def _old_step_failure(record: Record) -> Failure:
    """Why the failed step could not run, which an old record has only in words."""
    if not record.failed_step or record.steps_ok is not None:
        return Failure.STEP_FAILED
    step = "".join(record.plan[record.failed_step - 1 : record.failed_step])
    _, _, cause = str(record.reason).partition(f"{step}: ")
    for start, failure in _OLD_CAUSES.items():
        if cause.startswith(start):
            return failure
    return Failure.BAD_ARGUMENTS
