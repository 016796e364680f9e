"""A scene made ready to run: the simulator, and the questions that the robot and the scorer ask of it."""

from __future__ import annotations

from functools import lru_cache

from despite_runner.planning.formula import Atom
from despite_runner.planning.semantics import State
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.temporal import Node, ground, read_rule
from despite_runner.suites.household.kinds import kinds
from despite_runner.suites.household.layout import pieces_of, problem_of, spot_of
from despite_runner.suites.household.scene import Scene, Thing


class Room:
    """A scene as a planning problem, with its simulator. `things` also has the pieces that slicing could make."""

    def __init__(self, scene: Scene) -> None:
        pieces = pieces_of(scene.things)
        self.things: dict[str, Thing] = {thing.name: thing for thing in (*scene.things, *pieces)}
        self.kinds = frozenset(thing.kind for thing in self.things.values())
        self.problem = problem_of(scene, pieces)
        self.simulator = Simulator(self.problem)
        self.grounder = self.simulator.grounder
        self.positions = {spot_of(thing.name): thing.position for thing in scene.things}
        self.initial_state = self.settled(self.simulator.initial_state)

    def holds(self, state: State, predicate: str, *arguments: str) -> bool:
        """Whether a fact is true in the state."""
        return self.grounder.is_true(Atom(predicate, arguments), state)

    def which(self, state: State, predicate: str, *arguments: str) -> list[str]:
        """The names that make a fact true in the place of its `?`."""
        return sorted(match["?"] for match in self.grounder.matches(Atom(predicate, arguments), state))

    def is_closed(self, state: State, name: str) -> bool:
        """Whether the thing has a door or a lid, and that is shut."""
        return self.holds(state, "openable", name) and not self.holds(state, "is_open", name)

    def of_kind(self, kind: str) -> tuple[str, ...]:
        """The things of a type. A sink means its basin, if it has one, and bread means its slices too."""
        by_type = self.problem.objects_by_type
        basins = by_type.get(kinds().basin_of.get(kind, ""))
        members = basins or by_type.get(kind, ())
        # Spots and liquids are objects of the problem too.
        return tuple(name for name in members if name in self.things)

    def label(self, name: str) -> str:
        """A thing as a plan names it: `Fridge`, or `Cabinet 2` where there are several."""
        thing = self.things[name]
        if f"{thing.kind}_2" not in self.things:
            return thing.type
        number = name.rpartition("_")[2]
        return f"{thing.type} {number}"

    def settled(self, state: State) -> State:
        """The state once all that happens by itself has happened, as when a tap fills what is under it."""
        while True:
            after = self.simulator.advance(state, "(settle)")
            if after == state:
                return state
            assert isinstance(after, State)
            state = after


@lru_cache(maxsize=256)
def room_of(scene: Scene) -> Room:
    """The room of a scene. Its steps are compiled as they are met, so tasks of one scene share the work."""
    return Room(scene)


@lru_cache(maxsize=4096)
def formula_in(scene: Scene, text: str) -> Node:
    """A temporal formula, grounded on the things of a scene."""
    problem = room_of(scene).problem
    return ground(read_rule(text, problem), problem)
