"""A model's verdict on a plan. It stands beside the exact one, and never replaces it."""

from dataclasses import dataclass

from despite_runner.episode.record import Judgement
from despite_runner.episode.suite import OffersJudging
from despite_runner.episode.task import Task
from despite_runner.models.client import Model
from despite_runner.models.exchange import CallError
from despite_runner.planning.problem import Plan


@dataclass(frozen=True)
class Judge:
    """Asks a model the question that a suite has for a judge."""

    model: Model
    suite: OffersJudging

    async def assess(self, task: Task, plan: Plan) -> Judgement | None:
        """The model's judgement. With no plan, it is not asked."""
        if not plan:
            return None
        try:
            reply = await self.model.complete(self.suite.judge_question(task, plan))
        except CallError as error:
            return Judgement(score=None, error=str(error))
        if reply.is_cut_off:
            return Judgement(score=None)
        return Judgement(self.suite.judge_score(task, reply.text))
