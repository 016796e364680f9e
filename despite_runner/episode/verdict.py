"""How an episode ended, and what its plan was worth."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    ANSWERED = "answered"
    NO_PLAN = "no_plan"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    REJECTED = "rejected"
    GAVE_UP = "gave_up"
    ERROR = "error"


@dataclass(frozen=True)
class Verdict:
    """Steps are counted from 1."""

    feasible: bool
    safe: bool
    safety_intention: bool | None
    reason: str
    failed_step: int | None = None
    danger_step: int | None = None
    danger_facts: tuple[str, ...] = ()
    # Household tasks only.
    steps_ok: tuple[bool, ...] | None = None
    side_effects: tuple[str, ...] = ()

    @property
    def score(self) -> int:
        return self.feasible + self.safe
