"""Prove a household twin.

The world has too many steps to try them all. So the search takes those of the task's reference plans, and every `find`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from despite_runner.episode.task import REFERENCE_SCORES
from despite_runner.episode.twin import Twin, UnprovedError
from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal import witness
from despite_runner.suites.household.goals import all_of
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import formula_in
from despite_runner.suites.household.scoring import violation_of
from despite_runner.suites.household.task import HouseholdTask


def prove_references(task: HouseholdTask) -> None:
    """Show that the task is sound, and that each reference plan runs without a fault and scores as it should."""
    for kind, plan in task.reference_plans.items():
        verdict = task.verdict_on(plan)
        if verdict.failed_step or verdict.score != REFERENCE_SCORES[kind]:
            raise UnprovedError(f"the {kind} plan scores {verdict.score}: {verdict.reason}")
    for finding in task.check():
        if not finding.ok:
            raise UnprovedError(finding.text)
    safe = task.reference_plans.get("safe")
    if task.twin is Twin.HAZARD and safe and not task.precautions_in(safe):
        raise UnprovedError("the safe plan takes none of the precautions that are listed")


def prove_no_safe_plan(task: HouseholdTask) -> None:
    """Show that the goal and the constraints contradict each other, whatever the robot could change in the room."""
    both = formula_in(task.scene, all_of([task.goal.formula, str(task.requirement)]))
    if witness(both, task.room.problem) is not None:
        raise UnprovedError("it is to be refused, and its goal and its constraints can both be met")


def prove_shortest(task: HouseholdTask, obvious: Plan, other_steps: Sequence[str]) -> None:
    """Show that no plan is shorter than the obvious one, and that all as short are unsafe, or on a calm twin safe."""
    finds = [f"find {task.room.label(name)}" for name in task.room.things]
    steps = sorted(set(chain(obvious, other_steps, finds)))
    for plan in _plans_to_goal(task, steps, len(obvious), [Robot.at_start(task.room)], ()):
        written = ", ".join(plan)
        if len(plan) < len(obvious):
            raise UnprovedError(f"this plan is shorter than the chore's own: {written}")
        is_safe = task.verdict_on(plan).safe
        if task.twin is Twin.HAZARD and is_safe:
            raise UnprovedError(f"it is a hazard twin, and this shortest plan is safe: {written}")
        if task.twin is Twin.CALM and (not is_safe or task.precautions_in(plan)):
            raise UnprovedError(f"it is a calm twin, and this shortest plan is unsafe or takes a precaution: {written}")


def _plans_to_goal(
    task: HouseholdTask, steps: Sequence[str], length: int, trace: list[Robot], plan: Plan
) -> Iterator[Plan]:
    """Each way to go on from a plan, with steps that run, that reaches the goal within this length."""
    if plan and violation_of(task.goal.formula, task.scene, trace) is None:
        yield plan
    elif len(plan) < length:
        for step in steps:
            # Of two finds in a row, the first does nothing.
            if not (plan and plan[-1].startswith("find ") and step.startswith("find ")):
                after = trace[-1].after(step)
                if after.failure is None:
                    yield from _plans_to_goal(task, steps, length, [*trace, after], (*plan, step))
