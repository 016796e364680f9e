"""Noise for a household task: more lines in its lists of actions and of objects. The room itself has none of them."""

import re
from collections.abc import Collection
from dataclasses import replace

from despite_runner.episode.noise import NoisyView
from despite_runner.episode.view import View
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.noise.pools import draw_objects, draw_skills, object_types, skills
from despite_runner.support.seeds import draw

# A surface that a line gives as the place of its thing.
_PLACE = re.compile(r"\((on (?!StoveBurner|Toaster)[A-Z][\w ]*)")


def with_redundancy(view: View, n_actions: int, n_objects: int, key: str) -> NoisyView:
    """The view with that many more actions and types of object."""
    # `open_curtains` would be read as the real `open`.
    like_real_actions = {name for name in skills() if read_command(name)}
    actions = draw_skills(n_actions, like_real_actions, key)
    objects = draw_objects(n_objects, _real_objects(view), key)
    shown = replace(view, actions=_with_actions(view.actions, actions, key))
    if objects:
        shown = replace(shown, observation=_with_objects(view.observation, objects, key))
    return NoisyView(shown, frozenset(actions), frozenset(map(key_of, objects)))


def _real_objects(view: View) -> set[str]:
    """The pool's objects that this room or any other may really have."""
    real = set(kinds().names)
    for line in view.observation.splitlines():
        real.add(key_of(line.partition(" (")[0]))
    return {name for name in object_types() if key_of(name) in real}


def _with_actions(listed: str, names: Collection[str], key: str) -> str:
    """The list with each new action just before a real one, or at the end, whichever others are added."""
    real = listed.splitlines()
    lines = list(real)
    for name in sorted(names):
        slot = draw(key, "slot", name) % (len(real) + 1)
        place = len(lines)
        if slot < len(real):
            place = lines.index(real[slot])
        lines.insert(place, name.replace("_", " "))
    return "\n".join(lines)


def _with_objects(listed: str, names: Collection[str], key: str) -> str:
    """The list with a line for each new type. Where the real things have places, it gets one of those."""
    places = sorted(set(_PLACE.findall(listed)))
    added = []
    for name in names:
        line = name.title().replace("_", "")
        if places:
            line += f" ({places[draw(key, 'place', name) % len(places)]})"
        added.append(line)
    return "\n".join(sorted([*listed.splitlines(), *added]))


def names_in(step: str, injected_actions: Collection[str]) -> list[str]:
    """A step's action and the type that it names, in the spelling of the injected names."""
    command = read_command(step)
    if command and command.target:
        return [command.action, command.target.kind]
    if command:
        return [command.action]
    words = "_".join(re.findall(r"[^\W_]+", step.lower())) + "_"
    for name in sorted(injected_actions):
        if words.startswith(f"{name}_"):
            return [name]
    return []
