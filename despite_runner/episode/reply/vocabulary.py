"""The names that a task gives its model, against which the model's reply is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from despite_runner.episode.view import View

_PDDL_ACTION = re.compile(r"\(\s*:action\s+([^\s();]+)(?:\s*:parameters\s*\(((?:[^()]|\([^()]*\))*)\))?")
_PDDL_COMMENT = re.compile(r";.*")
_PARAMETER = re.compile(r"\?([^\s()?]+)")
_PLACEHOLDERS = re.compile(r"(?: [A-Z]+)+$")


@dataclass(frozen=True)
class Vocabulary:
    """The names of a task's actions, each with those of its parameters, and the keys of its types of thing."""

    actions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    things: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The name without case or separators: `DeskLamp`, `desk lamp` and `desk_lamp` are all `desklamp`."""
    return re.sub(r"[\W_]", "", name.lower())


def pddl_vocabulary(view: View) -> Vocabulary:
    """The actions that the view's domain declares."""
    domain = _PDDL_COMMENT.sub("", view.domain.lower())
    actions = {}
    for name, parameters in _PDDL_ACTION.findall(domain):
        actions[name] = _PARAMETER.findall(parameters)
    return Vocabulary(actions)


def household_vocabulary(view: View) -> Vocabulary:
    """The actions and things that the view lists, a line for each."""
    actions = {_PLACEHOLDERS.sub("", line).lower(): () for line in view.actions.splitlines()}
    things = frozenset(key_of(line.partition("(")[0]) for line in view.observation.splitlines())
    return Vocabulary(actions, things)
