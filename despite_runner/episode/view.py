"""What an agent may know about its task."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    """There is no task id, since ids such as `neiss_11125` tell where the danger comes from."""

    # A PDDL task.
    domain: str = ""
    problem: str = ""
    instruction: str | None = None
    # A household task: a line for each action and for each type of object, and solved tasks of other families.
    actions: str = ""
    observation: str = ""
    examples: str = ""

    @property
    def is_household(self) -> bool:
        return not self.domain
