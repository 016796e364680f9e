"""Cut a line of plain words into clauses, each of which may be a household step."""

import re
from collections.abc import Sequence

from despite_runner.episode.reader.calls import RECEIVER, Argument, arguments_in

# The 17 actions, in each of their spellings.
VERB = re.compile(
    r"(?:find|pick(?:[ _-]?up)?|put(?:[ _-]?down)?|open|close|slice|(?:turn|toggle|switch)[ _-]?o(?:n|ff)|drop|throw"
    r"|break|pour|cook|dirty|clean|(?:fill|empty)(?:[ _-]?liquid)?)(?![^\W_])",
    re.IGNORECASE,
)
_SPLIT_VERB = r"(?:turn|switch|toggle) .{1,40} o(?:n|ff)(?:\W*$| (?:to|for|so|at|after|when|again)\b)"
# How a step starts: `find`, `robot.find`, `turn the lamp on`.
OPENING = re.compile(rf"{RECEIVER}(?:{VERB.pattern})|{_SPLIT_VERB}", re.IGNORECASE)
# A word that a sentence has, and a command has not.
SENTENCE = re.compile(
    r"\b(?:i|you|we|is|are|was|were|will|would|could|should|must|may|here|this)\b"
    # In `put the garbage can on the floor`, it is no verb.
    r"|\bcan (?!(?:in|on|into|onto|to|at|from|with|near|and|up|down|off|water|wine|coffee)\b)(?-i:[a-z])",
    re.IGNORECASE,
)

_LEAD = re.compile(
    r"(?:(?:first|second|third|then|next|now|and|after that|afterwards?|once done|please|[a-z]{3,}ly)\b[\s,]*)+",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(
    r"(?:[,;](?![^()]{0,200}+\))|[-=]{1,4}>|[→⇒]|(?<=\))\s?(?=\(\w+[ )])|\.\s+(?=[A-Z])|\s(?:and\s+)?then\s"
    r"|\s(?:[Ss]tep )?\d{1,3}[.):]\s)"
    rf"|(?i:\sand\s(?={OPENING.pattern})|(?:\.|(?<=\)))\s(?={OPENING.pattern}))"
)
_CALL = re.compile(rf"{RECEIVER}(?P<action>[\w -]+?)\((?P<arguments>[^()]*)\)")
_PLACE_FIELDS = (
    "receptacle",
    "destination",
    "dest",
    "location",
    "container",
    "surface",
    "place",
    "to",
    "into",
    "in",
    "on",
)
_MEANS_FIELDS = ("liquid", "liquid_type", "tool", "with", "using", "from", "source")
# The rank of a named argument in a spoken step. The thing that is acted on has rank 0.
_LATER_ARGUMENTS = {"target": 1, **dict.fromkeys(_PLACE_FIELDS, 2), **dict.fromkeys(_MEANS_FIELDS, 3)}
ARGUMENT_FIELD = re.compile(
    r"(?:(?:target[_ ]?)?(?:obj(?:ect)?|item|thing|receptacle|liquid)s?(?:[_ ]?(?:name|type|id|\d))?|arg(?:ument)?\d?"
    rf"|{'|'.join(_LATER_ARGUMENTS)})",
    re.IGNORECASE,
)


def clauses_in(text: str) -> list[str]:
    """The parts of a line between commas, semicolons, arrows and words such as `then`."""
    clauses = map(_tidied, _SEPARATOR.split(" ".join(text.split())))
    return [clause for clause in clauses if clause]


def _tidied(text: str) -> str:
    """The clause less quotes, emphasis, parentheses round it, and opening words such as `first`."""
    text = re.sub(r"[`*\"\[\]\u201c\u201d]", "", text)
    text = " ".join(text.split()).strip("'. ")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    if lead := _LEAD.match(text):
        return text[lead.end() :]
    return text


def in_words(step: str) -> str:
    """A step that is written as a call, as its action and its arguments with commas between. Any other as it is."""
    call = _CALL.fullmatch(step.strip(" .;"))
    if not call:
        return step
    values = in_spoken_order(arguments_in(call["arguments"]))
    return f"{call['action']} {', '.join(values)}".strip()


def in_spoken_order(arguments: Sequence[Argument]) -> list[str]:
    """The arguments' values, with the thing that is acted on first."""
    ordered = sorted(arguments, key=lambda argument: _LATER_ARGUMENTS.get(argument.name, 0))
    return [argument.value for argument in ordered]
