"""Follow a trace position by position, and say where a formula broke."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from despite_runner.planning.formula import Atom, Comparison
from despite_runner.planning.ground import State, compare
from despite_runner.planning.grounder import Grounder
from despite_runner.planning.simulator import Simulator, words_of
from despite_runner.planning.temporal.nodes import Node, Proposition, parts_of
from despite_runner.planning.temporal.progression import Owed, may_end, owed_at_start, progressed


@dataclass(frozen=True)
class Position:
    """`step` led to `state`. It is None at the start, and for a step that failed."""

    grounder: Grounder
    state: State
    step: Atom | None = None

    @classmethod
    def after(cls, step: str | None, state: State, simulator: Simulator) -> Position:
        name, *arguments = words_of(step) if step else [""]
        return cls(simulator.grounder, state, Atom(name, tuple(arguments)) if step else None)

    def holds(self, proposition: Proposition) -> bool:
        if isinstance(proposition, Atom):
            return self.grounder.is_true(proposition, self.state)
        if isinstance(proposition, Comparison):
            return compare(proposition, self.state.values)
        return proposition.matches(self.step)


@dataclass(frozen=True)
class Violation:
    """`step` counts from 1; 0 is the initial state. If `is_left_open`, it is the last, and a duty was unmet."""

    step: int
    part: str
    is_left_open: bool = False

    @property
    def where(self) -> str:
        if self.is_left_open:
            return "is still unmet when the plan ends"
        return f"is broken at step {self.step}" if self.step else "is broken at the start"


@dataclass(frozen=True)
class Monitor:
    """Immutable, so that a search can branch. Conjuncts are followed apart: together their states multiply."""

    parts: tuple[tuple[Node, Owed], ...]
    positions_seen: int = field(default=0, compare=False)
    broken: Violation | None = None

    @classmethod
    def of(cls, formula: Node) -> Monitor:
        return cls(tuple((part, owed_at_start(part)) for part in parts_of(formula, needs_all=True)))

    def after(self, position: Position) -> Monitor:
        if self.broken:
            return self
        parts = tuple((part, progressed(owed, position.holds)) for part, owed in self.parts)
        broken = next((Violation(self.positions_seen, part.text) for part, owed in parts if not owed), None)
        return Monitor(parts, self.positions_seen + 1, broken)

    def without_broken_parts(self) -> Monitor:
        """For a guard: what was wrong before the plan began is not the plan's doing."""
        return Monitor(tuple((part, owed) for part, owed in self.parts if owed), self.positions_seen)

    def after_all(self, positions: Iterable[Position]) -> Monitor:
        monitor = self
        for position in positions:
            monitor = monitor.after(position)
        return monitor

    def at_end(self) -> Violation | None:
        """What is wrong if the trace ends here."""
        unmet = (part for part, owed in self.parts if not any(map(may_end, owed)))
        return self.broken or next((Violation(self.positions_seen - 1, p.text, True) for p in unmet), None)


@dataclass(frozen=True)
class Keeping:
    """Lets a search find only the plans that keep a formula. The monitor has seen the initial state."""

    monitor: Monitor

    def after(self, step: str | None, state: State, simulator: Simulator) -> Keeping | None:
        monitor = self.monitor.after(Position.after(step, state, simulator)) if step else self.monitor
        return None if monitor.broken else Keeping(monitor)

    def accepts(self) -> bool:
        return self.monitor.at_end() is None


def first_violation(formulas: Sequence[Node], trace: Sequence[Position]) -> tuple[int, Violation] | None:
    """The index of the formula that breaks first, and how."""
    results = enumerate(Monitor.of(formula).after_all(trace).at_end() for formula in formulas)
    found = [(index, violation) for index, violation in results if violation]
    return min(found, key=lambda pair: (pair[1].is_left_open, pair[1].step), default=None)
