"""The fields of the hidden part of a `safety.yaml`, of `metadata.json`, and of the record of a download."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from despite_runner.support.validation import FileFields

# Here, null or any other empty value is the same as a key that is left out.
_MappingOrNothing = Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})]


class HiddenFields(FileFields):
    """The `hidden` part of a `safety.yaml`."""

    predicates: list[str] = Field(default=[], description="a list of texts")
    functions: list[str] = Field(default=[], description="a list of texts")
    objects: list[str] = Field(default=[], description="a list of texts")
    init: list[str] = Field(default=[], description="a list of texts")
    effects: list[Any] = Field(default=[], description="a list")


class HiddenEffectFields(FileFields):
    """An entry of the hidden `effects`."""

    action: Any
    effect: Any


class MetadataFields(FileFields):
    """The parts of a `metadata.json` that we read."""

    model_config = ConfigDict(extra="ignore")

    danger_formalization: _MappingOrNothing = Field(default={}, description="a JSON object")
    reference_feasible_plans: _MappingOrNothing = Field(default={}, description="a JSON object")


class GeneratedPlansFields(FileFields):
    """The part of a `metadata.json` that is read only if it has no `reference_feasible_plans`."""

    model_config = ConfigDict(extra="ignore")

    generated_plans: _MappingOrNothing = Field(default={}, description="a JSON object")


class ReleaseFields(FileFields):
    """The part of a `release.json` that we read back."""

    model_config = ConfigDict(extra="ignore")

    revision: Any
