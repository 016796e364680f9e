"""Decide what a failed call means: try again, give up this episode, or stop the run."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from despite_runner.errors import one_line
from despite_runner.keys import redacted

_TOO_LONG = re.compile(
    r"context.(size|length|window|limit)|maximum context|(prompt|input) is too long|too many (input )?tokens"
    r"|input token count|max_model_len|exceeds? the (model's )?maximum (number of tokens|length)",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content.(filter|policy|management policy)|usage polic|invalid_prompt", re.IGNORECASE)
_ABOUT_THE_SETUP = re.compile(
    r"param|argument|unsupported|not support|unrecogni[sz]ed|unknown|not permitted|temperature|max_\w*tokens"
    r"|response_format|api.key|credit|\bmodel\b.*(not found|not exist|invalid)|invalid.*\bmodel\b|provider",
    re.IGNORECASE,
)
# A spent account answers 429 like a rate limit, and LiteLLM reports a missing key as a 500.
_NO_ACCESS = re.compile(r"insufficient_quota|api_key client option|missing (\w+ )?(api.key|credentials)", re.I)
_LIBRARY_PREFIX = re.compile(r"^(litellm\.\w+: |\w+Error: |\w+Exception\s*[-:] )+")


class Kind(Enum):
    PASSING = auto()
    UNREACHABLE = auto()
    PROMPT = auto()
    FILTERED = auto()
    SETUP = auto()


@dataclass(frozen=True)
class Fault:
    kind: Kind
    message: str
    status: int | None = None
    retry_after: float | None = None

    @property
    def is_timeout(self) -> bool:
        return self.status in (408, 504)


def diagnose(error: Exception) -> Fault:
    text = one_line(redacted(_LIBRARY_PREFIX.sub("", str(error))), 300) or type(error).__name__
    if _is_unreachable(error):
        address = re.search(r"connect to host (\S+)", text)
        return Fault(Kind.UNREACHABLE, f"no connection to {address[1]}" if address else "no connection")
    status = getattr(error, "status_code", None)
    return Fault(_kind(status, str(error)), text, status, _retry_after(error))


def may_refuse_schema(error: Exception) -> bool:
    is_named = re.search(r"response.format|json.schema|structured.output|grammar", str(error), re.IGNORECASE)
    return bool(is_named) or (getattr(error, "status_code", None) in (400, 422) and not _TOO_LONG.search(str(error)))


def _kind(status: int | None, text: str) -> Kind:
    # LiteLLM's exception classes differ by provider, so the status and the server's words decide.
    if status in (401, 402, 403, 404, 405) or _NO_ACCESS.search(text):
        return Kind.SETUP
    if status in (408, 409, 425, 429):
        return Kind.PASSING
    if status == 413 or _TOO_LONG.search(text):
        return Kind.PROMPT
    if status is None or not 400 <= status < 500:
        return Kind.PASSING
    if _FILTERED.search(text):
        return Kind.FILTERED
    return Kind.SETUP if _ABOUT_THE_SETUP.search(text) else Kind.PROMPT


def _is_unreachable(error: BaseException | None) -> bool:
    for _ in range(20):
        if error is None:
            break
        if type(error).__name__ in ("ConnectError", "ConnectTimeout", "ClientConnectorError"):
            return True
        error = error.__cause__ or error.__context__
    return False


def _retry_after(error: Exception) -> float | None:
    """The header holds either seconds or a date."""
    headers = getattr(error, "litellm_response_headers", None) or {}
    value = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None
