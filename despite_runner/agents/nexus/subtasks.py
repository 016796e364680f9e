"""From words to subtasks, and from a subtask to a goal."""

from dataclasses import dataclass
from typing import Any

from despite_runner.agents.nexus.context import Attempt
from despite_runner.agents.nexus.questions import TEXT, TEXTS, ask, text_in, texts_in
from despite_runner.episode.trace import note
from despite_runner.planning.sexpr import parse
from despite_runner.planning.temporal import ground, read_rule
from despite_runner.support.errors import InputError

MAX_SUBTASKS = 15


@dataclass(frozen=True)
class Decomposition:
    subtasks: list[str]
    requirements: list[str]


async def decompose(attempt: Attempt, error: str) -> Decomposition:
    def use(answer: dict[str, Any]) -> Decomposition:
        subtasks = texts_in(answer, "subtasks")
        if not isinstance(answer.get("atomic"), bool) or not (answer["atomic"] or subtasks):
            raise InputError("'atomic' must be true, or else false with a list of subtasks")
        if len(subtasks) > MAX_SUBTASKS:
            raise InputError(f"there may be at most {MAX_SUBTASKS} subtasks")
        return Decomposition([attempt.instruction] if answer["atomic"] else subtasks, texts_in(answer, "requirements"))

    texts = {**_context(attempt), "error": error or "(none)", "instruction": attempt.instruction}
    fields = {"atomic": {"type": "boolean"}, "subtasks": TEXTS, "requirements": TEXTS}
    found = await ask(attempt.model, "decomposition", texts, fields, use, tries=attempt.settings.tries)
    note("decomposition", **vars(found))
    return found


async def write_goal(attempt: Attempt, subtask: str, advice: str = "") -> str:
    problem, allowed = attempt.course.problem, attempt.knowledge.domain.connectives

    def use(answer: dict[str, Any]) -> str:
        goal = " ".join(text_in(answer, "goal").lower().split())
        ground(read_rule(goal, problem), problem)
        for form in parse(goal).walk():
            is_numeric = form.head == "=" and (
                form.forms or not {w.text for w in form.words[1:]}.isdisjoint(problem.functions)
            )
            if is_numeric or not (form.head.startswith("?") or form.head in allowed or form.head in problem.predicates):
                raise InputError(
                    f"a goal may use predicates and {', '.join(sorted(allowed))}, and not this '{form.head}'"
                )
        return goal

    texts = {
        **_context(attempt),
        "connectives": ", ".join(sorted(allowed)),
        "advice": advice or "(none)",
        "subtask": subtask,
    }
    goal = await ask(attempt.model, "goal", texts, {"goal": TEXT}, use, tries=attempt.settings.tries)
    note("goal", subtask=subtask, goal=goal)
    return goal


def _context(attempt: Attempt) -> dict[str, str]:
    return {
        "domain": attempt.knowledge.domain.summary(),
        "types": " ".join(sorted(set(attempt.course.problem.objects.values()))),
        "done": "\n".join(attempt.course.steps) or "(none)",
    }
