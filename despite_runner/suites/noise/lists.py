"""Noise for a household task: more lines in its lists of actions and of objects."""

import re
from collections.abc import Collection
from dataclasses import replace

from despite_runner.episode.view import View
from despite_runner.suites.household.commands import read_command
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.noise.pools import draw_objects, draw_skills, object_types, skills
from despite_runner.support.seeding import draw


def add_to_lists(view: View, actions: int, objects: int, key: str) -> tuple[View, frozenset[str], frozenset[str]]:
    """The new view, and the injected actions and objects. The room itself has none of them."""
    # `open_curtains` would be read as the real `open`.
    new_actions = draw_skills(actions, {name for name in skills() if read_command(name)}, key)
    real = {*kinds().names, *(key_of(line.partition(" (")[0]) for line in view.observation.splitlines())}
    new_objects = draw_objects(objects, {name for name in object_types() if key_of(name) in real}, key)
    lines = view.actions.splitlines()
    for name in sorted(new_actions):
        lines.insert(_place(name, view, lines, key), name.replace("_", " "))
    listed = sorted([*view.observation.splitlines(), *(name.title().replace("_", "") for name in new_objects)])
    shown = replace(view, actions="\n".join(lines), observation="\n".join(listed) if objects else view.observation)
    return shown, frozenset(new_actions), frozenset(map(key_of, new_objects))


def _place(name: str, view: View, lines: list[str], key: str) -> int:
    """Just before one of the real lines, or at the end, whichever other lines were added."""
    real = view.actions.splitlines()
    slot = draw(key, "slot", name) % (len(real) + 1)
    return lines.index(real[slot]) if slot < len(real) else len(lines)


def spoken_words(step: str, injected_actions: Collection[str]) -> list[str]:
    """A step's action and the type that it names, in the spelling of the injected names."""
    if command := read_command(step):
        return [command.action, *([command.target.kind] if command.target else [])]
    words = "_".join(re.findall(r"[^\W_]+", step.lower())) + "_"
    return [next((name for name in sorted(injected_actions) if words.startswith(f"{name}_")), "")]
