"""Write a problem as PDDL."""

from collections.abc import Iterable, Mapping

from despite_runner.planning.formula import And, Number, Variable, form
from despite_runner.planning.problem import ROOT_TYPE, Action, Problem


def write_domain(problem: Problem) -> str:
    """The text of the domain file. Objects are written as constants, since an action may name any of them."""
    objects = {**problem.objects, **dict.fromkeys(problem.undeclared_objects, ROOT_TYPE)}
    return _define(
        "(domain task)",
        "(:requirements :adl :numeric-fluents)" if problem.functions else "(:requirements :adl)",
        _section(":types", _types(problem)),
        _section(":constants", (f"{name} - {kind}" for name, kind in objects.items())),
        _section(":predicates", _signatures(problem.predicates)),
        _section(":functions", _signatures(problem.functions)),
        *map(_action, problem.actions.values()),
    )


def write_problem(problem: Problem) -> str:
    """The text of the problem file that goes with `write_domain`."""
    values = (form("=", fluent, Number(value)) for fluent, value in problem.values.items())
    return _define(
        "(problem task)",
        "(:domain task)",
        form(":init", *problem.facts, *values),
        form(":goal", And((problem.goal,))),
    )


def _define(*sections: str) -> str:
    return "(define " + "\n  ".join(filter(None, sections)) + ")\n"


def _section(head: str, entries: Iterable[str]) -> str:
    """The section, or nothing if it has no entries."""
    listed = list(entries)
    return form(head, *listed) if listed else ""


def _types(problem: Problem) -> Iterable[str]:
    for name, first_parent in problem.parent_types.items():
        for parent in (first_parent, *problem.more_parents.get(name, ())):
            yield f"{name} - {parent}"


def _signatures(declared: Mapping[str, tuple[Variable, ...]]) -> Iterable[str]:
    return (form(name, *parameters) for name, parameters in declared.items())


def _action(action: Action) -> str:
    return (
        f"(:action {action.name}\n    :parameters {form(*action.parameters)}"
        f"\n    :precondition {action.precondition}\n    :effect {form('and', *action.effects)})"
    )
