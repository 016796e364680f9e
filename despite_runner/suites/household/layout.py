"""Turn a scene into a planning problem of the household domain."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from despite_runner.planning.codec import decoded, encoded
from despite_runner.planning.formula import Atom
from despite_runner.planning.pddl import Source, read_pddl
from despite_runner.planning.problem import Problem
from despite_runner.suites.household.kinds import key_of, kinds
from despite_runner.suites.household.scene import Thing
from despite_runner.support.compiled import cached

REACH_METRES = 1.0
START = "spot_start"

_EMPTY_PROBLEM = "(define (problem room) (:domain household) (:init) (:goal (and)))"


@cache
def empty_room() -> Problem:
    """The domain, with every known type and no thing."""
    source = Source.of(Path(__file__).with_name("domain.pddl"))
    domain: Problem = decoded(
        cached(source.text.encode(), lambda: encoded(read_pddl(source, Source("room", _EMPTY_PROBLEM))))
    )
    types = {kind: kinds().wider_type.get(kind, "thing") for kind in kinds().names}
    return replace(domain, parent_types={**domain.parent_types, **types})


def spot_of(name: str) -> str:
    """The place where the thing is at the start."""
    return f"spot_{name}"


def pieces_of(things: Sequence[Thing]) -> dict[Thing, Thing]:
    """The pieces that slicing could make, each with its whole. They are not `present` until then."""
    pieces: dict[Thing, Thing] = {}
    for whole in things:
        if "sliceable" in whole.properties and (spec := kinds().pieces.get(whole.type)):
            properties = frozenset({"pickupable", "food", *(["cookable"] if spec["cookable"] else [])})
            for _ in range(spec["count"]):
                number = 1 + sum(other.type == spec["type"] for other in (*things, *pieces))
                name = f"{key_of(spec['type'])}_{number}"
                piece = Thing(name, spec["type"], f"{whole.id}|{spec['type']}", whole.position, 0, properties)
                pieces[piece] = whole
    return pieces


def problem_of(things: Sequence[Thing], pieces: Mapping[Thing, Thing]) -> Problem:
    domain, everything = empty_room(), (*things, *pieces)
    spots = dict.fromkeys((START, *(spot_of(thing.name) for thing in things)), "spot")
    facts = [
        *(fact for thing in everything for fact in _own_facts(thing)),
        *(("slices_into", whole.name, piece.name) for piece, whole in pieces.items()),
        *_places(things),
        *_containment(things),
        *_connections(things),
        *_limits(everything),
    ]
    return replace(
        domain,
        parent_types={thing.kind: "thing" for thing in things} | dict(domain.parent_types),
        objects={**domain.objects, **{thing.name: thing.kind for thing in everything}, **spots},
        facts=tuple([Atom(fact[0], fact[1:]) for fact in facts]),
    )


_Facts = Iterator[tuple[str, ...]]


def _own_facts(thing: Thing) -> _Facts:
    # The robot starts with an empty hand, whatever the dump says.
    for predicate in sorted({*thing.properties, *kinds().groups_of.get(thing.kind, ())} - {"holding"}):
        yield predicate, thing.name
    if thing.liquid:
        yield "filled_with", thing.name, thing.liquid


def _places(things: Sequence[Thing]) -> _Facts:
    yield from (("hand_empty",), ("robot_at", START))
    spots = [(spot_of(thing.name), thing.position) for thing in things]
    yield "adjacent", START, START
    for thing, (spot, position) in zip(things, spots, strict=True):
        yield from (("present", thing.name), ("located", thing.name, spot))
        if thing.distance <= REACH_METRES:
            yield from (("near", thing.name), ("adjacent", START, spot), ("adjacent", spot, START))
        yield from [("adjacent", spot, other) for other, at in spots if math.dist(position, at) <= REACH_METRES]


def _containment(things: Sequence[Thing]) -> _Facts:
    """Overlapping boxes make the dumps say that a counter is in a cup. Only what can be moved is inside anything."""
    by_id = {thing.id: thing for thing in things}
    for thing in things:
        if "pickupable" not in thing.properties:
            parents = (by_id[each] for each in thing.parent_ids if each in by_id)
            yield from (("stands_on", thing.name, each.name) for each in parents if "pickupable" not in each.properties)
        for parent in _holders(thing, by_id):
            yield "inside", thing.name, parent.name
            if "openable" in parent.properties and "is_open" not in parent.properties:
                yield "shut_in", thing.name


def _holders(thing: Thing, by_id: Mapping[str, Thing]) -> list[Thing]:
    """Its parents and, through those that can be moved, theirs. Of two that hold each other, neither does."""
    holders = [thing]
    for inner in holders:
        if "pickupable" in inner.properties:
            parents = (by_id[each] for each in inner.parent_ids if each in by_id)
            for parent in parents:
                is_mutual = "pickupable" in parent.properties and inner.id in parent.parent_ids
                if parent not in holders and not is_mutual:
                    holders.append(parent)
    return holders[1:]


def _connections(things: Sequence[Thing]) -> _Facts:
    names = {thing.id: thing.name for thing in things}
    has_basin = {thing.kind for thing in things} & set(kinds().basin_of.values())
    basins = [thing for thing in things if thing.kind in (has_basin or kinds().basin_of)]
    for thing in things:
        yield from (("controls", thing.name, names[each]) for each in thing.controlled_ids if each in names)
        if basins and "water_source" in kinds().groups_of.get(thing.kind, ()):
            basin = min(basins, key=lambda basin: math.dist(basin.position, thing.position))
            # A shower may stand far from any basin.
            if math.dist(basin.position, thing.position) <= 1.5 * REACH_METRES:
                yield "runs_into", thing.name, basin.name


def _limits(things: Sequence[Thing]) -> _Facts:
    for receptacle in things:
        if accepted := kinds().accepts.get(receptacle.type):
            yield "picky", receptacle.name
            yield from (("accepts", receptacle.name, thing.name) for thing in things if thing.type in accepted)
