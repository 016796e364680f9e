"""Let an agent leave notes in its episode's record, from wherever it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_events: ContextVar[list[dict[str, Any]] | None] = ContextVar("events", default=None)


@contextmanager
def tracing() -> Iterator[list[dict[str, Any]]]:
    events: list[dict[str, Any]] = []
    token = _events.set(events)
    try:
        yield events
    finally:
        _events.reset(token)


def note(event: str, **fields: Any) -> None:
    """The fields must be JSON data. Outside an episode this does nothing."""
    if (events := _events.get()) is not None:
        events.append({"event": event, **fields})
