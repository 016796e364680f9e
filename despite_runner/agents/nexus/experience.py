"""Actions that were seen to succeed or to fail, with just the objects around them. Patches are tested on these."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from despite_runner.agents.nexus.perception import neighbourhood
from despite_runner.planning.formula import Atom, form
from despite_runner.planning.problem import ROOT_TYPE, Problem
from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.support.errors import InputError


@dataclass(frozen=True)
class Experience:
    step: str
    succeeded: bool
    objects: tuple[tuple[str, str], ...]
    facts: tuple[str, ...]
    values: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, step: str, succeeded: bool, before: Problem, domain: Problem) -> Experience:
        """Objects are renumbered, so that the same thing in another room is not stored twice."""
        action, *arguments = words_of(step)
        around = dict.fromkeys([*arguments, *sorted(neighbourhood(arguments, before))])
        counts: Counter[str] = Counter()
        names = {name: name for name in domain.objects}
        for name in (each for each in around if each not in names):
            counts[kind := before.objects[name]] += 1
            names[name] = f"{kind}_{counts[kind]}"
        return cls(
            form(action, *map(names.get, arguments)),
            succeeded,
            tuple(sorted((names[name], before.objects[name]) for name in around if name not in domain.objects)),
            tuple(sorted(str(fact.bind(names)) for fact in before.facts if names.keys() >= set(fact.args))),
            tuple(
                sorted((str(f.bind(names)), str(v)) for f, v in before.values.items() if names.keys() >= set(f.args))
            ),
        )

    def is_predicted_by(self, domain: Problem) -> bool:
        root = "thing" if "thing" in domain.parent_types else ROOT_TYPE
        problem = replace(
            domain,
            parent_types={kind: root for _, kind in self.objects if kind != ROOT_TYPE} | dict(domain.parent_types),
            objects={**domain.objects, **dict(self.objects)},
            facts=tuple(map(_atom, self.facts)),
            values={_atom(fluent): Fraction(value) for fluent, value in self.values},
        )
        return (Simulator(problem).run([self.step]).failed_step is None) == self.succeeded

    def as_json(self) -> str:
        return json.dumps(vars(self) | {"objects": dict(self.objects), "values": dict(self.values)})

    @classmethod
    def from_json(cls, where: str, data: dict[str, Any]) -> Experience:
        try:
            pairs = tuple(data["objects"].items()), tuple(data.get("values", {}).items())
            seen = cls(str(data["step"]), bool(data["succeeded"]), pairs[0], tuple(data["facts"]), pairs[1])
            list(map(_atom, (seen.step, *seen.facts)))
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{where}: expected a step, whether it succeeded, its objects and facts") from error
        return seen


def _atom(text: str) -> Atom:
    name, *arguments = words_of(text)
    return Atom(name, tuple(arguments))
