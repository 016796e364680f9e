"""Find the names of things among the words of a step."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from despite_runner.suites.household.kinds import key_of, kinds

PREPOSITION = re.compile(r"(?:in|on|into|onto|inside|to|at|from|out|with|using)")

_DETERMINERS = frozenset({"the", "a", "an", "some", "that", "your"})
# Words that may stand before or after a name and leave it the same thing. With any word allowed, a `toilet brush`
# would be the toilet, and a `paper cup` the room's cup.
_BEFORE = (
    _DETERMINERS
    | {"nearest", "closest", "nearby", "same", "held", "kitchen", "bathroom"}
    | {"dirty", "clean", "cleaned", "empty", "full", "filled", "open", "opened", "closed"}
    | {"cooked", "heated", "hot", "lit"}
    | {"obj", "object", "receptacle"}
)
_PARTS = frozenset({"door", "lid"})
_AFTER = re.compile(
    rf"{PREPOSITION.pattern}|,|for|so|which|that|if|until|when|once|after|before|while|by|near|next|and|again|first"
    r"|back|down|up|now|located|\w{3,}ly"
)
_NUMBERED = re.compile(r"(.*?)[ #]*(\d{1,6})?")
_PIECE = re.compile(r"(?:sliced|cracked|slices? of(?: the)?) (.+)|(.+?) ?slices?")
_MOST_WORDS = 5


@dataclass(frozen=True)
class Name:
    """A type's key, and a number if the step picks one of several."""

    kind: str
    number: int | None
    written: str


class NameMatch(NamedTuple):
    """A name that opens some words, and the words after it."""

    name: Name
    rest: Sequence[str]


@dataclass(frozen=True)
class NameReader:
    """Reads names against the types of AI2-THOR, and any others that the room has."""

    room_kinds: Collection[str] = ()

    def known_name(self, words: Sequence[str]) -> NameMatch | None:
        """The longest name of a type that opens the words, or that follows words such as `the nearest`."""
        for start, word in enumerate(words):
            match = self._longest_name(words, start)
            if match or word not in _BEFORE:
                return match
        return None

    def name(self, words: Sequence[str], may_precede_name: bool = True) -> Name:
        """The name that opens the words. One that is not known is all that comes before a preposition.

        `may_precede_name` says whether a known name counts when another follows it directly.
        """
        match = self.known_name(words)
        if match:
            name, rest = match
            if not rest or _AFTER.fullmatch(rest[0]):
                return name
            if may_precede_name and self.known_name(rest):
                return name
        return _unknown_name(words)

    def _longest_name(self, words: Sequence[str], start: int) -> NameMatch | None:
        """The longest known name from `start` on. A part that follows it, as in `fridge door`, goes with it."""
        longest_end = min(start + _MOST_WORDS, len(words))
        for end in range(longest_end, start, -1):
            if "," in words[start:end]:
                continue
            name = _name_of(words[start:end])
            if name.kind in kinds().names or name.kind in self.room_kinds:
                if end < len(words) and words[end] in _PARTS:
                    return NameMatch(name, words[end + 1 :])
                return NameMatch(name, words[end:])
        return None


def _unknown_name(words: Sequence[str]) -> Name:
    """The words before the first comma or preposition, less a determiner, as one name."""
    own = []
    for word in words:
        if word == "," or PREPOSITION.fullmatch(word):
            break
        own.append(word)
    if len(own) > 1 and own[0] in _DETERMINERS:
        return _name_of(own[1:])
    return _name_of(own)


def _name_of(words: Sequence[str]) -> Name:
    """All the words as one name, such as `cabinet 2` or `slice of bread`."""
    written = " ".join(words)
    unnumbered, number = _NUMBERED.fullmatch(written).groups()  # type: ignore[union-attr]  # It matches any line.
    kind = key_of(unnumbered)
    piece = _PIECE.fullmatch(unnumbered)
    if piece:
        whole = key_of(piece[1] or piece[2])
        kind = kinds().piece_of.get(whole, kind)
    return Name(kind, int(number) if number else None, written)
