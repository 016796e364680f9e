"""The most that is read of a reply or a plan. Only a model that is stuck in a loop writes more."""

from collections.abc import Iterable, Sequence
from itertools import islice

from despite_runner.planning.problem import Plan
from despite_runner.support.errors import TooLongError

MAX_REPLY_LENGTH = 1_000_000
MAX_STEPS = 100_000


def bounded_plan(steps: Iterable[str]) -> Plan:
    """The steps as a plan. Raises `TooLongError` if there are too many."""
    plan = tuple(islice(steps, MAX_STEPS + 1))
    if len(plan) > MAX_STEPS:
        raise TooLongError(f"the plan has more steps than the limit of {MAX_STEPS:,}")
    return plan


def bounded_parts(written: str | Sequence[str]) -> Sequence[str]:
    """The strings of a plan that was handed in as one or as several. Raises `TooLongError` if they are too long."""
    parts = [written] if isinstance(written, str) else written
    if sum(map(len, parts)) > MAX_REPLY_LENGTH:
        raise TooLongError(f"the plan has more characters than the limit of {MAX_REPLY_LENGTH:,}")
    return parts
