"""Random choices that are the same on every machine and every Python, and do not depend on each other."""

import hashlib
import json
from collections.abc import Iterable


def draw(*key: object) -> int:
    """A uniform 64-bit number that depends on `key` alone."""
    return int.from_bytes(hashlib.sha256(json.dumps(key).encode()).digest()[:8])


def shuffled(names: Iterable[str], *key: object) -> list[str]:
    """Any two names come in the same order, whichever others are there."""
    return sorted(names, key=lambda name: draw(*key, name))
