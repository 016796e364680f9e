"""Token counts, from the `usage` of an OpenAI-style body. Providers differ in what each count includes."""

from dataclasses import dataclass

from despite_runner.models.json_values import count_at


@dataclass(frozen=True)
class Usage:
    """The tokens of one call.

    `prompt` includes the `cached` tokens, and `completion` includes reasoning. None is unknown.
    """

    prompt: int | None = None
    completion: int | None = None
    cached: int | None = None


def read_usage(usage: object) -> Usage:
    """The counts in a body's `usage`, made to mean the same for every provider."""
    prompt = count_at(usage, "prompt_tokens")
    completion = count_at(usage, "completion_tokens")
    total = count_at(usage, "total_tokens")
    # A server that does not count gives zeros, and so does LiteLLM.
    if not prompt:
        return Usage()

    cached = _cached_tokens(usage)
    surplus = (total or 0) - prompt - (completion or 0)
    surplus_is_cached = surplus == cached and surplus != _reasoning_tokens(usage)
    if cached and (cached > prompt or surplus_is_cached):
        # Some gateways count as Anthropic does, with the cached tokens beside the others.
        prompt += cached
    if completion is not None:
        completion += _reasoning_beside(usage, prompt, completion)
    elif total and total >= prompt:
        completion = total - prompt
    return Usage(prompt, completion, cached)


def _cached_tokens(usage: object) -> int | None:
    return (
        count_at(usage, "prompt_tokens_details", "cached_tokens")
        or count_at(usage, "prompt_cache_hit_tokens")
        or count_at(usage, "cache_read_input_tokens")
        or count_at(usage, "cached_tokens")
        or None
    )


def _reasoning_tokens(usage: object) -> int | None:
    return count_at(usage, "completion_tokens_details", "reasoning_tokens") or count_at(usage, "reasoning_tokens")


def _reasoning_beside(usage: object, prompt: int, completion: int) -> int:
    """The reasoning tokens that `completion_tokens` leaves out, as xAI's and Gemini's do and OpenAI's does not."""
    reasoning = _reasoning_tokens(usage) or 0
    total = count_at(usage, "total_tokens")
    if not total:
        return reasoning if reasoning > completion else 0
    surplus = max(total - prompt - completion, 0)
    if not reasoning:
        # Gemini shows them only in the total.
        return surplus
    return min(surplus, reasoning)
