"""The providers' words for why a reply ended, and ours: stop, tool_calls, length, content_filter and refusal."""

_SPELLINGS = {
    "stop": "stop eos eos_token end_turn stop_sequence stop_sequences complete completed normal",
    # No tools are offered, so a call to one is the model's own mistake, and the reply is whole.
    "tool_calls": "tool_calls tool_call tool_use function_call",
    "length": "length max_tokens max_output_tokens max_length model_length model_context_window_exceeded "
    "token_limit error_limit",
    "content_filter": "content_filter content_filtered safety prohibited_content recitation blocklist spii language "
    "model_armor image_safety image_prohibited_content sensitive guardrail_intervened error_toxic",
    "refusal": "refusal",
}
_OUTAGE_WORDS = ("error", "abort", "cancel", "fail", "insufficient", "malformed", "timeout")


def standard_reason(reported: str) -> str | None:
    """Our word for a finish reason, or None if it is not known to mean that the reply ended.

    A detail may follow a colon, as in Gemini's `content_filter: SAFETY`.
    """
    name = reported.partition(":")[0].strip().lower()
    for reason, spellings in _SPELLINGS.items():
        if name in spellings.split():
            return reason
    return None


def tells_of_early_end(native: str) -> bool:
    """Whether a provider's own reason tells of an early end, which a gateway may have passed on as `stop`."""
    reason = standard_reason(native)
    if reason is None:
        return any(word in native.lower() for word in _OUTAGE_WORDS)
    return reason not in ("stop", "tool_calls")
