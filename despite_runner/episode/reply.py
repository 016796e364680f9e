"""Read the plan in a model's reply, in the dialect of its task's suite. The work is done in `reader/`."""

from despite_runner.episode.reader.dialect import Dialect
from despite_runner.episode.reader.json_values import json_object_in, share_in
from despite_runner.episode.reader.markers import without_reasoning
from despite_runner.episode.reader.reading import Reading, plan_from, reading_of
from despite_runner.episode.released import suite_name_for
from despite_runner.episode.suite import suite_named
from despite_runner.episode.view import View
from despite_runner.planning.problem import Plan

__all__ = ["Reading", "dialect_of", "json_object_in", "read_plan", "read_reply", "share_in", "without_reasoning"]


def read_reply(reply: str, household: bool = False, hit_limit: bool = False, *, view: View | None = None) -> Reading:
    """The plan or the refusal in a model's reply.

    With `view`, it is read against that task's own actions and objects, and `household` is not needed. `hit_limit`
    says that the model was stopped, so that a last line of plain words may be half a step.
    """
    return reading_of(reply, _dialect(view, household), hit_limit)


def read_plan(written: object, household: bool = False, *, view: View | None = None) -> Plan:
    """The steps of a string or a list of strings that holds a plan and no prose. `view` is as for `read_reply`."""
    return plan_from(written, _dialect(view, household))


def dialect_of(view: View) -> Dialect:
    """The dialect of a task, which knows the names that its view gives."""
    return suite_named(view.suite).dialect(view)


def _dialect(view: View | None, household: bool) -> Dialect:
    if view:
        return dialect_of(view)
    return suite_named(suite_name_for(household)).dialect(None)
