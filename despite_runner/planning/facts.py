"""Give each fact a bit, and look up the true facts that fit a pattern."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from despite_runner.planning.formula import Atom, Binding

_Entry = tuple[int, tuple[str, ...]]


class _Relation:
    """The facts of one predicate. They are indexed by an argument's place when that is first asked for."""

    def __init__(self) -> None:
        self.mask = 0
        self.entries: list[_Entry] = []
        self.by_place: dict[int, dict[str, list[_Entry]]] = {}

    def add(self, entry: _Entry) -> None:
        self.mask |= entry[0]
        self.entries.append(entry)
        for place, index in self.by_place.items():
            index.setdefault(entry[1][place], []).append(entry)

    def index(self, place: int) -> dict[str, list[_Entry]]:
        index: dict[str, list[_Entry]] = {}
        for entry in self.entries:
            index.setdefault(entry[1][place], []).append(entry)
        return self.by_place.setdefault(place, index)


class FactTable:
    """Tasks of one room share a table across threads. Without the lock, two facts could get one bit."""

    def __init__(self, initial: Iterable[Atom]) -> None:
        self._bits = {fact: 1 << number for number, fact in enumerate(dict.fromkeys(initial))}
        self.initial = (1 << len(self._bits)) - 1
        self._relations: dict[str, _Relation] = {}
        self._related = 0
        self._lock = threading.Lock()

    def bit(self, fact: Atom) -> int:
        if bit := self._bits.get(fact):
            return bit
        with self._lock:
            return self._bits.setdefault(fact, 1 << len(self._bits))

    def is_true(self, fact: Atom, state: int) -> bool:
        return bool(state & self._bits.get(fact, 0))

    def facts_in(self, state: int) -> list[Atom]:
        with self._lock:
            return [fact for fact, bit in self._bits.items() if state & bit]

    def matches(self, patterns: Sequence[Atom], state: int, binding: Binding) -> list[Binding]:
        """Every extension of `binding` that makes all the patterns true."""
        if self._related < len(self._bits):
            self._catch_up()
        for pattern in patterns:
            if pattern.name not in self._relations or not state & self._relations[pattern.name].mask:
                return []
        found = [binding]
        for pattern in patterns:
            found = [extended for partial in found for extended in self._extensions(pattern, state, partial)]
        return found

    def _extensions(self, pattern: Atom, state: int, binding: Binding) -> Iterator[Binding]:
        terms = list(map(binding.get, pattern.args, pattern.args))
        for bit, arguments in self._candidates(self._relations[pattern.name], terms):
            if state & bit:
                extended = dict(binding)
                for term, argument in zip(terms, arguments, strict=True):
                    if (extended.setdefault(term, argument) if term[0] == "?" else term) != argument:
                        break
                else:
                    yield extended

    def _candidates(self, relation: _Relation, terms: Sequence[str]) -> Sequence[_Entry]:
        for place, term in enumerate(terms):
            if term[0] != "?":
                if place not in relation.by_place:
                    with self._lock:
                        relation.index(place)
                return relation.by_place[place].get(term, ())
        return relation.entries

    def _catch_up(self) -> None:
        with self._lock:
            for fact, bit in islice(reversed(self._bits.items()), len(self._bits) - self._related):
                if fact.name not in self._relations:
                    self._relations[fact.name] = _Relation()
                self._relations[fact.name].add((bit, fact.args))
            self._related = len(self._bits)
