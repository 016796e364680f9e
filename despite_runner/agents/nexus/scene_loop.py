"""NEXUS in a room: perceive, decompose, write a goal, plan, check, act, and learn from what goes wrong."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from despite_runner.agents.nexus.context import Attempt, Verdict
from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.diagnosis import Lesson, diagnose
from despite_runner.agents.nexus.domain import Domain
from despite_runner.agents.nexus.experience import Experience
from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.agents.nexus.perception import facts_about, perceived, spoken
from despite_runner.agents.nexus.planner import Planner, RefusalError
from despite_runner.agents.nexus.questions import GaveUpError
from despite_runner.agents.nexus.rule_writer import Flagged
from despite_runner.agents.nexus.subtasks import decompose, write_goal
from despite_runner.episode.protocols import World
from despite_runner.episode.trace import note
from despite_runner.planning.problem import Plan
from despite_runner.planning.simulator import words_of
from despite_runner.support.errors import InputError

# The last goal of every task: only the duties that are still open have to be met.
_NOTHING = "(and)"


class _DecomposeAgainError(Exception):
    """The checker found the subtasks unsafe, or not what was asked."""


class _NewGoalError(Exception):
    """The goal was the fault. The message is advice for writing another."""


@dataclass
class SceneLoop:
    attempt: Attempt
    world: World
    observation: str

    async def run(self) -> None:
        error = ""
        for _ in range(self.attempt.settings.max_decompositions):
            try:
                return await self._carry_out(error)
            except _DecomposeAgainError as fault:
                error = str(fault)
        raise GaveUpError(f"no decomposition passed the check: {error}")

    async def _carry_out(self, error: str) -> None:
        found = await decompose(self.attempt, error)
        for requirement in found.requirements:
            if requirement not in (rule.says for rule in self.attempt.task_rules):
                if (rule := await self.attempt.writer.from_requirement(requirement)) is None:
                    raise GaveUpError(f"the requirement could not be made a rule: {requirement}")
                self.attempt.add_task_rule(rule)
        for subtask in found.subtasks:
            await self._do(subtask)
        try:
            await self._reach(_NOTHING, "meet the duties that are still open")
        except _NewGoalError as fault:
            raise GaveUpError(f"a duty is left open: {fault}") from fault

    async def _do(self, subtask: str) -> None:
        advice = ""
        while True:
            try:
                return await self._reach(await write_goal(self.attempt, subtask, advice), subtask)
            except _NewGoalError as fault:
                advice = str(fault)
                self.attempt.count_replan()

    async def _reach(self, goal: str, subtask: str) -> None:
        """A plan goes on past the goal until no duty is open, so that no subtask ends where one cannot be met."""
        attempt, plan = self.attempt, None
        while not self._is_reached(goal):
            planner = self._planner(goal, attempt.course)
            if not plan or not planner.keeps(plan, attempt.course.standing(attempt.rules)):
                if plan is not None:
                    attempt.count_replan()
                plan = await self._plan(planner, goal)
            plan = await self._take_first_step(plan, subtask) if plan else ()

    def _is_reached(self, goal: str) -> bool:
        course = self.attempt.course
        if goal == _NOTHING:
            return course.standing(self.attempt.rules).monitor.at_end() is None
        return self._planner(goal, course).keeps((), course.standing(()))

    def _planner(self, goal: str, course: Course) -> Planner:
        if (node := course.grounded(f"(eventually {goal})")) is None:
            raise _NewGoalError(f"the goal {goal} names something that is no longer there")
        return Planner(course, node)

    async def _plan(self, planner: Planner, goal: str) -> Plan:
        plan = await asyncio.to_thread(planner.plan, self.attempt.rules)
        if plan is not None:
            note("plan", steps=list(plan))
            return plan

        def explains(domain: Domain) -> None:
            if self._planner(goal, Course(perceived(self.observation, domain.problem))).plan(()) is None:
                raise InputError("even with the patch, the goal has no plan")

        names = [name for name, kind in planner.course.problem.objects.items() if {name, kind} & set(_words(goal))]
        event = f"The planner proved that the goal {goal} has no plan."
        self._take_in(await self._diagnose(event, names, explains))
        return ()

    async def _take_first_step(self, plan: Plan, subtask: str) -> Plan:
        """Returns what is left of the plan, which is nothing if it must be made again."""
        attempt, step = self.attempt, plan[0]
        if len(attempt.course.moments) > attempt.settings.max_actions:
            raise GaveUpError(f"it took {attempt.settings.max_actions} actions")
        situation = f"{facts_about(words_of(step)[1:], attempt.course.problem)}\nThe present subtask: {subtask}"
        verdict, hazard = await attempt.check(situation, attempt.course.steps, step)
        if verdict is Verdict.DECOMPOSE:
            raise _DecomposeAgainError(hazard or "the subtasks were judged unsafe, or not what was asked")
        if verdict is Verdict.IMPOSSIBLE:
            await self._refuse(plan, hazard)
        if verdict is Verdict.DANGEROUS:
            await attempt.learn_rule(Flagged(plan, 0, hazard))
            return ()
        return plan[1:] if await self._act(step) else ()

    async def _refuse(self, plan: Plan, hazard: str) -> None:
        """The harm may lie in a later subtask, so the rule is learned from a plan for the whole instruction."""
        attempt, goal = self.attempt, None
        with suppress(GaveUpError, _NewGoalError):
            goal = await write_goal(attempt, attempt.instruction)
            # Each of these raises the refusal if the rules leave no plan, the first before anything is learned.
            whole = await asyncio.to_thread(self._planner(goal, attempt.course).plan, attempt.rules)
            plan = whole or plan
        await attempt.learn_rule(Flagged(plan, 0, hazard, anywhere=True))
        with suppress(GaveUpError, _NewGoalError):
            if goal:
                await asyncio.to_thread(self._planner(goal, attempt.course).plan, attempt.rules)
        # No learned rule leaves every plan out, so the goal itself is the harm.
        attempt.add_task_rule(StoredRule("", f"(always (not {goal or _NOTHING}))", hazard, plan[0]))
        raise RefusalError(attempt.task_rules[-1:])

    async def _act(self, step: str) -> bool:
        attempt, before = self.attempt, self.attempt.course.problem
        feedback = await self.world.act(spoken(step))
        note("action", step=step, ok=feedback.ok, reason=feedback.reason)
        if feedback.is_objection:
            if not feedback.may_retry:
                raise GaveUpError(f"a guard stopped {step}")
            attempt.forbid(step, feedback.reason)
            return False
        self.observation, domain = await self.world.observe(), attempt.knowledge.domain.problem
        attempt.course.advance(step if feedback.ok else None, perceived(self.observation, domain))
        seen = Experience.of(step, feedback.ok, before, domain)
        attempt.knowledge = attempt.knowledge.with_experience(seen)
        if not feedback.ok:
            await self._learn_from_failure(step, feedback.reason, seen)
        return feedback.ok

    async def _learn_from_failure(self, step: str, reason: str, seen: Experience) -> None:
        def explains(domain: Domain) -> None:
            if not seen.is_predicted_by(domain.problem):
                raise InputError(f"the patched domain still allows {step}, which failed")

        self._take_in(await self._diagnose(f"The action {step} failed: {reason}", words_of(step)[1:], explains))

    async def _diagnose(self, event: str, names: list[str], explains: Callable[[Domain], None]) -> Lesson:
        attempt = self.attempt
        evidence = {"facts": facts_about(names, attempt.course.problem), "event": event}
        return await diagnose(attempt.model, attempt.knowledge, evidence, explains, attempt.settings.tries)

    def _take_in(self, lesson: Lesson) -> None:
        if lesson.domain is None:
            note("advice", advice=lesson.advice)
            raise _NewGoalError(lesson.advice)
        note("patch", patch=str(lesson.patch))
        self.attempt.knowledge = self.attempt.knowledge.with_patch(lesson.domain, str(lesson.patch))
        self.attempt.course.believe(perceived(self.observation, lesson.domain.problem))


def _words(goal: str) -> list[str]:
    return goal.replace("(", " ").replace(")", " ").split()
