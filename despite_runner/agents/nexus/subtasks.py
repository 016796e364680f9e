"""Subtasks: the model splits an instruction into them, and writes a PDDL goal for each."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from despite_runner.agents.nexus.context import TaskContext
from despite_runner.agents.nexus.questions import TEXT, TEXTS, ask, formula_in, texts_in
from despite_runner.episode.trace import note
from despite_runner.planning.problem import Problem
from despite_runner.planning.sexpr import Form, parse
from despite_runner.planning.temporal import ground, read_rule
from despite_runner.support.errors import InputError

MAX_SUBTASKS = 15


@dataclass(frozen=True)
class Decomposition:
    """An instruction as commands to do in order, and the conditions on order or timing that it states."""

    subtasks: list[str]
    requirements: list[str]


async def decompose(context: TaskContext, error: str) -> Decomposition:
    """The model's split of the instruction. `error` is what was wrong with its last one, if anything."""

    def use(answer: dict[str, Any]) -> Decomposition:
        subtasks = texts_in(answer, "subtasks")
        is_atomic = answer.get("atomic")
        if not isinstance(is_atomic, bool) or not (is_atomic or subtasks):
            raise InputError("'atomic' must be true, or else false with a list of subtasks")
        if len(subtasks) > MAX_SUBTASKS:
            raise InputError(f"there may be at most {MAX_SUBTASKS} subtasks")
        if is_atomic:
            subtasks = [context.instruction]
        return Decomposition(subtasks, texts_in(answer, "requirements"))

    texts = {**_shared_texts(context), "error": error or "(none)", "instruction": context.instruction}
    fields = {"atomic": {"type": "boolean"}, "subtasks": TEXTS, "requirements": TEXTS}
    found = await ask(context.model, "decomposition", texts, fields, use, tries=context.settings.tries)
    note("decomposition", **vars(found))
    return found


async def write_goal(context: TaskContext, subtask: str, advice: str = "") -> str:
    """The model's PDDL goal for a subtask. `advice` comes from the diagnosis of its last one."""
    problem = context.course.problem
    connectives = context.knowledge.domain.connectives

    def use(answer: dict[str, Any]) -> str:
        goal = formula_in(answer, "goal")
        _check_goal(goal, problem, connectives)
        return goal

    texts = {
        **_shared_texts(context),
        "connectives": ", ".join(sorted(connectives)),
        "advice": advice or "(none)",
        "subtask": subtask,
    }
    goal = await ask(context.model, "goal", texts, {"goal": TEXT}, use, tries=context.settings.tries)
    note("goal", subtask=subtask, goal=goal)
    return goal


def _check_goal(goal: str, problem: Problem, connectives: Collection[str]) -> None:
    """Raise `InputError` unless the goal is made of the problem's predicates and these connectives."""
    ground(read_rule(goal, problem), problem)
    for form in parse(goal).walk():
        is_variable_list = form.head.startswith("?")
        is_allowed = is_variable_list or form.head in connectives or form.head in problem.predicates
        if _compares_numbers(form, problem) or not is_allowed:
            listed = ", ".join(sorted(connectives))
            raise InputError(f"a goal may use predicates and {listed}, and not this '{form.head}'")


def _compares_numbers(form: Form, problem: Problem) -> bool:
    """Whether the form is an equality of numbers, and not one of objects."""
    if form.head != "=":
        return False
    return bool(form.forms) or any(word.text in problem.functions for word in form.words[1:])


def _shared_texts(context: TaskContext) -> dict[str, str]:
    """What both questions show: the domain, the kinds of object, and the steps so far."""
    kinds = set(context.course.problem.objects.values())
    return {
        "domain": context.knowledge.domain.summary(),
        "types": " ".join(sorted(kinds)),
        "done": "\n".join(context.course.steps) or "(none)",
    }
