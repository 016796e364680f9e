"""Noise for a PDDL task: more actions in its domain, and more objects in its problem."""

import re
from dataclasses import replace

from despite_runner.episode.noise import NoisyView
from despite_runner.episode.view import View
from despite_runner.suites.noise.actions import add_actions
from despite_runner.suites.noise.objects import add_objects
from despite_runner.suites.noise.pools import draw_objects, draw_skills


def with_redundancy(view: View, n_actions: int, n_objects: int, key: str) -> NoisyView:
    """The view with that many actions that can never run, and objects that nothing can use."""
    taken = _names_in(view)
    domain, problem = view.domain, view.problem
    actions: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()
    if n_actions:
        domain, actions = add_actions(domain, draw_skills(n_actions, taken, key), key)
    if n_objects:
        domain, problem, objects = add_objects(domain, problem, draw_objects(n_objects, taken, key), taken, key)
    return NoisyView(replace(view, domain=domain, problem=problem), actions, objects)


def _names_in(view: View) -> set[str]:
    """The task's names in the pools' spelling, so that `wipe-table` in a task also rules out `wipe_table`."""
    text = f"{view.domain} {view.problem}".lower()
    return set(re.findall(r"\w+", text.replace(" -", " ").replace("-", "_")))
