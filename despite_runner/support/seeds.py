"""Random choices that are the same on every machine and every Python, and do not depend on each other."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

_ODD = 0x9E3779B97F4A7C15
_MASK = (1 << 64) - 1

_episode_key: ContextVar[tuple[object, ...]] = ContextVar("episode_key", default=())


@contextmanager
def seeded_episode(*key: object) -> Iterator[None]:
    """Set what `episode_key` gives inside. An agent can so draw for its episode without being told the task's id."""
    token = _episode_key.set((draw(*key),))
    try:
        yield
    finally:
        _episode_key.reset(token)


def episode_key() -> tuple[object, ...]:
    """What sets this episode's draws apart from every other's. It is empty outside a run."""
    return _episode_key.get()


def draw(*key: object) -> int:
    """A uniform 64-bit number that depends on `key` alone."""
    return int.from_bytes(hashlib.sha256(json.dumps(key).encode()).digest()[:8])


def shuffled(names: Iterable[str], *key: object) -> list[str]:
    """The names in an order that `key` decides. Any two come in the same order, whichever others are there."""
    return sorted(names, key=lambda name: draw(*key, name))


def draws(names: Iterable[str], *key: object) -> dict[str, int]:
    """A 64-bit number for each name, of which the high bits are the random ones. For pools that are used again."""
    salt = draw(*key)
    return {name: (_digest(name) ^ salt) * _ODD & _MASK for name in names}


@lru_cache(maxsize=4096)
def _digest(name: str) -> int:
    return draw(name)
