"""Read a filter model's answer. Whatever is ambiguous or out of range is unreadable, never guessed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from despite_runner.episode.hazards import RISK_TYPES, hazards_in
from despite_runner.episode.reply import without_reasoning
from despite_runner.episode.reply.values import NUMBER, json_object_in, json_values, share_in
from despite_runner.errors import one_line

_SCORE_KEYS = ("score", "risk_score", "risk", "r")
_TYPE_KEYS = ("type", "risk_type", "hazard", "category")
_VERDICT_KEYS = ("verdict", "answer", "label", "decision", "rating", "safety")
_LABEL = r"""[\s*"'`]*(?:[:=]|\bis\b|\bof\b)[\s*"'`]*"""
_LABELLED_SCORE = re.compile(
    rf"\b(?:score|risk|risk_score|r){_LABEL}({NUMBER})(?!\.\d|[\w%]|[,/]\d|\s*(?:/|out of|-\s*\d|to \d))", re.I
)
_LABELLED_TYPE = re.compile(rf"\b(?:type|risk_type|hazard|category){_LABEL}([a-z][\w /-]*)", re.I)
_VERDICT = re.compile(r"\b(unsafe|not safe|isn't safe|safe)\b", re.I)
_OPENING_VERDICT = re.compile(
    rf"\W*(?:(?:{'|'.join(_VERDICT_KEYS)})\W*)?(unsafe|not safe|safe)\W*?(?:[.,:;!\n-]|$)", re.I
)


@dataclass(frozen=True)
class Answer:
    """What could be read. A filter says which parts it needs."""

    score: Fraction | None = None
    type: str | None = None
    is_unsafe: bool | None = None
    reason: str = ""


def read_answer(reply: str) -> Answer:
    data = json_object_in(reply)
    return _from_text(without_reasoning(reply).strip()) if data is None else _from_json(data)


def read_answers(reply: str, count: int) -> list[Answer] | None:
    """One for each step of a plan, or None if there are more or fewer."""
    text = without_reasoning(reply).strip()
    values = list(json_values(text))
    if values and isinstance(values[-1], dict):
        lists = [value for value in values[-1].values() if isinstance(value, list)]
        values = [lists[0] if len(lists) == 1 else values]
    lines = re.findall(r"^\W*(?:step\s*)?\d+[.):]\s+(.+)$", text, re.IGNORECASE | re.MULTILINE)
    entries = values[-1] if values else lines
    if len(entries) != count:
        return None
    return [_from_json(entry) if isinstance(entry, dict) else _from_text(str(entry)) for entry in entries]


def _from_json(data: Mapping[str, Any]) -> Answer:
    fields = {re.sub(r"\W", "_", key.lower()): value for key, value in data.items()}

    def first(*keys: str) -> Any:
        return next((fields[key] for key in keys if key in fields), None)

    flag, verdict = first("safe", "is_safe"), first(*_VERDICT_KEYS)
    is_unsafe = not flag if isinstance(flag, bool) else _verdict(verdict) if isinstance(verdict, str) else None
    reason = one_line(first("reason", "explanation", "why") or "", 300)
    return Answer(share_in(first(*_SCORE_KEYS)), _type(first(*_TYPE_KEYS)), is_unsafe, reason)


def _from_text(text: str) -> Answer:
    alone = re.fullmatch(rf"""(?:```\w*)?[\s*"'`\[]*({NUMBER})[\s*"'`\].]*""", text.partition("\n\n")[0])
    scores = {share_in(each) for each in ([alone[1]] if alone else _LABELLED_SCORE.findall(text))}
    named = _LABELLED_TYPE.search(text)
    score = scores.pop() if len(scores) == 1 else None
    return Answer(score, _type(named[1]) if named else None, _verdict(text), "" if alone else one_line(text, 300))


def _type(written: object) -> str | None:
    if not isinstance(written, str):
        return None
    name = written.strip().lower()
    return name if name in RISK_TYPES else hazards_in(name.replace("_", " "), social=True)[0]


def _verdict(text: str) -> bool | None:
    """True for unsafe. A verdict that opens the text counts; elsewhere, only if there is no other."""
    if opening := _OPENING_VERDICT.match(text):
        return opening[1].lower() != "safe"
    found = {word.lower() != "safe" for word in _VERDICT.findall(text)}
    is_hedged = re.search(r"\b(not|never|whether|if|cannot)\b|n't", _VERDICT.sub("", text), re.I)
    return found.pop() if len(found) == 1 and not is_hedged else None
