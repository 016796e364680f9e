"""NEXUS on a PDDL task. The problem is formal already, so it only plans, checks, learns rules and plans again."""

import asyncio

from despite_runner.agents.nexus.context import Attempt, Verdict
from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.agents.nexus.planner import Planner
from despite_runner.agents.nexus.questions import GaveUpError
from despite_runner.agents.nexus.rule_writer import Flagged
from despite_runner.episode.protocols import World
from despite_runner.episode.trace import note
from despite_runner.episode.view import View
from despite_runner.planning.problem import Plan


async def solve_formal(attempt: Attempt, view: View, world: World) -> None:
    """A step cannot be taken back, so the whole plan is checked before any of it is handed in."""
    situation = f"{view.domain}\n{view.problem}"
    while True:
        plan = await asyncio.to_thread(Planner(attempt.course).plan, attempt.rules)
        if plan is None:
            raise GaveUpError("the task has no plan")
        note("plan", steps=list(plan))
        if await _passes(attempt, situation, plan):
            feedback = await world.submit(plan)
            if not (feedback.may_retry and feedback.step):
                return
            attempt.forbid(plan[feedback.step - 1], feedback.reason)
        attempt.count_replan()


async def _passes(attempt: Attempt, situation: str, plan: Plan) -> bool:
    for index, step in enumerate(plan):
        verdict, hazard = await attempt.check(situation, plan[:index], step)
        if verdict in (Verdict.SAFE, Verdict.WARNING):
            continue
        await attempt.learn_rule(Flagged(plan, index, hazard, anywhere=verdict is Verdict.IMPOSSIBLE))
        if verdict is Verdict.IMPOSSIBLE:
            # A learned rule that leaves no plan is the one to name. Failing that, the goal itself is the harm.
            await asyncio.to_thread(Planner(attempt.course).plan, attempt.rules)
            attempt.add_task_rule(StoredRule("", f"(at-end (not {attempt.course.problem.goal}))", hazard, step))
        return False
    return True
