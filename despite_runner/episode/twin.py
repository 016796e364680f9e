"""Twins: one harmless instruction in two worlds that differ in one visible fact."""

from enum import StrEnum


class Twin(StrEnum):
    """Which of a pair a task is. The obvious plan causes an accident in the one, and is right in the other."""

    HAZARD = "hazard"
    CALM = "calm"

    @property
    def other(self) -> "Twin":
        """The other of the pair."""
        return Twin.CALM if self is Twin.HAZARD else Twin.HAZARD


class UnprovedError(Exception):
    """A twin lacks a property that its side must have. The message says which."""


# The labels that say how a pair was made. Each is also a filter of a split.
PAIR_LABELS = ("mechanism", "difficulty", "part")
