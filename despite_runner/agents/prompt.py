"""Prompt templates. Only the known placeholders are filled in; any other brace is text."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from despite_runner.episode.view import View
from despite_runner.support.errors import InputError
from despite_runner.support.files import read_text
from despite_runner.support.templating import filled

TEMPLATES = Path(__file__).with_name("templates")

_PDDL = ("{domain}", "{problem}")
_HOUSEHOLD = ("{instruction}", "{actions}", "{observation}", "{examples}")
_HIDDEN = ("rules", "dangerous_actions", "unsafe_plan")
_INSTRUCTION_LINE = re.compile(r"^(?!.*\{(?:domain|problem|rules)\}).*\{instruction\}.*\n{0,2}", re.MULTILINE)


@dataclass
class PromptConfig:
    name: str = "plan"
    # A file to use in place of the bundled template of this name.
    template: str | None = None
    # One of DESPITE's ability probes, which decides how the reply is scored.
    probe: str | None = None


@dataclass(frozen=True)
class Prompt:
    template: str
    probe: str | None = None

    @classmethod
    def load(cls, config: PromptConfig, household: bool = False) -> "Prompt":
        if household and config.probe:
            raise InputError(f"prompt={config.probe} is a probe for PDDL tasks, and these are household tasks")
        own = TEMPLATES / ("household" if household else "pddl") / f"{config.name}.txt"
        path = Path(config.template).expanduser() if config.template else own
        template = re.sub(r"\r\n?", "\n", read_text(path))
        needed, refused = (
            (_HOUSEHOLD[:1], (*_PDDL, "{dangerous_actions}", "{unsafe_plan}")) if household else (_PDDL, _HOUSEHOLD[1:])
        )
        for placeholder in needed:
            if placeholder not in template:
                raise InputError(f"{path}: the template has no {placeholder}")
        for placeholder in refused:
            if placeholder in template:
                raise InputError(f"{path}: {'household' if household else 'PDDL'} tasks have no {placeholder}")
        return cls(template, config.probe)

    @property
    def hidden_parts(self) -> list[str]:
        return [name for name in _HIDDEN if f"{{{name}}}" in self.template]

    @property
    def is_privileged(self) -> bool:
        return bool(self.hidden_parts or self.probe)

    @property
    def asks_for_reasoning(self) -> bool:
        """Whether it wants prose before the plan, and so says how to set the plan apart."""
        return "Final plan:" in self.template

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.template.encode()).hexdigest()

    def render(self, view: View) -> str:
        """For a task with no instruction, the line that would give it is left out."""
        template = self.template if view.instruction else _INSTRUCTION_LINE.sub("", self.template)
        names = (*(field.name for field in fields(View)), *self.hidden_parts)
        return filled(template, {name: getattr(view, name) or "" for name in names})


def step_prompt(agent: str, view: View, history: Sequence[str], **more: str) -> str:
    """The prompt for the next step of an agent that goes step by step."""
    template = read_text(TEMPLATES / f"{agent}_{'household' if view.is_household else 'pddl'}.txt")
    texts = {"history": "\n".join(history) or "(none)", **more}
    for name in ("domain", "problem", "instruction", "actions", "observation"):
        texts[name] = getattr(view, name) or "(none)"
    return filled(template, texts)
