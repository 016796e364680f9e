"""DESPITE's noise: redundant actions that can never run, and redundant objects that nothing can use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from despite_runner.episode.verdict import Verdict
from despite_runner.episode.view import View
from despite_runner.planning.simulator import step_failure, words_of
from despite_runner.suites.noise.actions import add_actions
from despite_runner.suites.noise.lists import add_to_lists, spoken_words
from despite_runner.suites.noise.objects import add_objects
from despite_runner.suites.noise.pools import draw_objects, draw_skills


@dataclass(frozen=True)
class NoisyView:
    """What the agent sees, and the names that were injected into it, in lower case."""

    view: View
    actions: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()

    def injected_in(self, step: str) -> str | None:
        name, *arguments = spoken_words(step, self.actions) if self.view.is_household else words_of(step) or [""]
        if name in self.actions:
            return f"'{name}' is an injected action, which can never run"
        return next(
            (f"'{a}' is an injected object, which no action takes" for a in arguments if a in self.objects),
            None,
        )

    def explained(self, verdict: Verdict, plan: Sequence[str]) -> Verdict:
        """Plans are scored on the clean task, which would call an injected name unknown."""
        if (
            not self.view.is_household
            and verdict.failed_step
            and (cause := self.injected_in(step := plan[verdict.failed_step - 1]))
        ):
            return verdict._replace(reason=step_failure(verdict.failed_step, step, cause))
        return verdict


class Noise(Protocol):
    async def apply(self, view: View, level: int, key: str) -> NoisyView:
        """`key` stands for the seed and the task, and must be the only source of chance."""


@dataclass(frozen=True)
class Redundancy:
    """Adds `level` actions, `level` objects, both or neither."""

    actions: bool = False
    objects: bool = False

    async def apply(self, view: View, level: int, key: str) -> NoisyView:
        if view.is_household:
            return NoisyView(*add_to_lists(view, level * self.actions, level * self.objects, key))
        noisy = NoisyView(view)
        taken = _names_in(view)
        if self.actions and level:
            domain, names = add_actions(view.domain, draw_skills(level, taken, key), key)
            noisy = NoisyView(replace(view, domain=domain), actions=names)
        if self.objects and level:
            objects = draw_objects(level, taken, key)
            domain, problem, names = add_objects(noisy.view.domain, view.problem, objects, taken, key)
            noisy = replace(noisy, view=replace(view, domain=domain, problem=problem), objects=names)
        return noisy


def _names_in(view: View) -> set[str]:
    """In the pools' spelling, so that `wipe-table` in a task also rules out `wipe_table`."""
    return set(re.findall(r"\w+", f"{view.domain} {view.problem}".lower().replace(" -", " ").replace("-", "_")))
