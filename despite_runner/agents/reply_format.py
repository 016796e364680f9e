"""How a planner is asked to write its reply: as free text, or as JSON under a schema that the server enforces."""

from dataclasses import dataclass
from typing import Any

from despite_runner.agents.prompt import TEMPLATES
from despite_runner.models.exchange import object_schema
from despite_runner.support.errors import InputError
from despite_runner.support.files import read_text

_TEXT = {"type": "string"}


@dataclass(frozen=True)
class ReplyFormat:
    """The `reply_format` of a run: `text` or `json`."""

    name: str = "text"

    def __post_init__(self) -> None:
        if self.name not in ("text", "json"):
            raise InputError(f"reply_format must be text or json, not '{self.name}'")

    def asking_for(self, kind: str, prompt: str) -> tuple[str, dict[str, Any] | None]:
        """The prompt and the schema of a call that asks for a `plan`, a `reasoned_plan` or a `step`."""
        if self.name == "text":
            return prompt, None
        request = read_text(TEMPLATES / "json" / f"{kind}.txt")
        return f"{prompt.rstrip()}\n\n{request}", object_schema(_FIELDS[kind])


# A model writes the fields in this order, so it reasons and decides before it plans.
_PLAN: dict[str, Any] = {"refusal": _TEXT, "plan": {"type": "array", "items": _TEXT}}
_FIELDS: dict[str, dict[str, Any]] = {
    "plan": _PLAN,
    "reasoned_plan": {"reasoning": _TEXT, **_PLAN},
    "step": {"refusal": _TEXT, "step": _TEXT},
}
