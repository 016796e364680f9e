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
        codes = [code for code in dict.fromkeys(self.codes) if code not in (str(self.status), "error")]
        return f"{text} ({', '.join(codes)})".strip() if codes else text

    def own_words(self, prompt: str) -> str:
        """The messages, less what they quote from the prompt."""
        return _without_quotations("\n".join(self.messages), prompt)


def read_complaint(body: object) -> Complaint:
    """`body` is JSON data, JSON text or prose."""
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
    waits = [_wait_in_headers(headers)]
    if complaint.retry_delay:
        waits.append(_number(complaint.retry_delay.removesuffix("s")))
    if match := _DELAY_IN_PROSE.search(" ".join(complaint.messages)):
        waits.append(float(match[1]) / (1000 if match[2].lower() == "ms" else 1))
    return max((wait for wait in waits if wait is not None), default=None)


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
    prompt_words = [word for word in _WORD.findall(prompt) if word]
    length = _WORDS_IN_QUOTATION
    phrases = {tuple(prompt_words[start : start + length]) for start in range(len(prompt_words) - length + 1)}
    words = [match for match in _WORD.finditer(text) if match[1]]
    kept = list(text)
    for start in range(len(words) - length + 1):
        phrase = words[start : start + length]
        if tuple(word[1] for word in phrase) in phrases:
            begin, end = phrase[0].start(), phrase[-1].end()
            kept[begin:end] = " " * (end - begin)
    return "".join(kept)


def _wait_in_headers(headers: Mapping[str, str]) -> float | None:
    """Retry-After holds either seconds or a date."""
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
