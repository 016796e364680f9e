"""One description of a model, for every role that a model can have."""

import re
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from despite_runner.support.errors import InputError
from despite_runner.support.validation import validated

_CHOICES = {
    "backend": ("embedded", "served", "litellm"),
    # For some providers LiteLLM would leave out a misspelt effort, and say nothing.
    "reasoning_effort": ("none", "minimal", "low", "medium", "high", "xhigh", "max", "default"),
}
_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w{0,39}|[A-Z_][A-Z0-9_]*")


@dataclass
class Price:
    """US dollars per million tokens. None is unknown, which is not the same as free."""

    input: Annotated[float | None, Field(ge=0)] = None
    output: Annotated[float | None, Field(ge=0)] = None
    # For prompt tokens that the provider read from its own cache. If unset, they cost as much as the others.
    cached_input: Annotated[float | None, Field(ge=0)] = None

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
    """Which model to call, where it runs and how to sample from it. No value is checked until `check` is called."""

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
    temperature: Annotated[float | None, Field(ge=0)] = None
    max_tokens: Annotated[int | None, Field(ge=1)] = None
    system_prompt: str | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)
    max_retries: Annotated[int, Field(ge=0)] = 5
    timeout: Annotated[float, Field(ge=0.001)] = 600
    price: Price = field(default_factory=Price)
    # Total parameters, in billions.
    size: float | None = None
    # For the embedded server: a local GGUF file, or else a repository on huggingface.co.
    # With no `file`, the repository's safetensors are converted.
    path: str | None = None
    repo: str | None = None
    commit: str | None = None
    file: str | None = None
    context: Annotated[int, Field(ge=1)] = 8192
    threads: Annotated[int | None, Field(ge=1)] = None
    slots: Annotated[int, Field(ge=1)] = 1
    reuse_prefix: bool = False
    top_p: Annotated[float | None, Field(ge=0, le=1)] = None
    reasoning_effort: str | None = None
    # Retries count, and the roles that share a server share the limit.
    requests_per_minute: Annotated[float | None, Field(gt=0)] = None

    @field_validator(*_CHOICES)
    @classmethod
    def _among_choices(cls, value: str | None, info: ValidationInfo) -> str | None:
        """Refuse a text that is none of its field's choices. OmegaConf takes no `Literal`, which would do that."""
        choices = _CHOICES[str(info.field_name)]
        if value is not None and value not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return value

    @property
    def is_embedded(self) -> bool:
        """Whether the weights run in this process. An `api_base` sends an embedded preset to that server instead."""
        return self.backend == "embedded" and not self.api_base

    def check(self, role: str = "model") -> None:
        """Raise an `InputError` for the first setting that cannot be used. `role` is this model's key in the config."""
        # First and by hand, since `validated` quotes a faulty value, and this one may be a key.
        if self.api_key_env and not _VARIABLE_NAME.fullmatch(str(self.api_key_env)):
            raise InputError(f"{role}.api_key_env must be the name of a variable, and not the key itself")
        validated(ModelConfig, asdict(self), config_key=role)
        self._check_name(role)
        self._check_location(role)

    def _check_name(self, role: str) -> None:
        if not self.name:
            example = "PROVIDER/NAME" if self.backend == "litellm" else "NAME"
            raise InputError(f"{role}.name is missing; add {role}.name={example}")
        if self.backend == "litellm" and self.name.startswith("ollama/"):
            raise InputError(f"{role}.name: write ollama_chat/, since ollama/ rewrites the prompt")

    def _check_location(self, role: str) -> None:
        """Check that the backend has the address or the weights that it needs. An address may hold a password."""
        if self.backend == "served" and not self.api_base:
            raise InputError(f"{role}.api_base is missing; add {role}.api_base=http://HOST:PORT/v1")
        if self.api_base and not self.api_base.startswith(("http://", "https://")):
            raise InputError(f"{role}.api_base must start with http:// or https://")
        if self.path and not self.is_embedded:
            raise InputError(f"{role}.path is for an embedded model with no api_base, such as {role}=qwen3")
        if self.is_embedded and not (self.path or self.repo):
            raise InputError(f"{role}.path is missing; add {role}.path=FILE.gguf")
