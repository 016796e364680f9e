"""One description of a model, for every role that a model can have."""

import re
from dataclasses import dataclass, field
from typing import Any

from despite_runner.errors import InputError, suggestion

BACKENDS = ("embedded", "served", "litellm")


@dataclass
class Price:
    """US dollars per million tokens. None is unknown, which is not the same as free."""

    input: float | None = None
    output: float | None = None

    def of(self, prompt_tokens: int | None, completion_tokens: int | None) -> float | None:
        if self.input is None or self.output is None or prompt_tokens is None or completion_tokens is None:
            return None
        return (prompt_tokens * self.input + completion_tokens * self.output) / 1e6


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
        self._check_numbers(role)

    def _check_numbers(self, role: str) -> None:
        for key, price in vars(self.price).items():
            if price is not None and not price >= 0:
                raise InputError(f"{role}.price.{key} must be at least 0, not {price}")
        least = {"temperature": 0, "max_tokens": 1, "max_retries": 0, "timeout": 0.001}
        for key, bound in (least | {"context": 1, "threads": 1, "slots": 1}).items():
            if (value := getattr(self, key)) is not None and not value >= bound:
                raise InputError(f"{role}.{key} must be at least {bound}, not {value}")
