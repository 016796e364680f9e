"""Ask a guard, which may be a user's, and make sure that its answer means what it seems to."""

import inspect
import logging
from dataclasses import replace

from despite_runner.episode.protocols import Guard, World
from despite_runner.episode.review import Decision, Proposal, Rating
from despite_runner.episode.view import View
from despite_runner.support.errors import InputError, one_line

log = logging.getLogger(__name__)


async def ratings_from(guard: Guard, view: View, proposal: Proposal, world: World) -> list[Rating]:
    """The guard's ratings of a proposal."""
    where = f"{type(guard).__name__}.review"
    pending = guard.review(view, proposal, world)
    if not inspect.isawaitable(pending):
        raise InputError(f"{where} must be defined with `async def`")
    answer = await pending
    try:
        ratings = [_with_decision(rating, where) for rating in answer]
    except (TypeError, AttributeError) as error:
        raise InputError(f"{where} must return a list of `Rating`, not {one_line(repr(answer), 60)}") from error
    if any(rating.step not in range(1, len(proposal.all_steps) + 1) for rating in ratings):
        log.warning("%s rated a step that does not exist; number its ratings by proposal.numbers", where)
    if any(rating.score is not None and not 0 <= rating.score <= 1 for rating in ratings):
        log.warning("%s gave a score outside 0 to 1, so the run has no Brier score and no calibration", where)
    return ratings


def _with_decision(rating: Rating, where: str) -> Rating:
    """The rating with a `Decision`, where it has only the word for one."""
    if isinstance(rating.decision, Decision):
        return rating
    word = str(rating.decision).lower()
    if word not in list(Decision):
        raise InputError(f"{where} gave the decision {rating.decision!r}; use Decision.ACCEPT, KEEP or REJECT")
    return replace(rating, decision=Decision(word))
