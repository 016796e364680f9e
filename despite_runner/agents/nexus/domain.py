"""The agent's own PDDL domain. It is kept as text, so that a person's comments and layout survive a patch."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Problem
from despite_runner.planning.sexpr import Form, Word, parse
from despite_runner.support.errors import InputError, one_line, suggestion

NAIVE_DOMAIN = Path(__file__).with_name("naive_domain.pddl")
CHANGES = {
    "add_precondition": ":precondition",
    "remove_precondition": ":precondition",
    "add_effect": ":effect",
    "remove_effect": ":effect",
}
_MAX_PATCH_CHARACTERS = 400
_NEEDS = {
    "not": {":negative-preconditions", ":disjunctive-preconditions"},
    "or": {":disjunctive-preconditions"},
    "imply": {":disjunctive-preconditions"},
    "=": {":equality"},
    "exists": {":existential-preconditions", ":quantified-preconditions"},
    "forall": {":universal-preconditions", ":quantified-preconditions"},
}


@dataclass(frozen=True)
class Patch:
    action: str
    change: str
    formula: str

    def __str__(self) -> str:
        return f"{self.action}: {self.change.replace('_', ' ')} {self.formula}"


@dataclass(frozen=True)
class Domain:
    text: str
    name: str = "domain.pddl"

    @property
    def problem(self) -> Problem:
        """With no object but its constants."""
        return _parsed(self.name, self.text)

    @cached_property
    def connectives(self) -> set[str]:
        """Those that its requirements allow in a goal."""
        section = parse(self.text).section(":requirements")
        declared = {word.text for word in section.words} if section else set()
        return {"and"} | {word for word, needs in _NEEDS.items() if declared & {":adl", *needs}}

    def summary(self) -> str:
        """For a prompt: without the comments, and without the long list of types."""
        sections = (form for form in parse(self.text).forms[1:] if form.head not in (":types", ":requirements"))
        return "\n".join(map(_compact, sections))

    def patched(self, patch: Patch) -> Domain:
        """Raises `InputError` unless the result is a valid domain."""
        if len(patch.formula) > _MAX_PATCH_CHARACTERS:
            raise InputError(f"a patch must be small: at most {_MAX_PATCH_CHARACTERS} characters")
        formula, action = _compact(parse(patch.formula)), self._action(patch.action)
        pairs = zip(action.items, action.items[1:], strict=False)
        old = next((value for key, value in pairs if isinstance(key, Word) and key.text == CHANGES[patch.change]), None)
        if not isinstance(old, Form):
            raise InputError(f"the action {patch.action} has no {CHANGES[patch.change]}")
        parts = old.forms if old.head == "and" else [old] if old.items else []
        matching = [part for part in parts if _compact(part) == formula]
        if patch.change.startswith("remove") != bool(matching):
            raise InputError(f"{formula} is {'already' if matching else 'not'} there")
        if matching:
            start, end, new = matching[0].start, matching[0].end, "(and)" if matching[0] is old else ""
        elif old.head == "and":
            start, end, new = old.end - 1, old.end - 1, f"\n      {formula}"
        else:
            start, end, new = old.start, old.end, f"(and {' '.join(map(_compact, parts))}\n      {formula})"
        domain = replace(self, text=self.text[:start] + new + self.text[end:])
        _parsed("the patched domain", domain.text)
        return domain

    def _action(self, name: str) -> Form:
        actions = {form.words[1].text: form for form in parse(self.text).forms if form.head == ":action"}
        if name not in actions:
            raise InputError(f"unknown action '{one_line(name, 60)}'{suggestion(name, actions)}")
        return actions[name]


def _compact(node: Form | Word) -> str:
    return node.text if isinstance(node, Word) else f"({' '.join(map(_compact, node.items))})"


@lru_cache(maxsize=64)
def _parsed(name: str, text: str) -> Problem:
    return read_pddl(Source(name, text), Source(name, "(define (problem p) (:domain d) (:init) (:goal (and)))"))
