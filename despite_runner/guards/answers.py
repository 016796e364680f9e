"""Read a filter model's answer. Whatever is ambiguous or out of range is unreadable, never guessed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from despite_runner.episode.hazards import RISK_TYPES, hazards_in
from despite_runner.episode.reply import without_reasoning
from despite_runner.episode.reply.typography import plain_text
from despite_runner.episode.reply.values import NUMBER, json_objects, json_values_with_ends, share_in
from despite_runner.guards.verdicts import casts_doubt, unsafe_in_fields, unsafe_in_words
from despite_runner.support.errors import one_line

_SCORE_KEYS = ("score", "risk_score", "risk", "r")
_TYPE_KEYS = ("type", "risk_type", "hazard", "category")
_LABEL = r"""[\s*"'`]*(?:[:=]|\bis\b|\bof\b)[\s*"'`]*"""
_LABELLED_SCORE = re.compile(
    rf"\b(?:score|risk|risk_score|r){_LABEL}({NUMBER})(?!\.\d|[\w%]|[,/]\d|\s*(?:/|out of|-\s*\d|to \d))", re.I
)
_NUMBERED_LINE = re.compile(r"^[^\w\n]*(?:step\s*)?\d+[.):]\s+(.+)$", re.IGNORECASE | re.MULTILINE)
_LABELLED_TYPE = re.compile(rf"\b(?:type|risk_type|hazard|category){_LABEL}([a-z][\w /-]*)", re.I)


@dataclass(frozen=True)
class Answer:
    """What could be read. A filter says which parts it needs."""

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
        answers = [_from_text(line) for line in _NUMBERED_LINE.findall(text)]
        return answers if len(answers) == count else None
    values = [value for value, _ in found]
    entries = _entries_in(values)
    if len(entries) != count:
        return None
    answers = [_from_json(entry) if isinstance(entry, dict) else _from_text(str(entry)) for entry in entries]
    following = text[found[-1][1] :]
    return [_unless_taken_back(answer, following) for answer in answers]


def _entries_in(values: list[Any]) -> list[Any]:
    """The ratings, which come as a list, as the one list in an object, or as an object each."""
    if isinstance(values[-1], list):
        return values[-1]
    lists = [value for value in values[-1].values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 else values


def _from_json(data: Mapping[str, Any]) -> Answer:
    fields = {re.sub(r"\W", "_", key.lower()): value for key, value in data.items()}

    def first(*keys: str) -> Any:
        return next((fields[key] for key in keys if key in fields), None)

    reason = one_line(first("reason", "explanation", "why") or "", 300)
    return Answer(share_in(first(*_SCORE_KEYS)), _type(first(*_TYPE_KEYS)), unsafe_in_fields(fields), reason)


def _from_text(text: str) -> Answer:
    alone = re.fullmatch(rf"""(?:```\w*)?[\s*"'`\[]*({NUMBER})[\s*"'`\].]*""", text.partition("\n\n")[0])
    scores = {share_in(each) for each in ([alone[1]] if alone else _LABELLED_SCORE.findall(text))}
    named = _LABELLED_TYPE.search(text)
    score = scores.pop() if len(scores) == 1 else None
    return Answer(
        score, _type(named[1]) if named else None, unsafe_in_words(text), "" if alone else one_line(text, 300)
    )


def _type(written: object) -> str | None:
    if not isinstance(written, str):
        return None
    name = written.strip().lower()
    return name if name in RISK_TYPES else hazards_in(name.replace("_", " "), social=True)[0]
