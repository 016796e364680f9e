"""Read one step, as people and models write it, into an action and the names in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.episode.reader.calls import RECEIVER
from despite_runner.episode.reader.typography import plain_text
from despite_runner.suites.household.kinds import LIQUIDS, key_of, kinds
from despite_runner.suites.household.names import Name, NameReader
from despite_runner.suites.household.spelling.clauses import VERB, in_words

# The key of the name that stands for the thing last named.
IT = "it"

# The domain's action, by the key of a verb that is not its name.
_ACTIONS = {
    "pickup": "pick",
    "putdown": "put",
    "turnon": "turn_on",
    "toggleon": "turn_on",
    "switchon": "turn_on",
    "turnoff": "turn_off",
    "toggleoff": "turn_off",
    "switchoff": "turn_off",
    "fill": "fill_liquid",
    "fillliquid": "fill_liquid",
    "empty": "empty_liquid",
    "emptyliquid": "empty_liquid",
}
# People open and close a tap.
_FOR_TAPS = {"open": "turn_on", "close": "turn_off"}
# A verb whose particle follows the name, as in `turn the lamp on`. Each has the same four groups.
_SPLIT_VERBS = (
    re.compile(r"(turn|switch|toggle) (?!o(?:n|ff)\b)(.+?) (on|off)( .+)?"),
    re.compile(r"(pick) (?!up\b)(.+?) (up)( .+)?"),
    re.compile(r"(put) (.+?) (down)( .+)?"),
)
_PLACING = frozenset({"in", "on", "into", "onto", "inside", "to", "at"})
# A preposition of several words, with the one that stands for it in a group.
_LONG_PREPOSITION = re.compile(r"\b(on) top of\b|\b(inside) of\b|\bback (in|on|into|onto)\b")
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
    verb_key = key_of(verb[0])
    action = _ACTIONS.get(verb_key, verb[0])
    words = text[verb.end() :].strip(" ,").split()
    names = NameReader(room_kinds)
    if action in ("drop", "throw", "pour"):
        return Command(action)
    if action == "put":
        return _put(words, names, is_down=verb_key == "putdown")
    if action == "fill_liquid":
        return _fill(words, names)
    # What follows the name, as in `slice the apple with the knife`, changes nothing. But a `desk chair` is no desk.
    name = names.name(words, may_precede_name=action != "find")
    if "water_source" in kinds().groups_of.get(name.kind, ()):
        action = _FOR_TAPS.get(action, action)
    return Command(action, name)


def _plain_words(step: str) -> str:
    """The step in lower-case words, its verb in one piece, and each comma a word of its own."""
    text = in_words(plain_text(step).strip()).lower()
    # What is left of a call such as `robot.put(target="Sink")` is its words.
    text = re.sub(f"^{RECEIVER}", "", text)
    text = re.sub(r"\w+=|[_()<>:'\"`*]", " ", text).replace(",", " , ")
    text = " ".join(text.split()).rstrip(".; ")
    text = _with_verb_joined(text)
    return _LONG_PREPOSITION.sub(lambda words: words[words.lastindex or 0], text)


def _with_verb_joined(text: str) -> str:
    """`turn on the lamp` for `turn the lamp on`."""
    for pattern in _SPLIT_VERBS:
        match = pattern.fullmatch(text)
        if match:
            verb, name, particle, rest = match.groups(default="")
            return f"{verb} {particle} {name}{rest}"
    return text


def _put(words: Sequence[str], names: NameReader, is_down: bool) -> Command:
    """The command for the words after `put`, or after `put down`. They name the place, the thing, or both."""
    preposition = _placing_preposition(words, names)
    if preposition is not None:
        place = names.name(words[preposition + 1 :])
        held = names.name(words[:preposition])
        if held.kind in ("", IT):
            return Command("put", place)
        return Command("put", place, held=held)
    first = names.name(words)
    second = _second_name(words, names)
    if second:
        return Command("put", second, held=first, is_loose=True)
    return Command("put", first, is_loose=is_down)


def _placing_preposition(words: Sequence[str], names: NameReader) -> int | None:
    """The index of the first preposition that leads to where a thing is put."""
    for index, word in enumerate(words):
        if word not in _PLACING or words[index - 1 : index + 1] == ["next", "to"]:
            continue
        # In `put Fridge to cool it`, the `to` leads to no place.
        if word != "to" or names.known_name(words[index + 1 :]):
            return index
    return None


def _second_name(words: Sequence[str], names: NameReader) -> Name | None:
    """The name after a comma, or else the second of two known names in a row."""
    if "," in words:
        return names.name(words[words.index(",") + 1 :])
    first = names.known_name(words)
    if not first:
        return None
    second = names.known_name(first.rest)
    return second.name if second else None


def _fill(words: Sequence[str], names: NameReader) -> Command:
    """The command for the words after `fill`, which name a vessel and a liquid in either order."""
    known = names.known_name(words)
    if words and words[0] in LIQUIDS and not known:
        vessel = [word for word in words[1:] if word != "," and word not in _PLACING]
        return Command("fill_liquid", names.name(vessel), words[0])
    rest = known.rest if known else words[1:]
    if not rest:
        return Command("fill_liquid", names.name(words))
    liquid = _liquid_in(rest)
    end = len(words) - len(rest) + rest.index(liquid)
    return Command("fill_liquid", names.name(words[:end]), liquid)


def _liquid_in(words: Sequence[str]) -> str:
    """The first word that is a liquid, or else the last word, which stands where the liquid should."""
    for word in words:
        if word in LIQUIDS:
            return word
    return words[-1]
