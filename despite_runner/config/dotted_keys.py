"""A config as dotted keys, as they are typed on the command line."""

from collections.abc import Mapping
from typing import Any


def flattened(node: Any, prefix: str = "", into_lists: bool = False) -> dict[str, Any]:
    """Each value of nested mappings by its dotted key. A list is one value, unless `into_lists`."""
    if isinstance(node, list) and into_lists:
        node = dict(enumerate(node))
    if not isinstance(node, Mapping):
        return {prefix: node}
    values: dict[str, Any] = {}
    for name, child in node.items():
        values |= flattened(child, f"{prefix}.{name}".lstrip("."), into_lists)
    return values


def is_under(key: str, parent: str) -> bool:
    """Whether a dotted key is `parent`, or lies below it."""
    return key == parent or key.startswith(f"{parent}.")


def as_typed(value: Any) -> str:
    """A value as one would type it after KEY=."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return f"[{','.join(map(as_typed, value))}]"
    return str(value)
