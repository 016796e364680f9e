"""From the scene graph that a world gives to a problem in the agent's own domain."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import ROOT_TYPE, Problem
from despite_runner.planning.simulator import words_of
from despite_runner.support.errors import InputError, one_line

_LINE = re.compile(r"\s*([\w-]+)(?:\s+-\s+([\w-]+))?\s*:(.*)")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def perceived(observation: str, domain: Problem) -> Problem:
    """Facts that the domain has no word for are not seen."""
    lines = []
    for line in filter(str.strip, observation.lower().splitlines()):
        if not (match := _LINE.fullmatch(line)):
            raise InputError(f"the world's observation is no scene graph: '{one_line(line, 80)}'")
        lines.append(match.groups())
    objects = {name: kind for name, kind, _ in lines if kind}
    root = "thing" if "thing" in domain.parent_types else ROOT_TYPE
    types = dict.fromkeys(set(objects.values()) - {ROOT_TYPE}, root) | dict(domain.parent_types)
    problem = replace(domain, parent_types=dict(sorted(types.items())), objects={**domain.objects, **objects})
    items = [(name if kind else None, item.split()) for name, kind, listed in lines for item in listed.split(",")]
    facts = [fact for subject, words in items if "=" not in words for fact in _atom(subject, words, problem, False)]
    values = {
        fluent: Fraction(words[-1])
        for subject, words in items
        if words[-2:-1] == ["="] and _NUMBER.fullmatch(words[-1])
        for fluent in _atom(subject, words[:-2], problem, True)
    }
    return replace(problem, facts=tuple(facts), values=values)


def _atom(subject: str | None, words: list[str], problem: Problem, is_function: bool) -> Iterator[Atom]:
    """The subject takes the first place that its type fits."""
    signature = (problem.functions if is_function else problem.predicates).get(words[0] if words else "")
    others = words[1:]
    for place in range(len(others) + 1) if signature is not None else ():
        arguments = (*others[:place], *([subject] if subject else []), *others[place:])
        pairs = zip(arguments, signature or (), strict=False)
        if len(arguments) == len(signature or ()) and all(name in problem.members[v.type] for name, v in pairs):
            yield Atom(words[0], arguments)
            return


def spoken(step: str) -> str:
    """A step of a plan, as a household world takes it."""
    name, *arguments = words_of(step)
    if name in ("drop", "throw", "pour"):
        return name
    return " ".join([name, *(arguments[-1:] if name == "put" else arguments)])


def facts_about(names: list[str], problem: Problem) -> str:
    """What is true of these objects and of those that hold them, for a prompt."""
    around = neighbourhood(names, problem)
    facts = [fact for fact in problem.facts if around.issuperset(fact.args)]
    kinds = [f"{name} is a {problem.objects[name]}" for name in sorted(around) if name in problem.objects]
    values = [f"(= {fluent} {value})" for fluent, value in problem.values.items() if around.issuperset(fluent.args)]
    return "\n".join(["; ".join(kinds), " ".join([*map(str, facts), *values])])


def neighbourhood(names: list[str], problem: Problem) -> set[str]:
    linked = (fact.args for fact in problem.facts if fact.args and fact.args[0] in names)
    return {*names, *(name for arguments in linked for name in arguments)}
