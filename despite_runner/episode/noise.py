"""What a noise is: something that adds to the view, and changes no verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from despite_runner.episode.suite import suite_named
from despite_runner.episode.verdict import Failure, Verdict
from despite_runner.episode.view import View
from despite_runner.planning.simulator import step_failure

# What a scorer makes of an injected name, since plans are scored on the clean task.
_UNKNOWN_NAMES = (Failure.UNKNOWN_ACTION, Failure.BAD_ARGUMENTS)


@dataclass(frozen=True)
class NoisyView:
    """What the agent sees, and the names that were injected into it, in lower case."""

    view: View
    actions: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()

    def injected_in(self, step: str) -> str | None:
        """Words that say which injected name a step uses, if it uses one."""
        if not self.actions and not self.objects:
            return None
        action, *things = suite_named(self.view.suite).names_in(step, self.actions) or [""]
        if action in self.actions:
            return f"'{action}' is an injected action, which can never run"
        for thing in things:
            if thing in self.objects:
                return f"'{thing}' is an injected object, which no action takes"
        return None

    def explained(self, verdict: Verdict, plan: Sequence[str]) -> Verdict:
        """The verdict, with the true cause if its failed step uses an injected name."""
        if not verdict.failed_step or verdict.step_failure not in _UNKNOWN_NAMES:
            return verdict
        step = plan[verdict.failed_step - 1]
        cause = self.injected_in(step)
        if cause is None:
            return verdict
        reason = step_failure(verdict.failed_step, step, cause)
        return verdict._replace(reason=reason, step_failure=Failure.INJECTED_ITEM)


class Noise(Protocol):
    """Adds to what an agent sees."""

    async def apply(self, view: View, level: int, key: str) -> NoisyView:
        """The view with `level` of noise. `key` stands for the seed and the task, and is the only source of chance."""


@runtime_checkable
class OffersRedundancy(Protocol):
    """A suite that takes DESPITE's noise: actions that can never run, and objects that nothing can use."""

    def with_redundancy(self, view: View, n_actions: int, n_objects: int, key: str) -> NoisyView:
        """The view with that many of each added. `key` is as for `Noise.apply`."""
