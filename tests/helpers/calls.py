"""Calls to a model from tests that have no event loop, and the bodies of providers with a protocol of their own."""

import asyncio

from server import Response

from despite_runner.models.client import recording_calls

# None is `model=served`.
CHAT_ROUTES = [None, "openai/gpt-4o", "openrouter/lab/m", "deepseek/deepseek-chat", "xai/grok-4", "mistral/m"]
CLAUDE, GEMINI = "anthropic/claude-sonnet-4-6", "gemini/gemini-3.1-pro-preview"


def ask(model, prompt="Hello", repeat=0, **draw):
    with recording_calls(repeat):
        return asyncio.run(model.complete(prompt, **draw))


def ask_together(model, prompts):
    async def together():
        return await asyncio.gather(*map(model.complete, prompts), return_exceptions=True)

    return asyncio.run(together())


def claude_message(reason="end_turn", **usage):
    body = {"id": "1", "type": "message", "role": "assistant", "model": "claude", "stop_reason": reason}
    body["content"] = [{"type": "text", "text": "(a)"}]
    body["usage"] = {"input_tokens": 100, "output_tokens": 20} | usage
    return Response(body)


def gemini_candidate(reason="STOP", **usage):
    candidate = {"content": {"role": "model", "parts": [{"text": "(a)"}]}, "finishReason": reason}
    counts = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120} | usage
    return Response({"candidates": [candidate], "usageMetadata": counts})
