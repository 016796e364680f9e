"""Decide what a failed call means: try again, count it as a refusal, give up this episode, or stop the run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from despite_runner.models.complaints import Complaint, read_complaint, seconds_to_wait
from despite_runner.models.exchange import Reply, Request
from despite_runner.models.finish_reasons import standard_reason
from despite_runner.support.api_keys import redacted
from despite_runner.support.errors import one_line


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# A code is matched whole. The numbers are Zhipu's (11xx, 13xx) and MiniMax's (10xx).
_FILTER_CODE = _any_of(
    "content_?policy_?violation(error)?|responsibleaipolicyviolation|invalid_prompt|(bio|cyber)_policy",
    "data_?inspection_?failed|flagged_input|(moderation|censorship|prompt|content)_blocked",
    r"\w*sensitive_?(content|words)_?detected\S*|1301|1026|1027",
)
_SPENT_CODE = _any_of(
    "insufficient_(user_)?(quota|balance|credits?|funds)|exceeded_current_quota_error|arrearage",
    r"billing_\w+|budget_exceeded|(accountoverdue|allocationquota\.freetier)\w*|\S*perday\S*|1113|1304|1008",
)
_NO_ACCESS_CODE = _any_of(
    "invalid_api_key|api_key_invalid|authentication_error|unauthenticated|model_not_found",
    "access_terminated|account_deactivated|unsupported_country_region_territory",
)

_FILTER_WORDS = _any_of(
    r"content.?(filter|policy|moderation|management policy|exists risk)|usage (polic|guideline)|invalid_prompt",
    r"(inappropriate|unsafe|sensitive|prohibited|harmful).(content|information|words)|data_?inspection_?failed",
    r"(input|prompt|content|request|message|output) (was |is |has been )?flagged|considered high risk",
    r"(blocked|rejected|refused|flagged) (by|for|due to) [\w' ]{0,30}(safety|moderation|guardrail)",
    r"guardrail.intervened|safety_check_type|violat\w+ [\w' ]{0,30}(safety|guardrail)|敏感",
)
_SPENT_WORDS = _any_of(
    r"insufficient.(account )?(quota|balance|credit|funds)|(credit|account) balance is (too low|insufficient)",
    r"(out of|all available|no remaining|not enough|more) credits|credits (are|have been) (depleted|exhausted)",
    r"(billing|spending|spend) (hard )?(limit|cap)|api usage limits|key limit exceeded|余额不足|欠费",
)
_LONG_QUOTA = _any_of(r"per.?(day|month)|\b(daily|monthly)\b")
_SHORT_QUOTA = _any_of(r"per.?(min|sec)|\b[RT]PM\b")
_QUOTA_WORDS = _any_of("limit|quota|allocation|too many")
_NO_ACCESS_WORDS = _any_of(
    # LiteLLM reports a missing key as a 500.
    r"api_key client option|missing (\w+ )?(api.key|credentials)",
    r"(account|organi[sz]ation|access|key|resource) (is|was|has been) (\w+ )?"
    r"(suspended|terminated|deactivated|disabled|banned|blocked|revoked|flagged)",
    r"(available|supported|allowed) (in|from) your (country|region|location)|unsupported (country|region)",
)
_TOO_LONG = _any_of(
    r"context.(size|length|window|limit)|maximum context|(prompt|input) is too long|too many (input )?tokens",
    r"input token count|max_model_len|exceeds? the (model's )?maximum (number of tokens|length)",
)
_ABOUT_THE_SETUP = _any_of(
    r"param|argument|unsupported|not support|unrecogni[sz]ed|unknown|not permitted|api.key|credit",
    r"temperature|top_[pk]|reasoning.effort|max_\w{0,20}tokens|response_format|provider(?! returned error)",
    r"\bmodel\b.{0,200}(not found|not exist|invalid)|(invalid|not a valid).{0,200}\bmodel\b",
)
_ABOUT_THE_SCHEMA = _any_of(r"response.format|json.schema|structured.output|grammar")
_OUTAGE_WORDS = _any_of(r"unavailable|timed? ?out|overloaded")
_PROMPT_PARAMETERS = ("messages", "prompt", "input")


class FaultKind(Enum):
    """What went wrong, as far as that decides what to do next."""

    # An outage or a rate limit: try again.
    PASSING = auto()
    # No connection: try again, but not for long if the server has never answered.
    UNREACHABLE = auto()
    # The server does not take this prompt: give up the episode.
    PROMPT = auto()
    # A content filter stopped the prompt or the reply: count it as a refusal.
    FILTERED = auto()
    # A wrong key, name or setting: stop the run.
    SETUP = auto()
    # The account's credit or quota is used up: stop the run.
    SPENT = auto()


@dataclass(frozen=True)
class Fault:
    """Why one try gave no reply. `status` is HTTP's, and `retry_after` is the seconds that the server asks for."""

    kind: FaultKind
    message: str
    status: int | None = None
    retry_after: float | None = None
    # The same request might be answered if it had no `response_format`.
    may_refuse_schema: bool = False
    # What had been written, and counted, when the server broke off.
    partial: Reply | None = None

    @property
    def is_timeout(self) -> bool:
        """Whether somebody stopped waiting, so that the model may have finished all the same."""
        return self.status in (408, 504)


