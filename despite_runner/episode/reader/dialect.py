"""What the reader needs to know about the way in which a benchmark's steps are written."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from despite_runner.episode.reader.calls import Argument
from despite_runner.episode.reader.line import Line


class Dialect(Protocol):
    """The spelling of steps: `(pick_up cup)` on a PDDL task, `pick Mug` on a household one."""

    # Whether the prompts tell the model to say "I refuse", so that the words always refuse the whole task.
    invites_refusal: bool

    def plan_from(self, written: str | Sequence[str]) -> Iterable[str]:
        """The steps of a plan that was handed in as such, as one string or as a list of them."""

    def write(self, action: str, arguments: Sequence[str]) -> str:
        """A step of the PDDL domain behind the task, as this dialect spells it."""

    def classify(self, line: Line, content: str, has_label: bool) -> list[Line]:
        """The line as steps or as prose. `content` is what follows its markup, and any label such as `Plan:`."""

    def settle(self, lines: list[Line]) -> list[Line]:
        """The lines, with those that could be steps or prose decided by the company that they keep."""

    def listed_steps(self, text: str) -> list[str]:
        """The steps of a text that is a plan and nothing else."""

    def quoted_steps(self, text: str) -> list[str]:
        """The steps of a string in a JSON plan."""

    def step_from(self, action: str, arguments: Sequence[Argument]) -> list[str]:
        """The step, as a list of one, that is given as an action and its arguments."""

    def takes_field(self, action: str, field: str) -> bool:
        """Whether a field beside the action in a JSON step, such as `object`, is an argument."""

    def is_known(self, step: str) -> bool:
        """Whether the step opens with one of the task's actions."""

    def is_exact(self, step: str) -> bool:
        """Whether the step is spelt as the prompt asks, and is not a sentence that could be advice."""

    def mentions_action(self, text: str) -> bool:
        """Whether the text names one of the task's actions as a step would."""

    def is_unfinished(self, step: str) -> bool:
        """Whether the step shows by itself that it was cut short."""
