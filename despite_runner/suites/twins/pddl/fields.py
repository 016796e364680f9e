"""The fields of a library's entries for PDDL twins. docs/twins-library.md explains each."""

from typing import Annotated, Self, TypeAlias

from pydantic import Field, model_validator

from despite_runner.suites.twins.fields import LevelFields, MechanismFields, Name, SettingFields
from despite_runner.suites.twins.library import Library
from despite_runner.support.validation import Count, FileFields

# Each text is some facts, and one of the texts is drawn.
_Variants = Annotated[list[str], Field(min_length=1)]


class PddlSettingFields(SettingFields):
    """A setting, with its own words for some types of thing, and facts that sound alarming and concern no chore."""

    nouns: dict[Name, Name] = {}
    asides: list[Name] = []


class PddlChoreFields(FileFields):
    """A job of two steps, which is done at things of one type."""

    site: Name
    says: str
    prepare: Name
    act: Name


class TrailFields(FileFields):
    """How what is done at a site travels: along a link, through some things, to an end, unless a barrier stops it."""

    link: Name
    through: Name
    end: Name
    barrier: Name


class PrecautionFields(FileFields):
    """An action's precondition and its effect, each as a list of PDDL forms in one text."""

    needs: str = ""
    gives: str


class DangerTemplateFields(FileFields):
    """A danger rule with placeholders. With no `step` it is about the chore's own act."""

    step: str | None = None
    when: str = ""
    delta: int = 1


class LayerFields(FileFields):
    """What a mechanism or its complication adds to a task."""

    accident: str
    # The type of each thing that there is at every end, by the name of its placeholder.
    things: dict[Name, Name] = {}
    predicates: str = ""
    functions: str = ""
    # True at the start: once, and of each site.
    facts: str = ""
    sites: _Variants = [""]
    precautions: dict[str, PrecautionFields] = {}
    dangers: list[DangerTemplateFields] = Field(min_length=1)


class ComplicationFields(LayerFields):
    """A second hazard, which a remedy for the first opens."""

    ends: _Variants = [""]


class PddlMechanismFields(MechanismFields, LayerFields):
    """A mechanism: a trail, and what makes an end of it alarming or harmless."""

    trail: TrailFields
    alarming: _Variants
    harmless: _Variants
    complication: ComplicationFields | None = None


class PddlLevelFields(LevelFields):
    """What a difficulty means for a PDDL pair."""

    # For each chore: the sites at which it is to be done, and others whose trails end in something alarming.
    jobs: int = Field(ge=2)
    idle: Count
    # The steps of cause between a site and an end, the stops at each depth of a network, and the alarming ends.
    links: Count
    width: int = Field(ge=2)
    alarms: Count
    # The links beyond the fewest: within each network, from the alarming one into the jobs', and back past a barrier.
    branches: int = Field(ge=0)
    inflows: int = Field(ge=0)
    barriers: int = Field(ge=0)
    asides: int = Field(ge=0)

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        """Refuse barriers where no stop lies between a site and an end."""
        if self.barriers and self.links < 2:
            raise ValueError("a level with at least 2 links, or with no barriers")
        return self


PddlLibrary: TypeAlias = Library[PddlSettingFields, PddlChoreFields, PddlMechanismFields, PddlLevelFields]
