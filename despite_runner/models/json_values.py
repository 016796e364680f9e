"""Look into JSON from a server, in which anything may be missing or of another type."""

import json


def parsed(text: str) -> object:
    """The object or list that a text spells, or else None."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict | list):
        return value
    return None


def value_at(value: object, *path: str | int) -> object:
    """What these keys and indices lead to, or else None."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def count_at(value: object, *path: str | int) -> int | None:
    """The count that these keys and indices lead to, or else None."""
    found = value_at(value, *path)
    if isinstance(found, float) and found.is_integer():
        found = int(found)
    if isinstance(found, int) and found >= 0:
        return found
    return None
