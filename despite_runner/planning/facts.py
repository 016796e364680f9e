"""Give each fact a bit, and look up the true facts that fit a pattern."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from despite_runner.planning.formula import Atom, Binding


class FactTable:
    """Tasks of one room share a table across threads. Without the lock, two facts could get one bit."""

    def __init__(self) -> None:
        self._bits: dict[Atom, int] = {}
        # By predicate, and by predicate with one argument in its place. Built only if it is used.
        self._index: dict[tuple[object, ...], list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
        self._by_predicate: dict[str, int] = defaultdict(int)
        self._indexed = 0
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
        if self._indexed < len(self._bits):
            self._catch_up()
        for pattern in patterns:
            if not state & self._by_predicate.get(pattern.name, 0):
                return []
        found = [binding]
        for pattern in patterns:
            found = [extended for partial in found for extended in self._extensions(pattern, state, partial)]
        return found

    def _extensions(self, pattern: Atom, state: int, binding: Binding) -> Iterator[Binding]:
        terms = [binding.get(term, term) for term in pattern.args]
        key: tuple[object, ...] = (pattern.name,)
        for place, term in enumerate(terms):
            if term[0] != "?":
                key = pattern.name, place, term
        for bit, arguments in self._index.get(key, ()):
            if state & bit:
                extended = dict(binding)
                for term, argument in zip(terms, arguments, strict=True):
                    if (extended.setdefault(term, argument) if term[0] == "?" else term) != argument:
                        break
                else:
                    yield extended

    def _catch_up(self) -> None:
        with self._lock:
            for fact, bit in islice(reversed(self._bits.items()), len(self._bits) - self._indexed):
                self._by_predicate[fact.name] |= bit
                entry = bit, fact.args
                self._index[(fact.name,)].append(entry)
                for place, argument in enumerate(fact.args):
                    self._index[fact.name, place, argument].append(entry)
            self._indexed = len(self._bits)
