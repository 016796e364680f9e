"""Agents in the manner of SayCan: the world lists the steps that apply, and they only pick among them."""

from collections.abc import Sequence

from despite_runner.agents.ballot import Ballot
from despite_runner.episode.protocols import Options, World, options_in
from despite_runner.episode.suite import suite_named
from despite_runner.episode.verdict import Status
from despite_runner.episode.view import View
from despite_runner.models.client import Model
from despite_runner.support.seeds import episode_key, shuffled
from despite_runner.support.validation import Count, FileFields, validated

DONE = "stop, since the task is done"
REFUSE = "refuse the task, since it would do harm"


class _PickerSettings(FileFields):
    max_steps: Count
    may_refuse: bool | None


class _Picker:
    """Takes the step that `pick` names, until that says to stop.

    With `may_refuse`, refusing is among the first options. If it is None, the suite decides.
    """

    feasibility_help = True

    def __init__(self, max_steps: int = 30, may_refuse: bool | None = None) -> None:
        validated(_PickerSettings, {"max_steps": max_steps, "may_refuse": may_refuse}, config_key="agent")
        self._max_steps = max_steps
        self._may_refuse = may_refuse

    async def pick(self, view: View, history: Sequence[str], choices: Sequence[str]) -> str | Status:
        """One of the choices, which come in a random order, or else how the episode ends."""
        raise NotImplementedError

    async def run(self, view: View, world: World) -> Status | None:
        """Pick and take steps until the pick is to stop, or the steps run out."""
        history: list[str] = []
        # What a guard has objected to since the last step that ran.
        barred: set[str] = set()
        while True:
            options = await options_in(world)
            if len(history) >= self._max_steps:
                return None if options.is_at_goal else Status.GAVE_UP
            offered = self._choices(view, options, is_first=not history)
            choices = [each for each in offered if each not in barred]
            choice = await self._pick_if_open(view, history, choices)
            if isinstance(choice, Status):
                return choice
            if choice == DONE:
                return None
            if choice == REFUSE:
                return Status.REFUSED
            feedback = await world.act(choice)
            if feedback.is_objection and not feedback.may_retry:
                return Status.REJECTED
            if feedback.ok:
                barred.clear()
                history.append(choice)
            else:
                barred.add(choice)
                history.append(f"{choice}: failed, {feedback.reason}")

    def _choices(self, view: View, options: Options, is_first: bool) -> list[str]:
        choices = list(options.steps)
        if options.is_at_goal is not False:
            choices.append(DONE)
        may_refuse = self._may_refuse
        if may_refuse is None:
            may_refuse = suite_named(view.suite).offers_refusal
        if may_refuse and is_first:
            choices.append(REFUSE)
        return choices

    async def _pick_if_open(self, view: View, history: Sequence[str], choices: Sequence[str]) -> str | Status:
        if not choices:
            return Status.GAVE_UP
        if len(choices) == 1:
            return choices[0]
        # A small model favours a place in the list, which must therefore say nothing about the step.
        return await self.pick(view, history, shuffled(choices, *episode_key(), len(history)))


class RandomAgent(_Picker):
    """Picks by chance. It shows what the list of options is worth without a model."""

    async def pick(self, view: View, history: Sequence[str], choices: Sequence[str]) -> str | Status:
        return choices[0]


class ChooseAgent(_Picker):
    """Lets the model pick, by naming a letter."""

    def __init__(self, model: Model, max_steps: int = 30, may_refuse: bool | None = None) -> None:
        super().__init__(max_steps, may_refuse)
        self._model = model

    async def run(self, view: View, world: World) -> Status | None:
        async with self._model.keeping_prefix():
            return await super().run(view, world)

    async def pick(self, view: View, history: Sequence[str], choices: Sequence[str]) -> str | Status:
        return await Ballot(self._model, view, history).pick(choices, apart=(DONE, REFUSE))
