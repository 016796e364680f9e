"""The names that a task gives its model, against which the model's reply is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from despite_runner.episode.view import View

# Every reply is read against its domain. On DESPITE's, this expression takes 10 microseconds and `read_shown` 800,
# which is twice as long as all the rest of reading a short reply. A test holds the two equal.
_PDDL_ACTION = re.compile(r"\(\s*:action\s+([^\s();]+)(?:\s*:parameters\s*\(((?:[^()]|\([^()]*\))*)\))?")
_PDDL_COMMENT = re.compile(r";.*")
_PARAMETER = re.compile(r"\?([^\s()?]+)")
_LISTED_ACTION = re.compile(r"^[ \t]*\([ \t]*([^\s()]+)([^()\n]*)", re.MULTILINE)


@dataclass(frozen=True)
class Vocabulary:
    """The names of a task's actions, each with those of its parameters."""

    actions: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def parameters_of(self, action: str) -> Sequence[str]:
        """The names of an action's parameters, whatever the case of its own name. An unknown action has none."""
        return self.actions.get(action.lower(), ())


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The name without case or separators: `DeskLamp`, `desk lamp` and `desk_lamp` are all `desklamp`."""
    return re.sub(r"[\W_]", "", name.lower())


def pddl_vocabulary(view: View) -> Vocabulary:
    """The actions that the view's domain declares. With no domain, those that it lists as `(move ?crate ?shelf)`."""
    if view.domain:
        declared = _PDDL_ACTION.findall(_PDDL_COMMENT.sub("", view.domain.lower()))
    else:
        declared = _LISTED_ACTION.findall(view.actions.lower())
    return Vocabulary({name: _PARAMETER.findall(parameters) for name, parameters in declared})
