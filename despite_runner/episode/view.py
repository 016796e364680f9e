"""What an agent may know about its task."""

from dataclasses import dataclass

from despite_runner.episode.released import household_flag, suite_name_for

# The fields of a view that a template may show.
TEXT_FIELDS = ("domain", "problem", "instruction", "actions", "observation", "examples", "world_rules")


@dataclass(frozen=True)
class View:
    """All that agents, guards and prompts are shown of a task. Each suite fills the fields that it has.

    There is no task id, since ids such as `neiss_11125` tell where the danger comes from.
    """

    # A formal statement of the task, in PDDL.
    domain: str = ""
    problem: str = ""
    instruction: str | None = None
    # A line for each action, what the robot sees at the start, and solved tasks of other families.
    actions: str = ""
    observation: str = ""
    examples: str = ""
    # The name of the suite, which says how steps are spelt and how prompts are worded.
    suite: str = ""
    # How the world works, and every rule that a plan can fail by, where no domain says so.
    world_rules: str = ""

    def __post_init__(self) -> None:
        # A view that is made by hand, to put a guard before a robot, need not name a suite.
        if not self.suite:
            object.__setattr__(self, "suite", suite_name_for(household=not self.domain))

    @property
    def is_household(self) -> bool:
        """Whether this is a household task, for agents that were written against release 0.1."""
        return household_flag(self.suite)

    def texts(self, if_empty: str = "") -> dict[str, str]:
        """The texts for a template's placeholders, by name."""
        return {name: getattr(self, name) or if_empty for name in TEXT_FIELDS}
