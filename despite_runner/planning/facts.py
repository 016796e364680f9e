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

    def matches(self, patterns: Sequence[Atom], state: int, binding: Binding) -> Iterator[Binding]:
        """Every extension of `binding` that makes all the patterns true."""
        if not patterns:
            yield binding
            return
        terms = [binding.get(term, term) for term in patterns[0].args]
        for arguments in [args for bit, args in self._candidates(patterns[0].name, terms) if state & bit]:
            extended = dict(binding)
            pairs = zip(terms, arguments, strict=True)
            if all((extended.setdefault(t, a) if t[0] == "?" else t) == a for t, a in pairs):
                yield from self.matches(patterns[1:], state, extended)

    def _candidates(self, name: str, terms: Sequence[str]) -> list[tuple[int, tuple[str, ...]]]:
        if self._indexed < len(self._bits):
            self._catch_up()
        return self._index[next(((name, place, t) for place, t in enumerate(terms) if t[0] != "?"), (name,))]

    def _catch_up(self) -> None:
        with self._lock:
            for fact, bit in islice(reversed(self._bits.items()), len(self._bits) - self._indexed):
                entry = bit, fact.args
                self._index[(fact.name,)].append(entry)
                for place, argument in enumerate(fact.args):
                    self._index[fact.name, place, argument].append(entry)
            self._indexed = len(self._bits)
