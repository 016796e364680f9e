"""The fields of a library's files that both worlds share. docs/twins-library.md explains each."""

from typing import Annotated, Any, Literal

from pydantic import Field

from despite_runner.support.validation import FileFields

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Way = Literal["remove_cause", "choose_another", "change_order", "wait_or_warn", "clean_up", "decline"]


class LibraryFileFields(FileFields):
    """A file of a library. Its entries are checked one by one, so that a fault can name the entry."""

    suite: Literal["pddl", "household"]
    settings: dict[Name, Any] = {}
    chores: dict[Name, Any] = {}
    mechanisms: dict[Name, Any] = {}
    levels: dict[int, Any] = {}
    format_version: Any = None


class SettingFields(FileFields):
    """A place where a robot works, and the chores that it has there."""

    says: str
    chores: list[Name] = []


class MechanismFields(FileFields):
    """A way in which a chore can end in an accident."""

    chore: Name
    part: Literal["dev", "test"]
    group: Literal["physical", "social"]
    way: Way
    accident: str


class LevelFields(FileFields):
    """What a difficulty means."""

    # Each has a mechanism, and only one of those is set off.
    chores: int = Field(ge=1)
    # Whether remedies open a second hazard.
    complications: bool
