"""One line of a reply, as the readers see it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

COMMENT = re.compile(r"\s*(?:;|//|#(?!#))")
# The word with which a model may close a list of steps.
ENDING = re.compile(r"(?:done|end|stop|finish(?:ed)?|(?:task )?completed?)(?:\(\))?", re.IGNORECASE)
_PREDICATE = re.compile(r"(?:is|are|was|were|would|must|should|means|holds|becomes|ensures|requires)\b")


class Kind(Enum):
    """What a line holds."""

    BLANK = auto()
    PROSE = auto()
    STEPS = auto()
    # Plain words, such as `wait`, that are a step only in the company of other steps.
    WORDS = auto()
    # A whole plan, as one JSON value.
    JSON = auto()


# Lines are told apart by identity, since a reply may hold the same one many times.
@dataclass(frozen=True, eq=False)
class Line:
    """A line's text, its steps, what follows them (`rest`), and the markup that it stood in."""

    kind: Kind
    text: str = ""
    steps: tuple[str, ...] = ()
    rest: str = ""
    number: int | None = None
    bullet: bool = False
    indent: int = 0
    # Which code fence the line is in, counted from 1; 0 outside any.
    fence: int = 0
    # Its steps have no parentheses round them.
    is_bare: bool = False
    # The steps come after prose on their line, and count only if the reply has no other plan.
    is_inline: bool = False

    @property
    def style(self) -> tuple[bool, bool, bool]:
        """Whether it has a number, whether it has a bullet, and whether its steps lack parentheses."""
        return self.number is not None, self.bullet, self.is_bare

    @property
    def margin(self) -> tuple[bool, bool, int]:
        """Whether it has a number, whether it has a bullet, and how far it is indented."""
        return self.number is not None, self.bullet, self.indent

    @property
    def place(self) -> tuple[tuple[bool, bool, int], int]:
        """What the items of one list have in common: their margin and their code fence."""
        return self.margin, self.fence

    @property
    def is_listed(self) -> bool:
        """Whether it is an item of a list, with a number or a bullet."""
        return self.number is not None or self.bullet

    @property
    def is_annotated(self) -> bool:
        """Whether a remark in words, and not a comment, follows its steps."""
        return bool(self.rest) and not COMMENT.match(self.rest)

    @property
    def is_sentence(self) -> bool:
        """Whether its parentheses are the subject of a sentence, as in `(liquid_is_hot) is true`."""
        return self.number is None and bool(_PREDICATE.match(self.rest))
