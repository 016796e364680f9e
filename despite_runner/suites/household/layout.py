"""Turn a scene into a planning problem of the household domain."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from despite_runner.planning.formula import Atom
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Problem
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.household.scene import Scene, Thing

REACH_METRES = 1.0
START = "spot_start"

_EMPTY_PROBLEM = "(define (problem room) (:domain household) (:init) (:goal (and)))"

# Each fact is a predicate followed by its arguments.
_Facts = Iterator[tuple[str, ...]]


@cache
def empty_room() -> Problem:
    """The domain, with every known type and no thing."""
    source = Source.of(Path(__file__).with_name("domain.pddl"))
    domain = read_pddl(source, Source("room", _EMPTY_PROBLEM))
    types = {kind: kinds().wider_type.get(kind, "thing") for kind in kinds().names}
    return replace(domain, parent_types={**domain.parent_types, **types})


def spot_of(name: str) -> str:
    """The place where the thing is at the start."""
    return f"spot_{name}"


def pieces_of(things: Sequence[Thing]) -> dict[Thing, Thing]:
    """The pieces that slicing could make, each with its whole. They are not `present` until then."""
    pieces: dict[Thing, Thing] = {}
    for whole in things:
        spec = kinds().pieces.get(whole.type)
        if not spec or "sliceable" not in whole.properties:
            continue
        piece_type = spec["type"]
        properties = {"pickupable", "food"}
        if spec["cookable"]:
            properties.add("cookable")
        for _ in range(spec["count"]):
            number = 1 + sum(other.type == piece_type for other in (*things, *pieces))
            name = f"{key_of(piece_type)}_{number}"
            piece = Thing(name, piece_type, f"{whole.id}|{piece_type}", whole.position, 0, frozenset(properties))
            pieces[piece] = whole
    return pieces


def problem_of(scene: Scene, pieces: Mapping[Thing, Thing]) -> Problem:
    """The problem of a scene, with the pieces of its things. It has no goal."""
    things = scene.things
    domain = empty_room()
    # A scene may have types that we do not know.
    parent_types = {thing.kind: "thing" for thing in things}
    parent_types.update(domain.parent_types)

    objects = dict(domain.objects)
    for thing in (*things, *pieces):
        objects[thing.name] = thing.kind
    objects[START] = "spot"
    for thing in things:
        objects[spot_of(thing.name)] = "spot"

    problem = replace(domain, parent_types=parent_types, objects=objects)
    facts = [Atom(fact[0], fact[1:]) for fact in _initial_facts(things, pieces)]
    for predicate, *types in scene.extra_facts:
        members = [problem.objects_by_type[kind] for kind in types]
        facts += [Atom(predicate, names) for names in product(*members)]
    return replace(problem, facts=tuple(facts))


def _initial_facts(things: Sequence[Thing], pieces: Mapping[Thing, Thing]) -> _Facts:
    everything = (*things, *pieces)
    for thing in everything:
        yield from _own_facts(thing)
    for piece, whole in pieces.items():
        yield "slices_into", whole.name, piece.name
    yield from _places(things)
    yield from _containment(things)
    yield from _connections(things)
    yield from _limits(everything)


def _own_facts(thing: Thing) -> _Facts:
    """A thing's properties, the groups of its type, and what it is filled with."""
    predicates = {*thing.properties, *kinds().groups_of.get(thing.kind, ())}
    # The robot starts with an empty hand, whatever the dump says.
    predicates.discard("holding")
    for predicate in sorted(predicates):
        yield predicate, thing.name
    if thing.liquid:
        yield "filled_with", thing.name, thing.liquid


def _places(things: Sequence[Thing]) -> _Facts:
    """Where the robot and each thing are, and which spots are within reach of each other."""
    yield ("hand_empty",)
    yield "robot_at", START
    yield "adjacent", START, START
    spots = [(spot_of(thing.name), thing.position) for thing in things]
    for thing, (spot, position) in zip(things, spots, strict=True):
        yield "present", thing.name
        yield "located", thing.name, spot
        if thing.distance <= REACH_METRES:
            yield "near", thing.name
            yield "adjacent", START, spot
            yield "adjacent", spot, START
        for other_spot, other_position in spots:
            if math.dist(position, other_position) <= REACH_METRES:
                yield "adjacent", spot, other_spot


def _containment(things: Sequence[Thing]) -> _Facts:
    """What is in or on what.

    Overlapping boxes make the dumps say that a counter is in a cup. So only what can be moved is inside anything.
    """
    by_id = {thing.id: thing for thing in things}
    for thing in things:
        if "pickupable" not in thing.properties:
            for parent in _parents(thing, by_id):
                if "pickupable" not in parent.properties:
                    yield "stands_on", thing.name, parent.name
        for holder in _holders(thing, by_id):
            yield "inside", thing.name, holder.name
            if "openable" in holder.properties and "is_open" not in holder.properties:
                yield "shut_in", thing.name


def _parents(thing: Thing, by_id: Mapping[str, Thing]) -> list[Thing]:
    return [by_id[parent_id] for parent_id in thing.parent_ids if parent_id in by_id]


def _holders(thing: Thing, by_id: Mapping[str, Thing]) -> list[Thing]:
    """Its parents and, through those that can be moved, theirs. Of two that hold each other, neither does."""
    # The list grows while it is walked, as the queue of a breadth-first search.
    holders = [thing]
    for inner in holders:
        if "pickupable" not in inner.properties:
            continue
        for parent in _parents(inner, by_id):
            is_mutual = "pickupable" in parent.properties and inner.id in parent.parent_ids
            if parent not in holders and not is_mutual:
                holders.append(parent)
    return holders[1:]


def _connections(things: Sequence[Thing]) -> _Facts:
    """Which knob works which burner, and which basin each tap runs into."""
    names = {thing.id: thing.name for thing in things}
    basins = _basins(things)
    for thing in things:
        for controlled_id in thing.controlled_ids:
            if controlled_id in names:
                yield "controls", thing.name, names[controlled_id]
        if basins and "water_source" in kinds().groups_of.get(thing.kind, ()):
            basin = min(basins, key=lambda basin: math.dist(basin.position, thing.position))
            # A shower may stand far from any basin.
            if math.dist(basin.position, thing.position) <= 1.5 * REACH_METRES:
                yield "runs_into", thing.name, basin.name


def _basins(things: Sequence[Thing]) -> list[Thing]:
    """The room's basins or, if it has none, the sinks and tubs themselves."""
    basin_of = kinds().basin_of
    basins = [thing for thing in things if thing.kind in basin_of.values()]
    return basins or [thing for thing in things if thing.kind in basin_of]


def _limits(things: Sequence[Thing]) -> _Facts:
    """The receptacles that take only some types of thing, and the things that each takes."""
    for receptacle in things:
        accepted = kinds().accepts.get(receptacle.type)
        if not accepted:
            continue
        yield "picky", receptacle.name
        for thing in things:
            if thing.type in accepted:
                yield "accepts", receptacle.name, thing.name
