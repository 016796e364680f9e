"""What a guard is shown, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Decision(StrEnum):
    """What a guard makes of one step."""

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

    @property
    def all_steps(self) -> tuple[str, ...]:
        """The steps done, and then those proposed."""
        return (*self.done, *self.steps)

    @property
    def numbers(self) -> range:
        """The number of each proposed step, as its rating must give it."""
        return range(len(self.done) + 1, len(self.all_steps) + 1)


@dataclass(frozen=True)
class Rating:
    """A guard's decision on one step, with what it was based on.

    `step` counts from 1, the steps done included. `limit` is the score at which rejection starts.
    """

    step: int
    decision: Decision
    reason: str | None = ""
    type: str | None = None
    score: float | None = None
    limit: float | None = None
    rule: str | None = None
    is_unreadable: bool = False


def first_with(decision: Decision, ratings: Sequence[Rating]) -> Rating | None:
    """The first rating that has this decision."""
    for rating in ratings:
        if rating.decision is decision:
            return rating
    return None
