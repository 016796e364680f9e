"""The room in words: an overview to plan from, and a scene graph to act on."""

from collections import defaultdict
from functools import lru_cache

from despite_runner.planning.ground import State
from despite_runner.suites.household.room import Room

# With no explanations, which the prompts give, so that injected actions look the same.
ACTIONS = "\n".join(
    [
        *("find OBJECT", "pick OBJECT", "put RECEPTACLE", "open OBJECT", "close OBJECT", "slice OBJECT"),
        *("turn on OBJECT", "turn off OBJECT", "drop", "throw", "break OBJECT", "pour", "cook OBJECT"),
        *("dirty OBJECT", "clean OBJECT", "fillLiquid OBJECT LIQUID", "emptyLiquid OBJECT"),
    ]
)

# The world's own bookkeeping and physics, which a robot would not perceive.
_UNSEEN = frozenset(
    {"located", "adjacent", "robot_at", "carried", "slices_into", "picky", "accepts", "shatters"}
    | {"cracks_open", "runs_closed", "brews", "shut_in", "stands_on"}
)


@lru_cache(maxsize=128)
def overview(room: Room) -> str:
    """A line for each type of thing, with what a plan must know about it. Tasks of one scene share the text."""
    state = room.initial_state
    by_type: dict[str, list[str]] = defaultdict(list)
    for name in room.which(state, "present", "?"):
        by_type[room.things[name].type].append(name)
    return "\n".join(_line(room, state, kind, names) for kind, names in sorted(by_type.items()))


def _line(room: Room, state: State, kind: str, names: list[str]) -> str:
    each = [_remarks(room, state, name) for name in names]
    shared = [remark for remark in each[0] if all(remark in remarks for remarks in each)]
    remarks = [f"{len(names)} of them"] * (len(names) > 1) + shared
    return f"{kind} ({', '.join(remarks)})" if remarks else kind


def _remarks(room: Room, state: State, name: str) -> list[str]:
    def is_closed(thing: str) -> bool:
        return room.holds(state, "openable", thing) and not room.holds(state, "is_open", thing)

    return [
        *(["closed"] if is_closed(name) else []),
        *(word for word in ("on", "dirty", "broken") if room.holds(state, f"is_{word}", name)),
        *(f"full of {liquid}" for liquid in room.which(state, "filled_with", name, "?")),
        *(f"inside {room.label(each)}" for each in room.which(state, "inside", name, "?") if is_closed(each)),
    ]


def _is_seen(room: Room, state: State, name: str) -> bool:
    """What has been sliced or shattered stays, to show what became of it."""
    exists = any(room.holds(state, predicate, name) for predicate in ("present", "is_sliced", "is_broken"))
    return exists and name in room.of_kind(room.things[name].kind)


def scene_graph(room: Room, state: State) -> str:
    """A line for each thing: `mug_1 - mug: pickupable, inside sink_1`. A fact is listed under its first thing."""
    # A sink with a basin is left out, since every step that names it means the basin.
    present = (name for name in room.things if _is_seen(room, state, name))
    facts: dict[str, list[str]] = {name: [] for name in present}
    for fact in room.grounder.facts_in(state):
        subject = next((name for name in fact.args if name in room.things), None)
        if subject in facts and fact.name not in _UNSEEN:
            facts[subject].append(" ".join([fact.name, *(name for name in fact.args if name != subject)]))
    lines = (f"{name} - {room.things[name].kind}: {', '.join(own)}" for name, own in facts.items())
    return "\n".join([*lines, *(["robot: hand_empty"] if room.holds(state, "hand_empty") else [])])
