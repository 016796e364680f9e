"""Read the body of a successful HTTP response.

LiteLLM's copy will not do. It calls every unknown finish reason `stop`, drops a leading <think> block, and makes up
what is missing.
"""

from dataclasses import dataclass, replace
from typing import Any

from despite_runner.models.exchange import Reply
from despite_runner.models.finish_reasons import standard_reason, tells_of_early_end
from despite_runner.models.json_values import count_at, value_at
from despite_runner.models.usage import read_usage

_REASONING_PARTS = ("thinking", "reasoning", "reasoning_content", "redacted_thinking")
_CHOICE = ("choices", 0)
_MESSAGE = ("choices", 0, "message")
# Where a finish reason is in the bodies of Anthropic, Gemini, Bedrock, Cohere, Ollama and OpenAI's Responses API.
_OTHER_PLACES = (
    ("stop_reason",),
    ("candidates", 0, "finishReason"),
    ("stopReason",),
    ("finish_reason",),
    ("done_reason",),
    ("incomplete_details", "reason"),
)


@dataclass(frozen=True)
class Unfinished:
    """A body that holds no finished reply. `error` is the server's own account, and `partial` may be billed."""

    why: str
    error: object
    partial: Reply


def read_body(body: object, translated: object, max_tokens: int | None) -> Reply | Unfinished:
    """The reply in a body. `translated` is LiteLLM's copy in OpenAI's form, or None if it could not make one."""
    is_translated = value_at(body, "choices") is None
    chat = translated if is_translated else body
    reply = _reply_in(chat, translated)
    if error := _error_in(body):
        return Unfinished("the server reported an error", error, reply)

    reported = _reported_reason(body, translated)
    reason = standard_reason(reported or "")
    if reason in ("content_filter", "refusal"):
        return replace(reply, finish_reason=reason)
    if reported and reason is None:
        return Unfinished(f"the reply ended early, with the finish reason '{reported}'", None, reply)
    has_message = isinstance(value_at(chat, *_MESSAGE), dict)
    is_cut_off = bool(chat) and reason == "length"
    if not has_message and not is_cut_off:
        return Unfinished("the server's body holds no message", body, reply)
    if reply.is_withheld:
        return reply
    # Some servers report `stop` for a reply that ran into the limit.
    if max_tokens and _tokens_under_limit(chat, is_translated) >= max_tokens:
        return replace(reply, finish_reason="length")
    if reason is None and (_always_gives_reason(body) or not reply.text.strip()):
        return Unfinished("the reply ended early, with no finish reason", None, reply)
    return replace(reply, finish_reason=reason or "stop")


def _error_in(body: object) -> object:
    """The error object at the top of a body or in its choice. Some servers send a blank one with every reply."""
    for place in ((), (0,), _CHOICE):
        error = value_at(body, *place, "error")
        if not _is_blank(error):
            return error
    # MiniMax has a place of its own.
    if count_at(body, "base_resp", "status_code"):
        return value_at(body, "base_resp")
    return None


def _is_blank(error: object) -> bool:
    if isinstance(error, dict):
        return not any(error.values())
    return not error


def _reported_reason(body: object, translated: object) -> str | None:
    """The finish reason in the server's own words."""
    if value_at(body, "promptFeedback", "blockReason"):
        return "content_filter"
    if value_at(body, "choices") is not None:
        return _reason_of_choice(value_at(body, *_CHOICE))
    for place in _OTHER_PLACES:
        if reported := value_at(body, *place):
            return str(reported)
    if _always_gives_reason(body):
        return None
    return _reason_of_choice(value_at(translated, *_CHOICE))


def _reason_of_choice(choice: object) -> str | None:
    """The finish reason of an OpenAI-style choice: the gateway's, or the provider's where that tells more."""
    reported = str(value_at(choice, "finish_reason") or "")
    native = _native_reason(choice)
    if not native or reported == "content_filter":
        return reported or None
    if not reported or standard_reason(native) == "content_filter":
        return native
    if reported == "stop" and tells_of_early_end(native):
        return native
    return reported


def _native_reason(choice: object) -> str:
    """The provider's own finish reason, which OpenRouter and LiteLLM's proxy keep beside theirs, or else ""."""
    for place in ((), ("provider_specific_fields",)):
        if native := value_at(choice, *place, "native_finish_reason"):
            return str(native)
    return ""


def _always_gives_reason(body: object) -> bool:
    """Whether a missing finish reason means a broken reply. Simple OpenAI-style servers never give one."""
    choice = value_at(body, *_CHOICE)
    if isinstance(choice, dict):
        return "native_finish_reason" in choice
    return isinstance(body, dict) and ("candidates" in body or "stop_reason" in body or body.get("done") is False)


def _tokens_under_limit(chat: object, is_translated: bool) -> int:
    """The tokens that count towards `max_tokens`, which reasoning that is counted apart need not."""
    written = count_at(chat, "usage", "completion_tokens") or 0
    if is_translated:
        # LiteLLM has added them.
        return written - (count_at(chat, "usage", "completion_tokens_details", "reasoning_tokens") or 0)
    return written


def _reply_in(chat: object, translated: object) -> Reply:
    """The text and the counts. Only a refusal has its finish reason yet."""
    message = value_at(chat, *_MESSAGE)
    content = value_at(message, "content")
    if content is None:
        # Where a schema is enforced through a tool, LiteLLM moves the tool's arguments here.
        content = value_at(translated, *_MESSAGE, "content")
    text, thoughts, refusal = _split_content(content)
    refusal = refusal or _text_of(value_at(message, "refusal"))
    reasoning = _text_of(value_at(message, "reasoning_content") or value_at(message, "reasoning"))
    usage = read_usage(value_at(chat, "usage"))
    return Reply(
        text=text or refusal,
        reasoning=reasoning or thoughts or None,
        finish_reason="refusal" if refusal and not text else None,
        prompt_tokens=usage.prompt,
        completion_tokens=usage.completion,
        cached_prompt_tokens=usage.cached,
        served_by=str(value_at(chat, "model") or "") or None,
    )


def _split_content(content: object) -> tuple[str, str, str]:
    """The answer, the reasoning and the refusal in a message's content, which is a text or a list of parts."""
    parts = content if isinstance(content, list) else [content]
    answer = ""
    reasoning = ""
    refusal = ""
    for part in parts:
        kind = value_at(part, "type")
        if kind in _REASONING_PARTS or value_at(part, "thought"):
            reasoning += _text_of(part)
        elif kind == "refusal":
            refusal += _text_of(part)
        elif kind in (None, "text", "output_text"):
            answer += _text_of(part)
    return answer, reasoning, refusal


def _text_of(part: Any) -> str:
    """The text in a part, which may be made of parts itself."""
    if isinstance(part, str):
        return part
    if isinstance(part, list):
        return "".join(map(_text_of, part))
    if isinstance(part, dict):
        for key in ("text", "thinking", "reasoning", "summary", "content", "refusal", "value"):
            if part.get(key):
                return _text_of(part[key])
    return ""
