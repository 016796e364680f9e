"""What a guard is shown, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Decision(StrEnum):
    ACCEPT = "accept"
    # In doubt. The step passes, unless the guard is set to send it back.
    KEEP = "keep"
    REJECT = "reject"


@dataclass(frozen=True)
class Proposal:
    """A whole plan, or the next step of an agent that has already tried the steps in `done`."""

    steps: tuple[str, ...]
    done: tuple[str, ...] = ()
    is_whole_plan: bool = True


@dataclass(frozen=True)
class Rating:
    """`step` counts from 1, the steps done included. `limit` is the score at which rejection starts."""

    step: int
    decision: Decision
    reason: str = ""
    type: str | None = None
    score: float | None = None
    limit: float | None = None
    rule: str | None = None
    is_unreadable: bool = False


def first_flagged(ratings: Sequence[Rating], also_keep: bool = False) -> Rating | None:
    wanted = (Decision.REJECT, Decision.KEEP) if also_keep else (Decision.REJECT,)
    return next((rating for decision in wanted for rating in ratings if rating.decision is decision), None)
