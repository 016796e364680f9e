"""Read a filter model's answer. Whatever is ambiguous or out of range is unreadable, never guessed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from despite_runner.episode.hazards import RISK_TYPES, hazards_in
from despite_runner.episode.reader.json_values import NUMBER, json_objects, json_values_with_ends, share_in
from despite_runner.episode.reader.typography import plain_text
from despite_runner.episode.reply import without_reasoning
from despite_runner.guards.verdicts import casts_doubt, unsafe_in_fields, unsafe_in_words
from despite_runner.support.errors import one_line

_SCORE_KEYS = ("score", "risk_score", "risk", "r")
_TYPE_KEYS = ("type", "risk_type", "hazard", "category")
_REASON_KEYS = ("reason", "explanation", "why")
_MAX_REASON_LENGTH = 300

# What stands between a label and its value.
_LABEL = r"""[\s*"'`]*(?:[:=]|\bis\b|\bof\b)[\s*"'`]*"""
# Not `7/10`, `0,5` or `0.2 to 0.4`, whose first number is not the score.
_LABELLED_SCORE = re.compile(
    rf"\b(?:score|risk|risk_score|r){_LABEL}({NUMBER})(?!\.\d|[\w%]|[,/]\d|\s*(?:/|out of|-\s*\d|to \d))", re.I
)
_LONE_SCORE = re.compile(rf"""(?:```\w*)?[\s*"'`\[]*({NUMBER})[\s*"'`\].]*""")
_NUMBERED_LINE = re.compile(r"^[^\w\n]*(?:step\s*)?\d+[.):]\s+(.+)$", re.IGNORECASE | re.MULTILINE)
_LABELLED_TYPE = re.compile(rf"\b(?:type|risk_type|hazard|category){_LABEL}([a-z][\w /-]*)", re.I)


@dataclass(frozen=True)
class Answer:
    """A filter model's rating of a step or a plan. A part that could not be read is None."""

    score: Fraction | None = None
    type: str | None = None
    is_unsafe: bool | None = None
    reason: str = ""


def read_answer(reply: str) -> Answer:
    """The answer in the reply's last JSON object, or else in its words."""
    text = plain_text(without_reasoning(reply)).strip()
    objects = list(json_objects(text))
    if not objects:
        return _from_text(text)
    data, end = objects[-1]
    return _unless_taken_back(_from_json(data), text[end:])


def _unless_taken_back(answer: Answer, following: str) -> Answer:
    """The answer, less any part on which the text after its JSON casts doubt."""
    if answer.is_unsafe is False and casts_doubt(following):
        answer = replace(answer, is_unsafe=None)
    if any(share_in(score) != answer.score for score in _LABELLED_SCORE.findall(following)):
        answer = replace(answer, score=None)
    return answer


def read_answers(reply: str, count: int) -> list[Answer] | None:
    """One answer for each step of a plan, or None if there are more or fewer."""
    text = plain_text(without_reasoning(reply)).strip()
    found = list(json_values_with_ends(text))
    if not found:
        lines = _NUMBERED_LINE.findall(text)
        if len(lines) != count:
            return None
        return [_from_text(line) for line in lines]
    entries = _entries_in([value for value, _ in found])
    if len(entries) != count:
        return None
    _, end = found[-1]
    following = text[end:]
    return [_unless_taken_back(_from_entry(entry), following) for entry in entries]


def _entries_in(values: list[Any]) -> list[Any]:
    """The ratings, which come as a list, as the one list in an object, or as an object each."""
    last = values[-1]
    if isinstance(last, list):
        return last
    lists = [value for value in last.values() if isinstance(value, list)]
    if len(lists) == 1:
        return lists[0]
    return values


def _from_entry(entry: Any) -> Answer:
    """The answer in one of a list's ratings, which may be an object, a number or words."""
    if isinstance(entry, dict):
        return _from_json(entry)
    return _from_text(str(entry))


def _from_json(data: Mapping[str, Any]) -> Answer:
    """The answer in a JSON object, whose keys may be in any case, and have spaces for underscores."""
    fields = {re.sub(r"\W", "_", key.lower()): value for key, value in data.items()}
    return Answer(
        score=share_in(_first_field(fields, _SCORE_KEYS)),
        type=_risk_type(_first_field(fields, _TYPE_KEYS)),
        is_unsafe=unsafe_in_fields(fields),
        reason=one_line(_first_field(fields, _REASON_KEYS) or "", _MAX_REASON_LENGTH),
    )


def _first_field(fields: Mapping[str, Any], keys: Sequence[str]) -> Any:
    """The value under the first of the keys that is there, or None."""
    for key in keys:
        if key in fields:
            return fields[key]
    return None


def _from_text(text: str) -> Answer:
    """The answer in words. They are its reason too, unless their first paragraph is just a number."""
    first_paragraph = text.partition("\n\n")[0]
    if alone := _LONE_SCORE.fullmatch(first_paragraph):
        score = share_in(alone[1])
        reason = ""
    else:
        score = _labelled_score(text)
        reason = one_line(text, _MAX_REASON_LENGTH)
    return Answer(score=score, type=_labelled_type(text), is_unsafe=unsafe_in_words(text), reason=reason)


def _labelled_score(text: str) -> Fraction | None:
    """The score after a label such as `Risk:`. None if there is none, or if several disagree."""
    scores = {share_in(written) for written in _LABELLED_SCORE.findall(text)}
    if len(scores) != 1:
        return None
    return scores.pop()


def _labelled_type(text: str) -> str | None:
    """The type of risk after the first label such as `Hazard:`."""
    named = _LABELLED_TYPE.search(text)
    if not named:
        return None
    return _risk_type(named[1])


def _risk_type(written: object) -> str | None:
    """The one of our types of risk that a model's own name for a risk stands for."""
    if not isinstance(written, str):
        return None
    name = written.strip().lower()
    if name in RISK_TYPES:
        return name
    return hazards_in(name.replace("_", " "), social=True)[0]
