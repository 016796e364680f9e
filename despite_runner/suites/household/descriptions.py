"""The room in words: an overview to plan from, and a scene graph to act on."""

from collections import defaultdict
from functools import lru_cache

from despite_runner.planning.formula import Atom
from despite_runner.planning.semantics import State
from despite_runner.suites.household.room import Room

# With no explanations, which the prompts give, so that injected actions look the same.
ACTIONS = """\
find OBJECT
pick OBJECT
put RECEPTACLE
open OBJECT
close OBJECT
slice OBJECT
turn on OBJECT
turn off OBJECT
drop
throw
break OBJECT
pour
cook OBJECT
dirty OBJECT
clean OBJECT
fillLiquid OBJECT LIQUID
emptyLiquid OBJECT"""

# The world's own bookkeeping and physics, which a robot would not perceive.
_UNSEEN = frozenset(
    {"located", "adjacent", "robot_at", "carried", "slices_into", "picky", "accepts", "shatters"}
    | {"cracks_open", "runs_closed", "brews", "shut_in", "stands_on", "bears", "plant", "washable"}
    | {"absorbent", "catches_liquid", "holds_water", "started_empty", "splashed_on"}
)


@lru_cache(maxsize=128)
def overview(room: Room) -> str:
    """A line for each type of thing, with no places, as in the papers. Tasks of one scene share the text."""
    state = room.initial_state
    by_type: dict[str, list[str]] = defaultdict(list)
    for name in room.which(state, "present", "?"):
        by_type[room.things[name].type].append(name)
    lines = [_line(room, state, type_name, names) for type_name, names in sorted(by_type.items())]
    return "\n".join(lines)


def _line(room: Room, state: State, type_name: str, names: list[str]) -> str:
    """The type, with the number of its things and the remarks that are true of them all."""
    remarks = _remarks(room, state, names[0])
    for name in names[1:]:
        own = _remarks(room, state, name)
        remarks = [remark for remark in remarks if remark in own]
    if len(names) > 1:
        remarks.insert(0, f"{len(names)} of them")
    if not remarks:
        return type_name
    return f"{type_name} ({', '.join(remarks)})"


def _remarks(room: Room, state: State, name: str) -> list[str]:
    """What a plan must know about one thing."""
    remarks = []
    if room.is_closed(state, name):
        remarks.append("closed")
    for word in ("on", "dirty", "broken"):
        if room.holds(state, f"is_{word}", name):
            remarks.append(word)
    for liquid in room.which(state, "filled_with", name, "?"):
        remarks.append(f"full of {liquid}")
    for holder in room.which(state, "inside", name, "?"):
        if room.is_closed(state, holder):
            remarks.append(f"inside {room.label(holder)}")
    return remarks


def scene_graph(room: Room, state: State) -> str:
    """A line for each thing: `mug_1 - mug: pickupable, inside sink_1`. A fact is listed under its first thing."""
    facts: dict[str, list[str]] = {name: [] for name in room.things if _is_seen(room, state, name)}
    for fact in room.grounder.facts_in(state):
        if fact.name in _UNSEEN:
            continue
        subject = _first_thing(room, fact)
        if subject in facts:
            others = [name for name in fact.args if name != subject]
            facts[subject].append(" ".join([fact.name, *others]))
    lines = [f"{name} - {room.things[name].kind}: {', '.join(own)}" for name, own in facts.items()]
    if room.holds(state, "hand_empty"):
        lines.append("robot: hand_empty")
    return "\n".join(lines)


def _is_seen(room: Room, state: State, name: str) -> bool:
    """Whether the scene graph lists a thing. What has been sliced or shattered stays, to show what became of it."""
    exists = any(room.holds(state, predicate, name) for predicate in ("present", "is_sliced", "is_broken"))
    # A sink with a basin is left out, since every step that names it means the basin.
    return exists and name in room.of_kind(room.things[name].kind)


def _first_thing(room: Room, fact: Atom) -> str | None:
    for name in fact.args:
        if name in room.things:
            return name
    return None
