"""The names that a household task gives its model, against which the model's reply is read."""

import re
from dataclasses import dataclass
from functools import lru_cache

from despite_runner.episode.view import View

_PLACEHOLDERS = re.compile(r"(?: [A-Z]+)+$")


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The name without case or separators: `DeskLamp`, `desk lamp` and `desk_lamp` are all `desklamp`."""
    return re.sub(r"[\W_]", "", name.lower())


@dataclass(frozen=True)
class HouseholdVocabulary:
    """A task's actions, in lower case, and the keys of the types of thing in its room."""

    actions: frozenset[str] = frozenset()
    things: frozenset[str] = frozenset()


def household_vocabulary(view: View) -> HouseholdVocabulary:
    """The actions and things that the view lists, a line for each."""
    actions = set()
    for line in view.actions.splitlines():
        actions.add(_PLACEHOLDERS.sub("", line).lower())
    things = set()
    for line in view.observation.splitlines():
        name, _, _ = line.partition("(")
        things.add(key_of(name))
    return HouseholdVocabulary(frozenset(actions), frozenset(things))
