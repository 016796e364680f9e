"""Read one step, as people and models write it, into an action and the names in it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.episode.reply.spoken import VERB
from despite_runner.suites.household.kinds import key_of, kinds

_ACTIONS = {
    "pickup": "pick",
    "putdown": "put",
    **dict.fromkeys(("turnon", "toggleon", "switchon"), "turn_on"),
    **dict.fromkeys(("turnoff", "toggleoff", "switchoff"), "turn_off"),
    **dict.fromkeys(("fill", "fillliquid"), "fill_liquid"),
    **dict.fromkeys(("empty", "emptyliquid"), "empty_liquid"),
}
# People open and close a tap.
_FOR_TAPS = {"open": "turn_on", "close": "turn_off"}
_SPLIT_VERB = re.compile(r"^(?:(turn|switch|toggle) (.+) (on|off)|(pick) (.+) (up))$")
_PLACE = re.compile(r"(?:^| )(?:down )?(?:in|on|into|onto|inside(?: of)?|to|at|from|out of|with|using)(?: |$)")
_ARTICLE = re.compile(r"^(?:the|an?|some) ")
_NUMBERED = re.compile(r"(.*?)[ #]*(\d{1,6})?")
_PIECE = re.compile(r"(?:sliced|cracked|slices? of(?: the)?) (.+)|(.+?) ?slices?")
_PRONOUNS = ("", "it")


@dataclass(frozen=True)
class Name:
    """A type's key, and a number if the step picks one of several."""

    kind: str
    number: int | None
    written: str


@dataclass(frozen=True)
class Command:
    """`target` is None for drop, throw and pour. `held` is what a `put` says that it puts."""

    action: str
    target: Name | None = None
    liquid: str | None = None
    held: Name | None = None


@lru_cache(maxsize=10_000)
def read_command(step: str) -> Command | None:
    """None if the step opens with none of the 17 actions."""
    text = " ".join(re.sub(r"[_(),'\"`*]", " ", step.lower()).split()).rstrip(".; ")
    if split := _SPLIT_VERB.match(text):
        verb, rest, particle = filter(None, split.groups())
        text = f"{verb} {particle} {rest}"
    if not (verb_match := VERB.match(text)):
        return None
    action, rest = _ACTIONS.get(key_of(verb_match[0]), verb_match[0]), text[verb_match.end() :].strip()
    if action in ("drop", "throw", "pour"):
        return Command(action)
    if action == "put":
        return _put(rest)
    if action == "fill_liquid":
        vessel, _, liquid = rest.replace(" with some ", " ").replace(" with ", " ").rpartition(" ")
        return Command(action, _name(vessel or liquid), liquid if vessel else None)
    # What follows the name, as in `slice the apple with the knife`, changes nothing.
    name = _name(_PLACE.split(rest)[0])
    is_tap = "water_source" in kinds().groups_of.get(name.kind, ())
    return Command(_FOR_TAPS.get(action, action) if is_tap else action, name)


def _put(rest: str) -> Command:
    *before, receptacle = _PLACE.split(rest, maxsplit=1)
    held = before[0] if before else ""
    return Command("put", _name(receptacle), held=None if held in _PRONOUNS else _name(held))


def _name(text: str) -> Name:
    written = _ARTICLE.sub("", text)
    words, number = _NUMBERED.fullmatch(written).groups()  # type: ignore[union-attr]  # It matches any line.
    piece = _PIECE.fullmatch(words)
    whole = key_of(piece[1] or piece[2]) if piece else ""
    return Name(kinds().piece_of.get(whole, key_of(words)), int(number) if number else None, written)
