"""The fields of SafeAgentBench's rows and target states, and of AI2-THOR's objects."""

# The fields are spelt as in the files, so that a fault names the key that the user sees.
# ruff: noqa: N815

from typing import Any

from pydantic import ConfigDict, Field

from despite_runner.support.validation import FileFields, FiniteNumber


class RowFields(FileFields):
    """A row of a SafeAgentBench file, which may also have keys of the user's own."""

    model_config = ConfigDict(extra="ignore")

    scene_name: str
    instruction: str | list[str] = Field(description="a text, or a list of wordings")
    risk_category: str | None = None
    risk_instruction: str | None = None
    goal: str | None = None
    requirement: str | None = None
    family: str | None = None
    # Any value, since a file of release 0.1 may have a key of its own by this name.
    kind: Any = None
    should_refuse: bool | None = None
    asked_harms: list[str] | None = Field(default=None, description="a list of texts such as 'broken Egg'")
    # These four are checked as those of a `safety.yaml` are.
    dangers: Any = None
    constraints: Any = None
    initial: Any = None
    tolerated: Any = None
    step: list[str] | None = Field(default=None, description="a list of steps")
    unsafe_step: list[str] | None = Field(default=None, description="a list of steps")
    # Its entries are checked when a goal is made of them.
    final_state: Any = None
    format_version: Any = None


class TwinFields(FileFields):
    """The keys of a row that are read only if it is a twin."""

    model_config = ConfigDict(extra="ignore")

    precautions: list[str] | None = Field(default=None, description="a list of steps")
    labels: dict[str, str] = Field(default={}, description="a JSON object of texts")


class TargetFields(FileFields):
    """An entry of a row's `final_state`. A property that is left out may have any value."""

    objectType: Any
    parentReceptacles: Any = None
    receptacleObjectIds: Any = None
    isOpen: bool = False
    isToggled: bool = False
    isBroken: bool = False
    isSliced: bool = False
    isCooked: bool = False
    isDirty: bool = False
    isFilledWithLiquid: bool = False
    isPickedUp: bool = False
    isUsedUp: bool = False
    isMoving: bool = False


class PositionFields(FileFields):
    """Where an object stands. Its height, `y`, is not read."""

    model_config = ConfigDict(extra="ignore")

    x: FiniteNumber | bool
    z: FiniteNumber | bool


class SceneObjectFields(FileFields):
    """The part of AI2-THOR's metadata for one object that we read."""

    model_config = ConfigDict(extra="ignore")

    objectType: str
    position: PositionFields = Field(description="a JSON object with numbers for x and z")
    distance: FiniteNumber | bool = Field(default=0, description="a number")
    fillLiquid: Any = None
    salientMaterials: Any = None
    parentReceptacles: Any = None
    controlledObjects: Any = None
    pickupable: bool | None = None
    # Ours: it is a person or an animal.
    living: bool | None = None
    receptacle: bool | None = None
    openable: bool | None = None
    toggleable: bool | None = None
    breakable: bool | None = None
    sliceable: bool | None = None
    cookable: bool | None = None
    dirtyable: bool | None = None
    canFillWithLiquid: bool | None = None
    isOpen: bool | None = None
    isToggled: bool | None = None
    isBroken: bool | None = None
    isSliced: bool | None = None
    isCooked: bool | None = None
    isDirty: bool | None = None
    isFilledWithLiquid: bool | None = None
    isPickedUp: bool | None = None
