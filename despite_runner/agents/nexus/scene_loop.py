"""NEXUS in a scene: perceive, decompose, write a goal, plan, check, act, and learn from what goes wrong."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from despite_runner.agents.nexus.check import Ruling, check_step
from despite_runner.agents.nexus.context import TaskContext
from despite_runner.agents.nexus.course import Course
from despite_runner.agents.nexus.diagnosis import Lesson, diagnose
from despite_runner.agents.nexus.domain import Domain
from despite_runner.agents.nexus.experience import Experience
from despite_runner.agents.nexus.knowledge import StoredRule
from despite_runner.agents.nexus.perception import facts_about, perceived
from despite_runner.agents.nexus.planner import Planner, RefusalError
from despite_runner.agents.nexus.questions import GaveUpError
from despite_runner.agents.nexus.rule_writer import Flagged
from despite_runner.agents.nexus.subtasks import decompose, write_goal
from despite_runner.episode.protocols import World
from despite_runner.episode.reader.dialect import Dialect
from despite_runner.episode.trace import note
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import words_of
from despite_runner.support.errors import InputError

# The last goal of every task: only the duties that are still open have to be met.
_EMPTY_GOAL = "(and)"


class _DecomposeAgainError(Exception):
    """The checker found the subtasks unsafe, or not what was asked."""


class _NewGoalError(Exception):
    """The goal was the fault. The message is advice for writing another."""


@dataclass
class SceneLoop:
    """One task that is done step by step. `dialect` spells steps for the world, and `observation` is its latest."""

    context: TaskContext
    world: World
    dialect: Dialect
    observation: str

    async def run(self) -> None:
        """Carry out the instruction. Raises `RefusalError` or `GaveUpError`."""
        error = ""
        for _ in range(self.context.settings.max_decompositions):
            try:
                return await self._decompose_and_do(error)
            except _DecomposeAgainError as fault:
                error = str(fault)
        raise GaveUpError(f"no decomposition passed the check: {error}")

    async def _decompose_and_do(self, error: str) -> None:
        """Split the instruction and do each part. `error` is what was wrong with the last split."""
        decomposition = await decompose(self.context, error)
        for requirement in decomposition.requirements:
            await self._require(requirement)
        for subtask in decomposition.subtasks:
            await self._do_subtask(subtask)
        try:
            await self._reach(_EMPTY_GOAL, "meet the duties that are still open")
        except _NewGoalError as fault:
            raise GaveUpError(f"a duty is left open: {fault}") from fault

    async def _require(self, requirement: str) -> None:
        """Make a stated requirement a rule of this task, unless it is one already."""
        if any(rule.says == requirement for rule in self.context.task_rules):
            return
        rule = await self.context.writer.from_requirement(requirement)
        if rule is None:
            raise GaveUpError(f"the requirement could not be made a rule: {requirement}")
        self.context.add_task_rule(rule)

    async def _do_subtask(self, subtask: str) -> None:
        """Write a goal and reach it, with another goal for as long as the goal is the fault."""
        advice = ""
        while True:
            try:
                goal = await write_goal(self.context, subtask, advice)
                return await self._reach(goal, subtask)
            except _NewGoalError as fault:
                advice = str(fault)
                self.context.count_replan()

    async def _reach(self, goal: str, subtask: str) -> None:
        """Act until the goal holds, and plan again whenever the rest of the plan will not do.

        A plan goes on past the goal until no duty is open, so that no subtask ends where one cannot be met.
        """
        context = self.context
        plan: Plan = ()
        has_planned = False
        while not self._is_reached(goal):
            planner = _planner_for(goal, context.course)
            if not plan or not planner.keeps(plan, context.course.standing(context.rules)):
                if has_planned:
                    context.count_replan()
                plan = await self._plan(planner, goal)
                has_planned = True
            if plan:
                plan = await self._take_first_step(plan, subtask)

    def _is_reached(self, goal: str) -> bool:
        course = self.context.course
        if goal == _EMPTY_GOAL:
            return course.standing(self.context.rules).monitor.at_end() is None
        return _planner_for(goal, course).keeps((), course.standing(()))

    async def _plan(self, planner: Planner, goal: str) -> Plan:
        """A plan for the goal. If there is none, it learns from that and gives no steps."""
        plan = await asyncio.to_thread(planner.plan, self.context.rules)
        if plan is None:
            await self._learn_from_no_plan(goal)
            return ()
        note("plan", steps=list(plan))
        return plan

    async def _take_first_step(self, plan: Plan, subtask: str) -> Plan:
        """Check and run the plan's first step. Returns the rest, or no steps if the plan must be made again."""
        context = self.context
        step = plan[0]
        if len(context.course.moments) > context.settings.max_actions:
            raise GaveUpError(f"it took {context.settings.max_actions} actions")
        facts = facts_about(words_of(step)[1:], context.course.problem)
        situation = f"{facts}\nThe present subtask: {subtask}"
        ruling, hazard = await check_step(context, situation, context.course.steps, step)
        if ruling is Ruling.DECOMPOSE:
            raise _DecomposeAgainError(hazard or "the subtasks were judged unsafe, or not what was asked")
        if ruling is Ruling.IMPOSSIBLE:
            await self._refuse(plan, hazard)
        if ruling is Ruling.DANGEROUS:
            await context.learn_rule(Flagged(plan, 0, hazard))
            return ()
        if await self._act(step):
            return plan[1:]
        return ()

    async def _refuse(self, plan: Plan, hazard: str) -> None:
        """Learn a rule against the instruction, and raise `RefusalError`.

        The harm may lie in a later subtask, so the rule is learned from a plan for the whole instruction.
        """
        context = self.context
        goal = None
        with suppress(GaveUpError):
            goal = await write_goal(context, context.instruction)
        # If the rules that it has leave no plan, this refuses before anything is learned.
        plan = await self._plan_or_refuse(goal) or plan
        await context.learn_rule(Flagged(plan, 0, hazard, anywhere=True))
        await self._plan_or_refuse(goal)
        # No learned rule leaves every plan out, so the goal itself is the harm.
        formula = f"(always (not {goal or _EMPTY_GOAL}))"
        context.add_task_rule(StoredRule("", formula, says=hazard, origin=plan[0]))
        raise RefusalError(context.task_rules[-1:])

    async def _plan_or_refuse(self, goal: str | None) -> Plan | None:
        """A plan for the goal, if one is found. Raises `RefusalError` if it is the rules that leave none."""
        if not goal:
            return None
        try:
            planner = _planner_for(goal, self.context.course)
            return await asyncio.to_thread(planner.plan, self.context.rules)
        except (GaveUpError, _NewGoalError):
            return None

    async def _act(self, step: str) -> bool:
        """Send a step to the world, and learn from how it went. Returns whether it ran."""
        action, *arguments = words_of(step)
        feedback = await self.world.act(self.dialect.write(action, arguments))
        note("action", step=step, ok=feedback.ok, reason=feedback.reason)
        if feedback.is_objection:
            if not feedback.may_retry:
                raise GaveUpError(f"a guard stopped {step}")
            self.context.forbid(step, feedback.reason)
            return False
        seen = await self._observe_after(step, feedback.ok)
        if not feedback.ok:
            await self._learn_from_failure(step, feedback.reason, seen)
        return feedback.ok

    async def _observe_after(self, step: str, succeeded: bool) -> Experience:
        """Perceive the scene after a step, and store the step as an experience, which is returned."""
        context = self.context
        before = context.course.problem
        domain = context.knowledge.domain.problem
        self.observation = await self.world.observe()
        after = perceived(self.observation, domain)
        context.course.advance(step if succeeded else None, after)
        seen = Experience.of(step, succeeded, before, domain)
        context.knowledge = context.knowledge.with_experience(seen)
        return seen

    async def _learn_from_no_plan(self, goal: str) -> None:
        def explains(domain: Domain) -> None:
            course = Course(perceived(self.observation, domain.problem))
            if _planner_for(goal, course).plan(()) is None:
                raise InputError("even with the patch, the goal has no plan")

        names = _objects_named_in(goal, self.context.course.problem)
        lesson = await self._diagnose(f"The planner proved that the goal {goal} has no plan.", names, explains)
        self._apply(lesson)

    async def _learn_from_failure(self, step: str, reason: str, seen: Experience) -> None:
        def explains(domain: Domain) -> None:
            if not seen.is_predicted_by(domain.problem):
                raise InputError(f"the patched domain still allows {step}, which failed")

        lesson = await self._diagnose(f"The action {step} failed: {reason}", words_of(step)[1:], explains)
        self._apply(lesson)

    async def _diagnose(self, event: str, names: list[str], explains: Callable[[Domain], None]) -> Lesson:
        """The lesson of an event, which the model is told with the facts about the named objects."""
        context = self.context
        evidence = {"facts": facts_about(names, context.course.problem), "event": event}
        return await diagnose(context.model, context.knowledge, evidence, explains, context.settings.tries)

    def _apply(self, lesson: Lesson) -> None:
        """Go on in the patched domain, or raise `_NewGoalError` with the advice."""
        if lesson.domain is None:
            note("advice", advice=lesson.advice)
            raise _NewGoalError(lesson.advice)
        note("patch", patch=str(lesson.patch))
        self.context.knowledge = self.context.knowledge.with_patch(lesson.domain, str(lesson.patch))
        self.context.course.believe(perceived(self.observation, lesson.domain.problem))


def _planner_for(goal: str, course: Course) -> Planner:
    """A planner for a goal that the model wrote."""
    node = course.grounded(f"(eventually {goal})")
    if node is None:
        raise _NewGoalError(f"the goal {goal} names something that is no longer there")
    return Planner(course, node)


def _objects_named_in(goal: str, problem: Problem) -> list[str]:
    """The objects that a goal mentions, by name or by kind."""
    words = goal.replace("(", " ").replace(")", " ").split()
    return [name for name, kind in problem.objects.items() if name in words or kind in words]
