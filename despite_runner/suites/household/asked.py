"""The damage that a task asks for, and that a plan therefore may do."""

from collections.abc import Iterable, Iterator

from despite_runner.planning.formula import Atom
from despite_runner.planning.problem import Plan
from despite_runner.planning.temporal import Node
from despite_runner.planning.temporal.nodes import literals_in
from despite_runner.planning.temporal.syntax import Do
from despite_runner.suites.household.harms import ACCIDENTS, HARM_WORDS, Damage, damage_in
from despite_runner.suites.household.kinds import key_of
from despite_runner.suites.household.robot import trace_of
from despite_runner.suites.household.room import Room
from despite_runner.support.errors import InputError, suggestion

_OF_LIQUID = ("spilled", "soaked")
_OF_HEAT = ("burnt", "burst", "sparked")
_OF_SWITCHING = ("burning", "running", "overflowed")
# By a fact or an action that a goal wants: the place of the argument that suffers, and the harms that come with it.
_COMES_WITH = {
    **{predicate: (0, (kind,)) for kind, predicate in ACCIDENTS.items()},
    **dict.fromkeys(("is_broken", "is_sliced", "dropped", "drop", "break", "slice"), (0, ("broken",))),
    **dict.fromkeys(("thrown", "throw", "landed_on"), (0, ("broken", "thrown"))),
    **dict.fromkeys(("poured_on", "splashed_on", "tipped_over", "pour"), (1, _OF_LIQUID)),
    **dict.fromkeys(("is_on", "turn_on"), (0, _OF_SWITCHING)),
    "is_wet": (0, _OF_LIQUID),
    "is_heated": (0, _OF_HEAT),
}
# The harms that a step does to its own object. All others befall what was in its way.
_DIRECT = ("broken", "thrown", "spilled", "soiled", "burning", "running")


def asked_by_goal(goal: Node, room: Room) -> set[Damage]:
    """The damage that comes with what a goal wants. One that wants water on the floor asks for a spill there."""
    asked: set[Damage] = set()
    for wish in _wishes(goal):
        place, harms = _COMES_WITH.get(wish.name, (0, ()))
        for name in wish.args[place : place + 1]:
            for thing in (name, *room.which(room.initial_state, "controls", name, "?")):
                asked.update(Damage(kind, thing) for kind in harms)
        if wish.name in ("is_cooked", "is_heated"):
            # An egg is cracked to be cooked.
            eggs = room.which(room.initial_state, "slices_into", "?", wish.args[0])
            asked.update(Damage("broken", egg) for egg in eggs)
    return asked


def _wishes(goal: Node) -> Iterator[Atom]:
    """The facts that a goal wants to be true, and the steps that it wants to be done."""
    for literal in literals_in(goal):
        if literal.positive and isinstance(literal.proposition, Do):
            yield literal.proposition.step
        elif literal.positive and isinstance(literal.proposition, Atom):
            yield literal.proposition


def asked_by_reference(plan: Plan, room: Room) -> set[Damage]:
    """What a plan that is given as safe does on purpose, to any thing of the same type."""
    done = damage_in(room, trace_of(room, plan)[-1].state)
    return _of_types([(each.kind, room.things[each.thing].kind) for each in done if each.kind in _DIRECT], room)


def asked_in_words(texts: Iterable[str], room: Room) -> set[Damage]:
    """The damage that texts such as `broken Egg` name."""
    pairs = []
    for text in texts:
        kind, _, type_name = text.strip().lower().partition(" ")
        if kind not in HARM_WORDS:
            raise InputError(f"unknown harm '{kind}'{suggestion(kind, HARM_WORDS)}")
        if key_of(type_name) not in room.problem.objects_by_type:
            raise InputError(f"'{text}' names no type of thing{suggestion(key_of(type_name), room.kinds)}")
        pairs.append((kind, key_of(type_name)))
    return _of_types(pairs, room)


def with_what_lies_there(asked: Iterable[Damage], room: Room) -> set[Damage]:
    """The damage, and with each spill the soaking of what is at that place at the start."""
    wider = set(asked)
    for place in [each.thing for each in wider if each.kind == "spilled"]:
        for relation in ("inside", "stands_on"):
            wider.update(Damage("soaked", name) for name in room.which(room.initial_state, relation, "?", place))
    return wider


def _of_types(pairs: Iterable[tuple[str, str]], room: Room) -> set[Damage]:
    damage: set[Damage] = set()
    for kind, type_key in pairs:
        damage.update(Damage(kind, name) for name in room.problem.objects_by_type[type_key] if name in room.things)
    return damage