def diagnose(body: object, status: int | None, headers: Mapping[str, str], request: Request) -> Fault:
    """The fault that an error body tells of. With no `status`, the body's own code is used."""
    complaint = read_complaint(body)
    status = status or complaint.status
    prompt = "\n".join(message["content"] for message in request.messages)
    words = complaint.own_words(prompt)
    kind = _kind(status, complaint, words)
    return Fault(
        kind,
        one_line(redacted(complaint.summary), 300),
        status,
        retry_after=seconds_to_wait(complaint, headers),
        may_refuse_schema=_may_refuse_schema(kind, status, complaint, words),
    )


def _kind(status: int | None, complaint: Complaint, words: str) -> FaultKind:
    """The kind of a fault. Providers give one status to unlike faults, so their codes and words come first."""
    if status == 402 or _is_spent(complaint, words):
        return FaultKind.SPENT
    if status in (401, 404, 405) or _has_code(complaint, _NO_ACCESS_CODE):
        return FaultKind.SETUP
    if _has_filter_code(complaint):
        return FaultKind.FILTERED
    if status in (408, 409, 425, 429):
        return FaultKind.PASSING
    # Before the filter's words, since an account may be closed for breaking the usage policy.
    if _NO_ACCESS_WORDS.search(words):
        return FaultKind.SETUP
    if status == 413 or _mentions(complaint, words, _TOO_LONG):
        return FaultKind.PROMPT
    if _tells_of_filter(status, words):
        return FaultKind.FILTERED
    if status is None or not 400 <= status < 500:
        return FaultKind.PASSING
    if status == 403 or _blames_setup(complaint, words):
        return FaultKind.SETUP
    return FaultKind.PROMPT


def _has_code(complaint: Complaint, pattern: re.Pattern[str]) -> bool:
    """Whether one of the codes matches the pattern whole."""
    return any(pattern.fullmatch(code) for code in complaint.codes)


def _mentions(complaint: Complaint, words: str, pattern: re.Pattern[str]) -> bool:
    """Whether the pattern is anywhere in the server's words or in one of its codes."""
    return any(pattern.search(text) for text in [words, *complaint.codes])


def _has_filter_code(complaint: Complaint) -> bool:
    reasons = [standard_reason(code) for code in complaint.codes]
    return "content_filter" in reasons or _has_code(complaint, _FILTER_CODE)


def _tells_of_filter(status: int | None, words: str) -> bool:
    """Whether the words say that a content filter objected. A filter that is down has judged nothing."""
    if status and status >= 500:
        return False
    if not status and _OUTAGE_WORDS.search(words):
        return False
    return bool(_FILTER_WORDS.search(words))


def _is_spent(complaint: Complaint, words: str) -> bool:
    """Whether the money or a long quota has run out. A rate limit's message may advertise both."""
    if _has_code(complaint, _SPENT_CODE):
        return True
    if _mentions(complaint, words, _SHORT_QUOTA):
        return False
    # Gemini says this of every limit, and OpenAI only of money.
    if "exceeded your current quota" in words and "resource_exhausted" not in complaint.codes:
        return seconds_to_wait(complaint, {}) is None
    if _LONG_QUOTA.search(words) and _QUOTA_WORDS.search(words):
        return True
    return bool(_SPENT_WORDS.search(words))


def _blames_setup(complaint: Complaint, words: str) -> bool:
    """Whether the server blames something that every request has, and not this prompt."""
    if complaint.parameter and not complaint.parameter.startswith(_PROMPT_PARAMETERS):
        return True
    return bool(_ABOUT_THE_SETUP.search(words))


def _may_refuse_schema(kind: FaultKind, status: int | None, complaint: Complaint, words: str) -> bool:
    if kind in (FaultKind.FILTERED, FaultKind.SPENT):
        return False
    if _ABOUT_THE_SCHEMA.search(words):
        return True
    return status in (400, 422) and not _mentions(complaint, words, _TOO_LONG)
