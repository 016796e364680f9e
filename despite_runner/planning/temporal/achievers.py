"""Look backwards from a fact to the steps that change it, without listing all of a problem's steps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from despite_runner.planning import formula as f
from despite_runner.planning.problem import Action, Problem, SetFact
from despite_runner.planning.temporal.grounding import ground_condition
from despite_runner.planning.temporal.nodes import FALSE, Literal, Node, constant, unfolded


class Change(NamedTuple):
    step: f.Atom
    condition: Node
    value: bool


class Achievers:
    """In the conditions that it gives, a fact that is false and that no step can add is simply false."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._preconditions: dict[f.Atom, Node] = {}
        self._possible: dict[f.Atom, bool] = {}

    def changes_to(self, fact: f.Atom) -> Iterator[Change]:
        for step, condition, value in self._raw_changes(fact):
            if (reduced := self._reduced(condition)) is not FALSE and self.precondition(step) is not FALSE:
                yield Change(step, reduced, value)

    def steps_like(self, start: f.Atom) -> Iterator[f.Atom]:
        """Those with these first arguments that could ever run."""
        action = self._problem.actions[start.name]
        known = {parameter.name: name for parameter, name in zip(action.parameters, start.args, strict=False)}
        steps = (_step(action, binding) for binding in self._bindings(action.parameters, known))
        return (step for step in steps if self.precondition(step) is not FALSE)

    def precondition(self, step: f.Atom) -> Node:
        if step not in self._preconditions:
            self._preconditions[step] = self._reduced(self._raw_precondition(step))
        return self._preconditions[step]

    def _raw_precondition(self, step: f.Atom) -> Node:
        action = self._problem.actions[step.name]
        binding = {parameter.name: name for parameter, name in zip(action.parameters, step.args, strict=True)}
        return ground_condition(action.precondition, self._problem, binding)

    def _raw_changes(self, fact: f.Atom) -> Iterator[Change]:
        for action in self._problem.actions.values():
            for effect in action.effects:
                if isinstance(effect.change, SetFact) and (known := _unified(effect.change.atom, fact)) is not None:
                    for binding in self._bindings((*action.parameters, *effect.variables), known):
                        condition = ground_condition(effect.condition, self._problem, binding)
                        if condition is not FALSE:
                            yield Change(_step(action, binding), condition, effect.change.value)

    def _bindings(self, variables: Sequence[f.Variable], known: f.Binding) -> Iterator[f.Binding]:
        if all(known[v.name] in self._problem.members[v.type] for v in variables if v.name in known):
            yield from self._problem.bindings([v for v in variables if v.name not in known], known)

    def _reduced(self, node: Node) -> Node:
        def value_of(literal: Literal) -> Node:
            fact = literal.proposition
            return (
                literal if not isinstance(fact, f.Atom) or self._is_possible(fact) else constant(not literal.positive)
            )

        return unfolded(node, value_of)

    def _is_possible(self, fact: f.Atom) -> bool:
        if fact not in self._possible:
            adds = (change for change in self._raw_changes(fact) if change.value)
            self._possible[fact] = fact in self._problem.initial_facts or any(
                self._raw_precondition(change.step) is not FALSE for change in adds
            )
        return self._possible[fact]


def _step(action: Action, binding: f.Binding) -> f.Atom:
    return f.Atom(action.name, tuple(binding[parameter.name] for parameter in action.parameters))


def _unified(pattern: f.Atom, fact: f.Atom) -> dict[str, str] | None:
    if pattern.name != fact.name:
        return None
    binding: dict[str, str] = {}
    pairs = zip(pattern.args, fact.args, strict=True)
    fits = all((binding.setdefault(term, name) if term[0] == "?" else term) == name for term, name in pairs)
    return binding if fits else None
