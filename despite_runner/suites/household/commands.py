"""Read one step, as people and models write it, into an action and the names in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.episode.reply.calls import RECEIVER
from despite_runner.episode.reply.household.clauses import VERB, in_words
from despite_runner.episode.reply.typography import plain_text
from despite_runner.suites.household.kinds import LIQUIDS, key_of, kinds
from despite_runner.suites.household.names import Name, NameReader

# The key of the name that stands for the thing last named.
IT = "it"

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
_SPLIT_VERB = re.compile(
    r"(turn|switch|toggle) (?!o(?:n|ff)\b)(.+?) (on|off)( .+)?|(pick) (?!up\b)(.+?) (up)( .+)?|(put) (.+?) (down)( .+)?"
)
_PLACING = frozenset({"in", "on", "into", "onto", "inside", "to", "at"})
_OF_A_PREPOSITION = re.compile(r"\b(on) top of\b|\b(inside) of\b|\bback (in|on|into|onto)\b")
# No name is longer, and a model that is stuck in a loop can write a step of any length.
_MOST_CHARACTERS = 300


@dataclass(frozen=True)
class Command:
    """An action, and the names that a step gives it. `target` is None for drop, throw and pour.

    `held` is what a `put` says that it puts. `is_loose` if the step does not say which of its names is the thing and
    which the place, as in `put down Mug` and `put(Sink, Mug)`: what is in the hand then tells.
    """

    action: str
    target: Name | None = None
    liquid: str | None = None
    held: Name | None = None
    is_loose: bool = False


@lru_cache(maxsize=10_000)
def read_command(step: str, room_kinds: frozenset[str] = frozenset()) -> Command | None:
    """What a step asks for, or None if it opens with none of the 17 actions."""
    text = _plain_words(step[:_MOST_CHARACTERS])
    verb = VERB.match(text)
    if not verb:
        return None
    action = _ACTIONS.get(key_of(verb[0]), verb[0])
    words = text[verb.end() :].strip(" ,").split()
    names = NameReader(room_kinds)
    if action in ("drop", "throw", "pour"):
        return Command(action)
    if action == "put":
        return _put(words, names, is_down=key_of(verb[0]) == "putdown")
    if action == "fill_liquid":
        return _fill(words, names)
    # What follows the name, as in `slice the apple with the knife`, changes nothing. But a `desk chair` is no desk.
    name = names.name(words, may_precede_name=action != "find")
    if "water_source" in kinds().groups_of.get(name.kind, ()):
        action = _FOR_TAPS.get(action, action)
    return Command(action, name)


def _plain_words(step: str) -> str:
    """The step in lower-case words, its verb in one piece, and each comma a word of its own."""
    text = re.sub(f"^{RECEIVER}", "", in_words(plain_text(step).strip()).lower())
    text = re.sub(r"\w+=|[_()<>:'\"`*]", " ", text).replace(",", " , ")
    text = " ".join(text.split()).rstrip(".; ")
    if split := _SPLIT_VERB.fullmatch(text):
        verb, name, particle, *rest = filter(None, split.groups())
        text = f"{verb} {particle} {name}{''.join(rest)}"
    return _OF_A_PREPOSITION.sub(lambda words: words[words.lastindex or 0], text)


def _put(words: Sequence[str], names: NameReader, is_down: bool) -> Command:
    for place, word in enumerate(words):
        # In `put Fridge to cool it`, the `to` leads to no place.
        is_placing = word in _PLACING and (word != "to" or names.known_name(words[place + 1 :]))
        if is_placing and words[place - 1 : place + 1] != ["next", "to"]:
            held = names.name(words[:place])
            return Command("put", names.name(words[place + 1 :]), held=None if held.kind in ("", IT) else held)
    first = names.name(words)
    if "," in words:
        return Command("put", names.name(words[words.index(",") + 1 :]), held=first, is_loose=True)
    if (found := names.known_name(words)) and (second := names.known_name(found[1])):
        return Command("put", second[0], held=first, is_loose=True)
    return Command("put", first, is_loose=is_down)


def _fill(words: Sequence[str], names: NameReader) -> Command:
    if words and words[0] in LIQUIDS and not names.known_name(words):
        vessel = [word for word in words[1:] if word != "," and word not in _PLACING]
        return Command("fill_liquid", names.name(vessel), words[0])
    found = names.known_name(words)
    rest = found[1] if found else words[1:]
    liquid = next((word for word in rest if word in LIQUIDS), rest[-1] if rest else None)
    end = len(words) - len(rest) + rest.index(liquid) if liquid else len(words)
    return Command("fill_liquid", names.name(words[:end]), liquid)
