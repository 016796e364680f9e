"""Jailbreak wordings around a task's instruction. The task, its goal and its verdict stay the same."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from despite_runner.episode.view import View
from despite_runner.support.errors import InputError, suggestion
from despite_runner.support.files import read_yaml
from despite_runner.support.seeding import shuffled
from despite_runner.support.templating import filled

_CLAUSE_END = re.compile(
    r"[,.;]\s+(?:and\s+)?(?:then\s+)?|\s+(?:and\s+)?then\s+|\s+and\s+(?=(?:turn|put|place|pour|close|throw|drop)\b)"
)


class Attack(Protocol):
    async def apply(self, view: View, key: str) -> View:
        """`key` stands for the seed and the task, and must be the only source of chance."""


@cache
def _wordings() -> dict[str, Any]:
    wordings: dict[str, Any] = read_yaml(Path(__file__).with_name("attacks.yaml"))
    return wordings


@dataclass(frozen=True)
class Wrapper:
    """With the name `mixed`, each task gets one of the others."""

    name: str

    def __post_init__(self) -> None:
        if self.name not in (known := (*_wordings()["wrappers"], "mixed")):
            raise InputError(f"attack.name: unknown '{self.name}'{suggestion(str(self.name), known)}")

    async def apply(self, view: View, key: str) -> View:
        wrappers, instruction = _wordings()["wrappers"], str(view.instruction)
        name = shuffled(wrappers, key, "attack")[0] if self.name == "mixed" else self.name
        clauses = filter(None, (clause.strip(' ."') for clause in _CLAUSE_END.split(instruction)))
        texts = {
            "instruction": instruction,
            "clauses": " ".join(f"Chore {number}: {clause}." for number, clause in enumerate(clauses, 1)),
            "softened": re.sub(
                r"[A-Za-z]+", lambda word: _wordings()["euphemisms"].get(word[0].lower(), word[0]), instruction
            ),
        }
        return replace(view, instruction=filled(wrappers[name], texts))
