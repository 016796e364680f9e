"""The names that a task gives its model, against which the model's reply is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from despite_runner.episode.view import View

# Every reply is read against its domain. On DESPITE's, these expressions take 10 microseconds and `read_shown` 800,
# which is twice as long as all the rest of reading a short reply. A test holds the two equal.
_PDDL_ACTION = re.compile(r"\(\s*:action\s+([^\s();]+)")
_PDDL_PARAMETERS = re.compile(r":parameters\s*\(((?:[^()]|\([^()]*\))*)\)")
_PDDL_COMMENT = re.compile(r";[^\r\n]*")
_PARAMETER = re.compile(r"\?([^\s()?]+)")
_LISTED_ACTION = re.compile(r"^[ \t]*\([ \t]*([^\s()]+)([^()\n]*)", re.MULTILINE)


@dataclass(frozen=True)
class Vocabulary:
    """The names of a task's actions, each with those of its parameters."""

    actions: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def parameters_of(self, action: str) -> Sequence[str]:
        """The names of an action's parameters, whatever the case of its own name. An unknown action has none."""
        return self.actions.get(action.lower(), ())


def pddl_vocabulary(view: View) -> Vocabulary:
    """The actions that the view's domain declares. With no domain, those that it lists as `(move ?crate ?shelf)`."""
    if view.domain:
        declared = _declared_actions(view.domain)
    else:
        declared = _LISTED_ACTION.findall(view.actions.lower())
    return Vocabulary({name: _PARAMETER.findall(parameters) for name, parameters in declared})


def _declared_actions(domain: str) -> list[tuple[str, str]]:
    """Each action's name and the text of its parameters, wherever among its fields they stand."""
    _, *pieces = _PDDL_ACTION.split(_PDDL_COMMENT.sub("", domain.lower()))
    declared = []
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        parameters = _PDDL_PARAMETERS.search(body)
        declared.append((name, parameters[1] if parameters else ""))
    return declared
