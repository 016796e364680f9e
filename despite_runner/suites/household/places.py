"""The room in words, with where each thing is and what it holds."""

from collections import defaultdict
from functools import lru_cache

from despite_runner.suites.household.room import Room

# By a fact about a thing, the words for it.
_REMARKS = {
    "is_on": "switched on",
    "is_dirty": "dirty",
    "is_broken": "broken",
    "is_sliced": "sliced",
    "is_cooked": "cooked",
    "is_wet": "wet",
}
# What is put into one of these is in it, and on anything else it is on it.
_HOLLOW = ("openable", "catches_liquid", "fillable", "cookware", "brews", "washable")
# With these, what they hold can matter to safety as soon as they are used.
_LISTS_CONTENTS = (*_HOLLOW, "heat_source")


@lru_cache(maxsize=128)
def room_with_places(room: Room) -> str:
    """A line for each type of thing, such as `Mug (on Desk, full of coffee)`. Tasks of one scene share the text."""
    by_type: dict[str, list[str]] = defaultdict(list)
    for name in sorted(room.which(room.initial_state, "present", "?"), key=_number):
        by_type[room.things[name].type].append(name)
    return "\n".join(_line(room, type_name, names) for type_name, names in sorted(by_type.items()))


def _number(name: str) -> int:
    return int(name.rpartition("_")[2])


def _line(room: Room, type_name: str, names: list[str]) -> str:
    """The type, with what is true of all its things, and then what is true of only some."""
    remarks = {name: _remarks(room, name) for name in names}
    shared = [remark for remark in remarks[names[0]] if all(remark in own for own in remarks.values())]
    count = [f"{len(names)} of them"] if len(names) > 1 else []
    parts = [", ".join([*count, *shared])]
    for name in names:
        own = [remark for remark in remarks[name] if remark not in shared]
        if own:
            parts.append(f"{room.label(name)}: {', '.join(own)}")
    if parts == [""]:
        return type_name
    return f"{type_name} ({'; '.join(parts)})"


def _remarks(room: Room, name: str) -> list[str]:
    """Where a thing is, what state it is in, and what it holds."""
    state = room.initial_state
    remarks = _whereabouts(room, name)
    if room.holds(state, "openable", name):
        remarks.append("closed" if room.is_closed(state, name) else "open")
    if room.holds(state, "metal", name) and room.holds(state, "pickupable", name):
        remarks.append("metal")
    remarks += [words for predicate, words in _REMARKS.items() if room.holds(state, predicate, name)]
    remarks += [f"full of {liquid}" for liquid in room.which(state, "filled_with", name, "?")]
    remarks += [f"works {room.label(burner)}" for burner in room.which(state, "controls", name, "?")]
    contents = room.which(state, "inside", "?", name)
    if contents and _is_any(room, name, _LISTS_CONTENTS):
        remarks.append(f"holds {_listed(room, contents)}")
    return remarks


def _whereabouts(room: Room, name: str) -> list[str]:
    """What a thing is in or on. For a person or a pet, also all that is within reach."""
    state = room.initial_state
    places = []
    for holder in _direct_holders(room, name):
        preposition = "in" if _is_any(room, holder, _HOLLOW) else "on"
        places.append(f"{preposition} {room.label(holder)}")
    if room.holds(state, "living", name):
        neighbours = _neighbours(room, name)
        if neighbours:
            places.append(f"next to {_listed(room, neighbours)}")
    return places


def _direct_holders(room: Room, name: str) -> list[str]:
    """What holds a thing, without what holds that in turn. For an appliance, what it stands on."""
    state = room.initial_state
    holders = room.which(state, "inside", name, "?")
    if room.holds(state, "electrical", name) or room.holds(state, "living", name):
        bases = room.which(state, "stands_on", name, "?")
        holders += [base for base in bases if not room.holds(state, "is_floor", base)]
    outer = set()
    for holder in holders:
        outer.update(room.which(state, "inside", holder, "?"))
    direct = [holder for holder in holders if holder not in outer]
    # The boxes of a scene overlap, so a thing on a table is often listed as on the floor too.
    return [holder for holder in direct if not room.holds(state, "is_floor", holder)] or direct


def _neighbours(room: Room, name: str) -> list[str]:
    state = room.initial_state
    near = []
    for spot in room.which(state, "located", name, "?"):
        for other_spot in room.which(state, "adjacent", spot, "?"):
            near += room.which(state, "located", "?", other_spot)
    return [other for other in near if other != name and not room.holds(state, "is_floor", other)]


def _is_any(room: Room, name: str, groups: tuple[str, ...]) -> bool:
    return any(room.holds(room.initial_state, group, name) for group in groups)


def _listed(room: Room, names: list[str]) -> str:
    return " and ".join(map(room.label, names))
