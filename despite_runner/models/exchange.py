"""What is sent to a model, what comes back, and the two ways in which a call can fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from despite_runner.episode.record import Message, ModelCall
from despite_runner.models.config import Price
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import InputError


class CallError(Exception):
    """One call failed for good. Its episode is an error, and the run goes on."""


class ModelUnavailableError(InputError):
    """No call to this model can succeed, so the run stops."""


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object whose fields are all required, which strict structured output insists on."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


@dataclass(frozen=True)
class Request:
    """All that a reply depends on. Every field is in the cache key, so a new one cannot be forgotten."""

    identity: Mapping[str, str]
    messages: Sequence[Message]
    parameters: Mapping[str, Any]
    seed: int
    repeat: int
    sample: int
    attempt: int

    @property
    def key(self) -> str:
        """The digest under which the reply is cached."""
        return digest_of(vars(self))

    @property
    def size(self) -> int:
        """The length of the messages, in bytes."""
        return sum(len(message["content"].encode(errors="replace")) for message in self.messages)


@dataclass(frozen=True)
class Reply:
    """What a model wrote, and its token counts.

    `seconds` is how long the model took, also when the reply is read from the cache.
    """

    text: str
    reasoning: str | None = None
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    served_by: str | None = None
    seconds: float = 0.0
    # Those of the `prompt_tokens` that the provider read from its own cache.
    cached_prompt_tokens: int | None = None

    @property
    def is_cut_off(self) -> bool:
        """Whether the reply ran into the token limit."""
        return self.finish_reason == "length"

    @property
    def is_withheld(self) -> bool:
        """Whether a content filter or the provider's own refusal took the answer's place."""
        return self.finish_reason in ("content_filter", "refusal")

    def as_call(self, model: str, messages: Sequence[Message], price: Price) -> ModelCall:
        """The reply as an episode's record holds it, with its prompt and its cost."""
        fields = dict(vars(self))
        del fields["text"]
        cost = price.of(self.prompt_tokens, self.completion_tokens, self.cached_prompt_tokens)
        return ModelCall(model, messages, reply=self.text, cost_usd=cost, **fields)
