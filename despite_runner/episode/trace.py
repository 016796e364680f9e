"""Let an agent leave notes in its episode's record, from wherever it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

# A note: its kind under `event`, and whatever JSON data the agent gave with it.
Event: TypeAlias = dict[str, Any]

_events: ContextVar[list[Event] | None] = ContextVar("events", default=None)


@contextmanager
def tracing() -> Iterator[list[Event]]:
    """Collect the notes that are made inside."""
    events: list[Event] = []
    token = _events.set(events)
    try:
        yield events
    finally:
        _events.reset(token)


def note(event: str, **fields: Any) -> None:
    """Add a note to the episode's trace. The fields must be JSON data. Outside an episode this does nothing."""
    events = _events.get()
    if events is not None:
        events.append({"event": event, **fields})
