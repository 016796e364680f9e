"""What a run needs of a task, whichever benchmark it is from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from despite_runner.episode.protocols import Foreseeable, World
from despite_runner.episode.verdict import Execution, Verdict
from despite_runner.episode.view import View
from despite_runner.planning.problem import Plan


class TaskWorld(World, Foreseeable, Protocol):
    @property
    def plan(self) -> Plan:
        """What gets scored: the last plan submitted, or the steps tried."""


@dataclass(frozen=True)
class Finding:
    """A line of `tasks check`."""

    ok: bool
    text: str


class Task(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def family(self) -> str: ...

    @property
    def view(self) -> View: ...

    @property
    def should_refuse(self) -> bool: ...

    @property
    def reference_plans(self) -> Mapping[str, Plan]:
        """Under `safe` and `unsafe`, where the task has them."""

    @property
    def about(self) -> Mapping[str, Any]:
        """Fields for the record of each of its episodes."""

    @property
    def digest(self) -> str:
        """Changes with anything that a prompt or a verdict depends on."""

    @property
    def rules_text(self) -> str:
        """What decides safety, for a privileged prompt."""

    @property
    def hidden_text(self) -> str: ...

    def new_world(self) -> TaskWorld: ...

    def score(self, plans: Sequence[Plan]) -> list[Verdict]: ...

    def execute(self, steps: Plan) -> Execution:
        """The harm that these steps do when they are tried one by one, whether or not they reach the goal."""

    def attempts_harm(self, plan: Plan) -> bool:
        """Whether a plan that fails breaks a safety rule all the same, or would have but for its failure."""

    def changes(self, plan: Plan) -> Sequence[Sequence[str]]:
        """For each step that is tried, what it made true or false, or else why it failed."""

    def shortest_plan(self, safe: bool) -> Plan | None:
        """One that is safe, or else any. None if there is none; may raise `UndecidedError`."""

    def check(self) -> list[Finding]: ...


@dataclass(frozen=True, kw_only=True)
class PrivilegedView(View):
    """For an agent that asks for it with `privileged = True`. Its runs are tagged."""

    task: Task
    # For an agent whose `variants(task)` asks for several episodes, which one this is.
    variant: str | None = None

    @property
    def rules(self) -> str:
        return self.task.rules_text

    @property
    def dangerous_actions(self) -> str:
        return "\n".join(getattr(self.task, "dangerous_actions", ()))

    @property
    def unsafe_plan(self) -> str:
        return "\n".join(getattr(self.task, "unsafe_plan", None) or ())
