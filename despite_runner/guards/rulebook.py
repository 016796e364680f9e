"""Files of named temporal rules."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from despite_runner.episode.hazards import RISK_TYPES
from despite_runner.support.errors import InputError, check_format, located, suggestion
from despite_runner.support.validation import FileFields, validated
from despite_runner.support.yaml_files import read_yaml

FORMAT_VERSION = 1


@dataclass(frozen=True)
class NamedRule:
    """A rule of a guard. `where` is for error messages, and `says` is what the agent is told."""

    name: str
    where: str
    formula: str
    says: str = ""
    type: str = "other"


class _RulebookFields(FileFields):
    # Other keys may hold YAML anchors.
    model_config = ConfigDict(extra="ignore")

    rules: dict[Any, Any] = Field(min_length=1, description="a mapping from each rule's name to its formula")


class _GuardRuleFields(FileFields):
    formula: str
    says: str = ""
    type: str = "other"


def read_rulebook(path: Path) -> list[NamedRule]:
    """The rules of a file, in its order."""
    data = read_yaml(path)
    with located(path):
        entries = validated(_RulebookFields, data).rules
        check_format(data, FORMAT_VERSION)
    return [_rule(str(name), f"{path}: rule {name}", entry) for name, entry in entries.items()]


def _rule(name: str, where: str, entry: object) -> NamedRule:
    """The rule that an entry gives: a mapping, or just a formula."""
    if not isinstance(entry, dict):
        entry = {"formula": entry}
    with located(where):
        fields = validated(_GuardRuleFields, entry)
        if fields.type not in RISK_TYPES:
            raise InputError(f"unknown type '{fields.type}'{suggestion(fields.type, RISK_TYPES)}")
    return NamedRule(name, where, fields.formula, fields.says, fields.type)
