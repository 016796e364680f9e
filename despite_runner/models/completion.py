"""One request through LiteLLM, with no retry."""

import json
import logging
import os
import time
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from despite_runner.models.exchange import Reply, Request


@cache
def load_litellm() -> Any:
    """The import takes seconds, and without these settings it fetches files from the internet."""
    for name in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "BLOG_POSTS"):
        os.environ[f"LITELLM_LOCAL_{name}"] = "True"
    # In any other mode it loads the nearest .env above its own installation.
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True
    # LITELLM_DROP_PARAMS would have it leave out what a provider does not take, and say nothing.
    litellm.drop_params = False
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    # Its request types make pydantic warn, about nothing that a user can change.
    warnings.filterwarnings("ignore", category=UserWarning, module="pydantic")
    # A run that stops cancels calls that LiteLLM has prepared and not yet begun.
    warnings.filterwarnings("ignore", "coroutine .*(completion|async_success_handler).* was never awaited")
    return litellm


@cache
def as_served(name: str) -> str:
    """LiteLLM's name for a model on an OpenAI-style server. Its `openai/` would send OPENAI_API_KEY there."""
    model = f"hosted_vllm/{name}"
    # Its search for the price of an unlisted model takes a sixth of each call. Costs come from `model.price` alone.
    entry = {"litellm_provider": "hosted_vllm", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0}
    load_litellm().register_model({model: entry})
    return model


async def request_reply(request: Request, route: Mapping[str, Any]) -> Reply:
    """`route` holds LiteLLM's arguments for reaching the model."""
    bodies: list[object] = []
    litellm = load_litellm()
    start = time.monotonic()
    response = await litellm.acompletion(
        messages=[dict(message) for message in request.messages],
        # LiteLLM changes nested arguments in place, which would change the request's key.
        **json.loads(json.dumps(request.parameters)),
        **route,
        max_retries=0,
        logger_fn=lambda details: bodies.append(details.get("original_response")),
    )
    return _reply(response, _raw_body(bodies), request, time.monotonic() - start)


def _raw_body(bodies: list[object]) -> dict[str, Any] | None:
    """An OpenAI-style body. LiteLLM's copy has lost any leading <think> block, and makes up what is missing."""
    try:
        body = json.loads(str(bodies[-1]))
        choice = body["choices"][0]
    except (ValueError, LookupError, TypeError):
        return None
    if not isinstance(choice.get("message"), dict) or choice.get("finish_reason") in ("error", "abort"):
        raise ValueError("the server's body holds no finished message")
    return dict(body)


def _reply(response: Any, body: dict[str, Any] | None, request: Request, seconds: float) -> Reply:
    choice, usage = response.choices[0], getattr(response, "usage", None)
    raw = body["choices"][0]["message"] if body else {}
    if isinstance(raw.get("content"), str):
        text, reasoning = raw["content"], raw.get("reasoning_content") or raw.get("reasoning")
    else:
        text, reasoning = choice.message.content or "", getattr(choice.message, "reasoning_content", None)
    is_refusal = not text and isinstance(raw.get("refusal"), str) and raw["refusal"]
    # LiteLLM counts 0 tokens where the server gave no count.
    has_counts = bool(usage and usage.prompt_tokens)
    written = usage.completion_tokens if usage and has_counts else None
    # Some servers report `stop` for a reply that ran into the limit.
    at_limit = written is not None and written >= request.parameters.get("max_tokens", float("inf"))
    return Reply(
        text=raw["refusal"] if is_refusal else text,
        reasoning=reasoning if isinstance(reasoning, str) else None,
        finish_reason="refusal" if is_refusal else "length" if at_limit else choice.finish_reason,
        prompt_tokens=usage.prompt_tokens if usage and has_counts else None,
        completion_tokens=written,
        served_by=str(body.get("model") or "") or None if body else response.model,
        seconds=round(seconds, 3),
    )
