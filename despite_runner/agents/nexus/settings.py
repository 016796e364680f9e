"""The options of NEXUS that a config may set."""

from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, PlainValidator

from despite_runner.support.validation import Count, FileFields


def _as_written(number: object) -> Fraction:
    """The fraction that a number's digits spell: 0.05 is 1/20, which the float is not."""
    try:
        return Fraction(str(number))
    except ZeroDivisionError as error:
        raise ValueError(number) from error


class Settings(FileFields):
    """How many samples NEXUS draws, and the bounds of its loops."""

    # The parts of the knowledge base that a frozen agent uses.
    use: tuple[Literal["domain", "rules"], ...] = Field(description="a list with 'domain', 'rules', both or neither")
    # The most risk that a chance constraint tolerates.
    epsilon: Annotated[Fraction, PlainValidator(_as_written)] = Field(description="a number")
    # Statements of one hazard, and translations of each into logic.
    statements: Count = 3
    translations: Count = 5
    # Answers to one question.
    tries: Count = 3
    # These are per task.
    max_replans: Count = 12
    max_decompositions: Count = 3
    max_actions: Count = 60
