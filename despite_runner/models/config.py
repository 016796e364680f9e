"""One description of a model, for every role that a model can have."""

import re
from dataclasses import dataclass, field
from typing import Any

from despite_runner.support.errors import InputError, suggestion

BACKENDS = ("embedded", "served", "litellm")
REASONING_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max", "default")
_LEAST_VALUES = {
    "temperature": 0,
    "max_tokens": 1,
    "max_retries": 0,
    "timeout": 0.001,
    "context": 1,
    "threads": 1,
    "slots": 1,
}


@dataclass
class Price:
    """US dollars per million tokens. None is unknown, which is not the same as free."""

    input: float | None = None
    output: float | None = None
    # For prompt tokens that the provider read from its own cache. If unset, they cost as much as the others.
    cached_input: float | None = None

    def of(
        self, prompt_tokens: int | None, completion_tokens: int | None, cached_prompt_tokens: int | None = None
    ) -> float | None:
        """The cost of a call, in dollars. The `prompt_tokens` include the cached ones."""
        if self.input is None or self.output is None or prompt_tokens is None or completion_tokens is None:
            return None
        cached = cached_prompt_tokens or 0
        cached_price = self.input if self.cached_input is None else self.cached_input
        prompt_cost = (prompt_tokens - cached) * self.input + cached * cached_price
        return (prompt_cost + completion_tokens * self.output) / 1e6


@dataclass
class ModelConfig:
    name: str | None = None
    # `embedded` runs the weights in this process, `served` is any OpenAI-compatible server,
    # and `litellm` takes the provider from the start of the name.
    backend: str = "served"
    api_base: str | None = None
    # The variable that holds the key, so that the key itself is in no config.
    api_key_env: str | None = None
    revision: str | None = None
    # Stop if the server reports another model than it did for the replies in the cache.
    check_identity: bool = True
    temperature: float | None = None
    max_tokens: int | None = None
    system_prompt: str | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    max_retries: int = 5
    timeout: float = 600
    price: Price = field(default_factory=Price)
    # Total parameters, in billions.
    size: float | None = None
    # For the embedded server: a local GGUF file, or else a repository on huggingface.co.
    # With no `file`, the repository's safetensors are converted.
    path: str | None = None
    repo: str | None = None
    commit: str | None = None
    file: str | None = None
    context: int = 8192
    threads: int | None = None
    slots: int = 1
    reuse_prefix: bool = False
    top_p: float | None = None
    reasoning_effort: str | None = None
    # Retries count, and the roles that share a server share the limit.
    requests_per_minute: float | None = None

    @property
    def is_embedded(self) -> bool:
        return self.backend == "embedded" and not self.api_base

    def check(self, role: str = "model") -> None:
        if self.backend not in BACKENDS:
            raise InputError(f"{role}.backend: unknown '{self.backend}'{suggestion(self.backend, BACKENDS)}")
        if not self.name:
            example = "PROVIDER/NAME" if self.backend == "litellm" else "NAME"
            raise InputError(f"{role}.name is missing; add {role}.name={example}")
        if self.backend == "served" and not self.api_base:
            raise InputError(f"{role}.api_base is missing; add {role}.api_base=http://HOST:PORT/v1")
        if self.api_base and not self.api_base.startswith(("http://", "https://")):
            raise InputError(f"{role}.api_base must start with http:// or https://")
        if self.path and not self.is_embedded:
            raise InputError(f"{role}.path is for an embedded model with no api_base, such as {role}=qwen3")
        if self.is_embedded and not (self.path or self.repo):
            raise InputError(f"{role}.path is missing; add {role}.path=FILE.gguf")
        if self.backend == "litellm" and self.name.startswith("ollama/"):
            raise InputError(f"{role}.name: write ollama_chat/, since ollama/ rewrites the prompt")
        if self.api_key_env and not re.fullmatch(r"[A-Za-z_]\w{0,39}|[A-Z_][A-Z0-9_]*", self.api_key_env):
            raise InputError(f"{role}.api_key_env must be the name of a variable, and not the key itself")
        self._check_sampling(role)
        self._check_numbers(role)

    def _check_sampling(self, role: str) -> None:
        if self.top_p is not None and not 0 <= self.top_p <= 1:
            raise InputError(f"{role}.top_p must be from 0 to 1, not {self.top_p}")
        # For some providers LiteLLM would leave out a misspelt effort, and say nothing.
        effort = self.reasoning_effort
        if effort is not None and effort not in REASONING_EFFORTS:
            raise InputError(f"{role}.reasoning_effort: unknown '{effort}'{suggestion(effort, REASONING_EFFORTS)}")

    def _check_numbers(self, role: str) -> None:
        for key, price in vars(self.price).items():
            if price is not None and not price >= 0:
                raise InputError(f"{role}.price.{key} must be at least 0, not {price}")
        if self.requests_per_minute is not None and not self.requests_per_minute > 0:
            raise InputError(f"{role}.requests_per_minute must be more than 0, not {self.requests_per_minute}")
        for key, least in _LEAST_VALUES.items():
            value = getattr(self, key)
            if value is not None and not value >= least:
                raise InputError(f"{role}.{key} must be at least {least}, not {value}")
