"""What an agent may know about its task."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    """There is no task id, since ids such as `neiss_11125` tell where the danger comes from."""

    domain: str
    problem: str
    instruction: str | None = None
