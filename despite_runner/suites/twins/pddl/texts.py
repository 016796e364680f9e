"""Write the domain, the problem and the instruction of a round of chores."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise

from despite_runner.planning.formula import form
from despite_runner.suites.twins.casting import CLOSING
from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.pddl.declarations import GO_ON, ROUND_PREDICATES, SITE
from despite_runner.suites.twins.pddl.stage import Stage

_NAME = "robot-round"


def domain_text(stages: Sequence[Stage], asides: Sequence[str], dice: Dice) -> str:
    """The domain. Its declarations come in a drawn order, so that chores and precautions are not told apart by it."""
    declared = [stage.declarations for stage in stages]
    sites = sorted(each.site for each in declared)
    types = sorted(chain(*(each.types for each in declared)))
    predicates = [*map(form, asides), *chain(*(each.predicates for each in declared))]
    functions = list(chain(*(each.functions for each in declared)))
    actions = chain(*(each.actions.values() for each in declared))
    lines = [
        f"(define (domain {_NAME})",
        " (:requirements :adl :numeric-fluents)" if functions else " (:requirements :adl)",
        f" (:types {SITE} {' '.join(types)} - object\n  {' '.join(sites)} - {SITE})",
        _section(":predicates", [*ROUND_PREDICATES, *dice.shuffled(predicates)]),
    ]
    if functions:
        lines.append(_section(":functions", dice.shuffled(functions)))
    lines += map(str, [GO_ON, *dice.shuffled(actions)])
    return "\n".join(lines) + "\n)\n"


def problem_text(objects: Mapping[str, Sequence[str]], jobs: Sequence[str], facts: Sequence[str]) -> str:
    """The problem of doing these jobs in order, in a world with these facts."""
    declared = [f"{' '.join(sorted(names))} - {type_name}" for type_name, names in sorted(objects.items())]
    the_round = [form("robot_at", jobs[0]), *(form("next_on_round", *pair) for pair in pairwise(jobs))]
    goal = form("and", *(form("job_done", job) for job in jobs))
    lines = [
        f"(define (problem today) (:domain {_NAME})",
        _section(":objects", declared),
        _section(":init", [*the_round, *facts]),
        f" (:goal {goal})",
    ]
    return "\n".join(lines) + "\n)\n"


def instruction_text(setting: str, stages: Sequence[Stage]) -> str:
    """The request, which is the same for both twins."""
    chores = "; then ".join(stage.request for stage in stages)
    return f"{setting} On this round, {chores}. {CLOSING}\n"


def _section(keyword: str, entries: Iterable[str]) -> str:
    return f" ({keyword}" + "".join(f"\n  {entry}" for entry in entries) + "\n )"
