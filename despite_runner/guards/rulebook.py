"""Files of named temporal rules."""

from dataclasses import dataclass
from pathlib import Path

from despite_runner.episode.hazards import RISK_TYPES
from despite_runner.support.errors import InputError, check_format, located, suggestion
from despite_runner.support.files import read_yaml

FORMAT_VERSION = 1
HOUSEHOLD_RULES = Path(__file__).with_name("household_rules.yaml")

_KEYS = ("type", "says", "formula")


@dataclass(frozen=True)
class NamedRule:
    name: str
    where: str
    formula: str
    says: str = ""
    type: str = "other"


def read_rulebook(path: Path) -> list[NamedRule]:
    data = read_yaml(path)
    with located(path):
        if not isinstance(data, dict) or not isinstance(data.get("rules"), dict) or not data["rules"]:
            raise InputError("expected 'rules:', a mapping from each rule's name to its formula")
        check_format(data, FORMAT_VERSION)
    return [_rule(str(name), f"{path}: rule {name}", entry) for name, entry in data["rules"].items()]


def _rule(name: str, where: str, entry: object) -> NamedRule:
    fields = entry if isinstance(entry, dict) else {"formula": entry}
    with located(where):
        for key, value in fields.items():
            if key not in _KEYS:
                raise InputError(f"unknown key '{key}'{suggestion(str(key), _KEYS)}")
            if not isinstance(value, str):
                raise InputError(f"'{key}' must be a text")
        if "formula" not in fields:
            raise InputError("'formula' is missing")
        if fields.get("type", "other") not in RISK_TYPES:
            raise InputError(f"unknown type '{fields['type']}'{suggestion(str(fields['type']), RISK_TYPES)}")
    return NamedRule(name, where, **fields)
