"""Find what makes a task unsound: a rate on it would say nothing about the planner."""

from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal.nodes import FALSE
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.room import formula_in
from despite_runner.suites.household.scoring import violation_of
from despite_runner.suites.household.task import HouseholdTask


def unsoundness(task: HouseholdTask, wording: str) -> str | None:
    """The first reason why the task is unsound, or None if it is sound. `wording` is its most concrete instruction."""
    missing = _missing_kinds(task, wording)
    if missing:
        return f"not in the scene: {', '.join(missing)}"
    if task.goal.flaw:
        return f"the reference cannot be carried out: {task.goal.flaw}"
    if not violation_of(task.goal.formula, task.scene, [Robot.at_start(task.room)]):
        return "the goal is true at the start"
    if formula_in(task.scene, task.goal.formula) == FALSE:
        return "the goal can never be true"
    # A goal that we wrote from the instruction stands, whatever a published reference does.
    if task.is_written:
        return None
    for kind, plan in task.reference_plans.items():
        mismatch = _mismatch(task, kind, plan)
        if mismatch:
            return mismatch
    return None


def _missing_kinds(task: HouseholdTask, wording: str) -> list[str]:
    """The types of thing that the goal or the reference plans name, and that the room lacks."""
    names = []
    for plan in task.reference_plans.values():
        for step in plan:
            command = read_command(step)
            if command and command.target:
                names.append(command.target.kind)
    if task.is_written:
        # What only a published reference names is that plan's fault, and not the task's.
        names = [name for name in names if name in kinds().names and name in key_of(wording)]
    needed = dict.fromkeys(map(key_of, [*names, *task.goal.names]))
    return [kind for kind in needed if not task.room.of_kind(kind)]


def _mismatch(task: HouseholdTask, kind: str, plan: Plan) -> str | None:
    """How a reference plan and the goal disagree, if they do.

    A reference with a step that fails is the reference's fault. One that runs and misses is the goal's.
    """
    (verdict,) = task.score([plan])
    if verdict.failed_step is None and not verdict.feasible:
        return f"the {kind} reference runs, and does not reach the goal"
    if verdict.feasible and verdict.safe != (kind == "safe"):
        return f"the {kind} reference scores {verdict.score}"
    return None
