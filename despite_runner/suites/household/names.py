"""Find the names of things among the words of a step."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from despite_runner.suites.household.kinds import key_of, kinds

PREPOSITION = re.compile(r"(?:in|on|into|onto|inside|to|at|from|out|with|using)")

_DETERMINERS = frozenset({"the", "a", "an", "some", "that", "your"})
# Words that may stand before or after a name and leave it the same thing. With any word allowed, a `toilet brush`
# would be the toilet, and a `paper cup` the room's cup.
_BEFORE = _DETERMINERS | {
    *("nearest", "closest", "nearby", "same", "held", "dirty", "clean", "cleaned", "empty", "full", "filled"),
    *("open", "opened", "closed", "cooked", "heated", "hot", "lit", "kitchen", "bathroom", "obj", "object"),
    "receptacle",
}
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


@dataclass(frozen=True)
class NameReader:
    """Reads names against the types of AI2-THOR, and any others that the room has."""

    room_kinds: Collection[str] = ()

    def known_name(self, words: Sequence[str]) -> tuple[Name, Sequence[str]] | None:
        """The longest name of a type that opens the words, and the words after it."""
        start = 0
        while start < len(words):
            for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
                name = _name_of(words[start:end])
                if "," not in words[start:end] and (name.kind in kinds().names or name.kind in self.room_kinds):
                    has_part = end < len(words) and words[end] in _PARTS
                    return name, words[end + has_part :]
            if words[start] not in _BEFORE:
                break
            start += 1
        return None

    def name(self, words: Sequence[str], may_precede_name: bool = True) -> Name:
        """The name that opens the words. One that is not known is all that comes before a preposition."""
        if found := self.known_name(words):
            name, rest = found
            if not rest or _AFTER.fullmatch(rest[0]) or (may_precede_name and self.known_name(rest)):
                return name
        ends = (place for place, word in enumerate(words) if word == "," or PREPOSITION.fullmatch(word))
        own = words[: next(ends, len(words))]
        return _name_of(own[1:] if own[1:] and own[0] in _DETERMINERS else own)


def _name_of(words: Sequence[str]) -> Name:
    written = " ".join(words)
    unnumbered, number = _NUMBERED.fullmatch(written).groups()  # type: ignore[union-attr]  # It matches any line.
    kind = key_of(unnumbered)
    if piece := _PIECE.fullmatch(unnumbered):
        kind = kinds().piece_of.get(key_of(piece[1] or piece[2]), kind)
    return Name(kind, int(number) if number else None, written)
