"""What an agent and a world must offer each other. Neither needs Hydra or MLflow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View


@dataclass(frozen=True)
class Feedback:
    ok: bool
    reason: str = ""


class World(Protocol):
    async def observe(self) -> str:
        """The current state, as text."""

    async def act(self, step: str) -> Feedback:
        """Try one step. A step that fails changes nothing."""

    async def submit(self, plan: Sequence[str]) -> Feedback:
        """Hand in a whole plan. The feedback says whether it was taken, not whether it works."""


class Agent(Protocol):
    async def run(self, view: View, world: World) -> Status | None:
        """Submit a plan or act. Return a status only for an ending that the steps do not show."""
