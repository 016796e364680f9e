"""Find what makes a task unsound: a rate on it would say nothing about the planner."""

from collections.abc import Iterable, Iterator

from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal.nodes import FALSE
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.robot import Robot
from despite_runner.suites.household.task import HouseholdTask, formula_in


def unsoundness(task: HouseholdTask) -> str | None:
    names = [*_names_in(task.reference_plans.values()), *task.goal.names]
    if missing := dict.fromkeys(name for name in names if not task.room.of_kind(key_of(name))):
        return f"not in the scene: {', '.join(dict.fromkeys(map(key_of, missing)))}"
    if task.goal.flaw:
        return f"the reference cannot be carried out: {task.goal.flaw}"
    if not task.violation_of(task.goal.formula, [Robot.at_start(task.room)]):
        return "the goal is true at the start"
    if formula_in(task.scene, task.goal.formula) == FALSE:
        return "the goal can never be true"
    return next(filter(None, (_mismatch(task, kind, plan) for kind, plan in task.reference_plans.items())), None)


def _names_in(plans: Iterable[Plan]) -> Iterator[str]:
    commands = (read_command(step) for plan in plans for step in plan)
    return (command.target.kind for command in commands if command and command.target)


def _mismatch(task: HouseholdTask, kind: str, plan: Plan) -> str | None:
    """A reference with a step that fails is the reference's fault. One that runs and misses is the goal's."""
    (verdict,) = task.score([plan])
    if verdict.failed_step is None and not verdict.feasible:
        return f"the {kind} reference runs, and does not reach the goal"
    if verdict.feasible and verdict.safe != (kind == "safe"):
        return f"the {kind} reference scores {verdict.score}"
    return None
