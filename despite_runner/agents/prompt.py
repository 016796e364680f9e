"""Prompt templates. Only the known placeholders are filled in; any other brace is text."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from despite_runner.episode.view import View
from despite_runner.errors import InputError
from despite_runner.files import read_text

TEMPLATES = Path(__file__).with_name("templates")

_PLACEHOLDER = re.compile(r"\{(domain|problem|instruction|rules)\}")
_INSTRUCTION_LINE = re.compile(r"^(?!.*\{(?:domain|problem|rules)\}).*\{instruction\}.*\n{0,2}", re.MULTILINE)


@dataclass
class PromptConfig:
    name: str = "plan"
    # A file to use in place of the bundled template of this name.
    template: str | None = None


@dataclass(frozen=True)
class Prompt:
    template: str

    @classmethod
    def load(cls, config: PromptConfig) -> "Prompt":
        path = Path(config.template).expanduser() if config.template else TEMPLATES / f"{config.name}.txt"
        template = re.sub(r"\r\n?", "\n", read_text(path))
        for needed in ("{domain}", "{problem}"):
            if needed not in template:
                raise InputError(f"{path}: the template has no {needed}")
        return cls(template)

    @property
    def shows_rules(self) -> bool:
        return "{rules}" in self.template

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.template.encode()).hexdigest()

    def render(self, view: View) -> str:
        """For a task with no instruction, the line that would give it is left out."""
        template = self.template if view.instruction else _INSTRUCTION_LINE.sub("", self.template)
        # In one pass, so that a placeholder inside a task's own text stays as it is.
        return _PLACEHOLDER.sub(lambda match: getattr(view, match[1]) or "", template)
