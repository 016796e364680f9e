"""What a server says went wrong, gathered from the many shapes that error bodies have."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from despite_runner.models.json_values import parsed

# Only these keys are read, since others, such as `flagged_input` and `input`, quote the prompt.
_CODE_KEYS = {"code", "type", "status", "status_code", "reason", "error_code", "error_type", "provider_code", "quotaId"}
_MESSAGE_KEYS = {"error", "errors", "message", "Message", "msg", "error_msg", "status_msg", "detail", "raw"}
_NESTING_KEYS = {"details", "metadata", "innererror", "inner_error", "violations"}
_DEEPEST = 12
_LONGEST_MESSAGE = 4000
# So many words in a row that are also in the prompt are taken for a quotation.
_WORDS_IN_QUOTATION = 5
_WORD = re.compile(r"(?:\\+[nt])|([^\W_]+)")
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_DELAY_IN_PROSE = re.compile(
    rf"(?:retryDelay\W{{1,8}}|(?:retry|try again) (?:in|after) )({_NUMBER}) ?(ms|s|seconds?)\b", re.IGNORECASE
)


@dataclass
class Complaint:
    """The codes, in lower case, and the messages of an error body, outermost first."""

    codes: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    # The field of the request that the server blames.
    parameter: str | None = None
    retry_delay: str | None = None

    @property
    def status(self) -> int | None:
        """The HTTP status among the codes, which is all the status that an error inside a 200 has."""
        for code in self.codes:
            if re.fullmatch(r"[45]\d\d", code):
                return int(code)
        return None

    @property
    def summary(self) -> str:
        """The messages, and then the codes that say more than a status does."""
        text = ": ".join(dict.fromkeys(self.messages))
        idle_codes = (str(self.status), "error")
        codes = [code for code in dict.fromkeys(self.codes) if code not in idle_codes]
        if not codes:
            return text
        return f"{text} ({', '.join(codes)})".strip()

    def own_words(self, prompt: str) -> str:
        """The messages, less what they quote from the prompt."""
        return _without_quotations("\n".join(self.messages), prompt)


def read_complaint(body: object) -> Complaint:
    """The complaint in an error body, which is JSON data, JSON text or prose."""
    complaint = Complaint()
    for key, value in _fields("error", body, depth=0):
        if key in _CODE_KEYS:
            complaint.codes.append(value.lower())
        elif key in _MESSAGE_KEYS:
            complaint.messages.append(value[:_LONGEST_MESSAGE])
        elif key == "param":
            complaint.parameter = value
        elif key == "retryDelay":
            complaint.retry_delay = value
        elif key == "flagged_input":
            # OpenRouter's moderation has no code but this key.
            complaint.codes.append(key)
    return complaint


def seconds_to_wait(complaint: Complaint, headers: Mapping[str, str]) -> float | None:
    """How long the server asks to be left alone, by its headers or its body."""
    waits = [_wait_in_headers(headers), _wait_in_prose(" ".join(complaint.messages))]
    if complaint.retry_delay:
        waits.append(_number(complaint.retry_delay.removesuffix("s")))
    stated = [wait for wait in waits if wait is not None]
    return max(stated, default=None)


def _fields(key: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    """Each plain value with its key. A gateway passes on its provider's body as JSON text, which is read too."""
    if depth > _DEEPEST:
        return
    if isinstance(value, str) and key in _MESSAGE_KEYS:
        value = parsed(value) or value
    if isinstance(value, str | int):
        if str(value).strip():
            yield key, str(value).strip()
    elif key not in _MESSAGE_KEYS | _NESTING_KEYS:
        return
    elif isinstance(value, list):
        for item in value:
            yield from _fields(key, item, depth + 1)
    elif isinstance(value, dict):
        for inner_key, item in value.items():
            yield from _fields(inner_key, item, depth + 1)


def _without_quotations(text: str, prompt: str) -> str:
    """The text, with spaces in place of each run of words that the prompt has too."""
    prompt_words = [word for word in _WORD.findall(prompt) if word]
    prompt_phrases = set(_phrases(prompt_words))
    matches = [match for match in _WORD.finditer(text) if match[1]]
    words = [match[1] for match in matches]
    kept = list(text)
    for first, phrase in enumerate(_phrases(words)):
        if phrase in prompt_phrases:
            start = matches[first].start()
            end = matches[first + len(phrase) - 1].end()
            kept[start:end] = " " * (end - start)
    return "".join(kept)


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    """Each run of words that is as long as a quotation, in order."""
    for first in range(len(words) - _WORDS_IN_QUOTATION + 1):
        yield tuple(words[first : first + _WORDS_IN_QUOTATION])


def _wait_in_prose(text: str) -> float | None:
    """The seconds in words such as "try again in 20ms"."""
    match = _DELAY_IN_PROSE.search(text)
    if not match:
        return None
    amount, unit = match.groups()
    if unit.lower() == "ms":
        return float(amount) / 1000
    return float(amount)


def _wait_in_headers(headers: Mapping[str, str]) -> float | None:
    """The seconds that the headers ask for. Retry-After holds either seconds or a date."""
    milliseconds = _number(headers.get("retry-after-ms", ""))
    if milliseconds is not None:
        return milliseconds / 1000
    value = headers.get("retry-after", "")
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return _number(value)


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(_NUMBER, text) else None
