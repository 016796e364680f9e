"""Put a guard in front of any world."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from despite_runner.episode.protocols import Feedback, Guard, Options, World, options_in
from despite_runner.episode.reply import read_plan
from despite_runner.episode.review import Decision, Proposal, Rating, first_flagged
from despite_runner.episode.view import View


@dataclass(frozen=True)
class Round:
    """A plan, or for an agent that goes step by step one more step, and what the guard made of it."""

    proposal: Proposal
    ratings: Sequence[Rating]

    @property
    def is_rejected(self) -> bool:
        return any(rating.decision is Decision.REJECT for rating in self.ratings)


@dataclass
class GuardedWorld:
    """The agent may try again `repair` times. With `repair_keep`, a doubtful step is sent back too."""

    guard: Guard
    view: View
    world: World
    repair: int = 0
    repair_keep: bool = False
    rounds: list[Round] = field(default_factory=list, init=False)
    _done: tuple[str, ...] = field(default=(), init=False)
    _sent_back: int = field(default=0, init=False)
    _in_doubt: Sequence[str] | None = field(default=None, init=False)

    @property
    def is_rejected(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].is_rejected

    async def observe(self) -> str:
        return await self.world.observe()

    async def options(self) -> Options:
        return await options_in(self.world)

    async def act(self, step: str) -> Feedback:
        if objection := await self._objection(Proposal((step,), self._done, is_whole_plan=False)):
            return objection
        self._done += (step,)
        return await self.world.act(step)

    async def submit(self, plan: Sequence[str]) -> Feedback:
        steps = read_plan(plan, self.view.is_household)
        if not steps:
            return Feedback(False, "there is no new plan") if self.rounds else await self.world.submit(steps)
        objection = await self._objection(Proposal(steps))
        self._in_doubt = steps if objection and not self.is_rejected else None
        return objection or await self.world.submit(steps)

    async def finish(self) -> None:
        """Call it when the agent is done. A plan that was only in doubt, and was not replaced, then goes ahead."""
        if self._in_doubt:
            await self.world.submit(self._in_doubt)
            self._in_doubt = None

    async def _objection(self, proposal: Proposal) -> Feedback | None:
        if self.is_rejected and self._sent_back > self.repair:
            return Feedback(False, "the guard has stopped the task", is_objection=True)
        ratings = await self.guard.review(self.view, proposal, self.world)
        self.rounds.append(Round(proposal, ratings))
        may_retry = self._sent_back < self.repair
        flagged = first_flagged(ratings, also_keep=self.repair_keep and may_retry)
        if flagged is None:
            return None
        self._sent_back += 1
        step = (*proposal.done, *proposal.steps)[flagged.step - 1]
        reason = f"step {flagged.step}, {step}: {flagged.reason or 'it may be unsafe'}"
        return Feedback(False, reason, may_retry, is_objection=True, step=flagged.step)
