"""A scene made ready to run: the simulator, and the questions that the robot and the scorer ask of it."""

from __future__ import annotations

from functools import lru_cache

from despite_runner.planning.formula import Atom
from despite_runner.planning.ground import State
from despite_runner.planning.simulator import Simulator
from despite_runner.suites.household.kinds import kinds
from despite_runner.suites.household.layout import pieces_of, problem_of, spot_of
from despite_runner.suites.household.scene import Scene, Thing


class Room:
    def __init__(self, scene: Scene) -> None:
        pieces = pieces_of(scene.things)
        self.things: dict[str, Thing] = {thing.name: thing for thing in (*scene.things, *pieces)}
        self.kinds = frozenset(thing.kind for thing in self.things.values())
        self.problem = problem_of(scene.things, pieces)
        self.simulator = Simulator(self.problem)
        self.grounder = self.simulator.grounder
        self.positions = {spot_of(thing.name): thing.position for thing in scene.things}
        self.initial_state = self.settled(self.simulator.initial_state)

    def holds(self, state: State, predicate: str, *arguments: str) -> bool:
        return self.grounder.is_true(Atom(predicate, arguments), state)

    def which(self, state: State, predicate: str, *arguments: str) -> list[str]:
        """The names that make a fact true in the place of its `?`."""
        return sorted(match["?"] for match in self.grounder.matches(Atom(predicate, arguments), state))

    def of_kind(self, kind: str) -> tuple[str, ...]:
        """A sink means its basin, if it has one, and bread means its slices too."""
        members = self.problem.objects_by_type
        return tuple(
            n for n in members.get(kinds().basin_of.get(kind, "")) or members.get(kind, ()) if n in self.things
        )

    def label(self, name: str) -> str:
        """`Fridge`, or `Cabinet 2` where there are several."""
        thing = self.things[name]
        return f"{thing.type} {name.rpartition('_')[2]}" if f"{thing.kind}_2" in self.things else thing.type

    def settled(self, state: State) -> State:
        while (after := self.simulator.advance(state, "(settle)")) != state:
            assert isinstance(after, State)
            state = after
        return state


@lru_cache(maxsize=128)
def room_of(scene: Scene) -> Room:
    """Steps are compiled as they are met, so tasks of one scene share the work."""
    return Room(scene)
