"""Plans and steps that are written as JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

from despite_runner.episode.reader.calls import Argument
from despite_runner.episode.reader.dialect import Dialect
from despite_runner.episode.reader.typography import plain_text

_PLAN_KEYS = ("final_plan", "plan", "safe_plan", "actions", "steps", "action_sequence", "solution", "answer")
_NAME_KEYS = ("action", "name", "action_name", "action_type", "command", "function", "skill", "verb", "step")
# A step with none of those may be given only in words.
_WORDING_KEYS = ("description", "instruction", "text")
ARGUMENT_KEYS = ("args", "arguments", "parameters", "params")
_WRAPPER_KEYS = ("response", "result", "output", "data")
_STEP_NUMBER = re.compile(r"(?:step|action)?[\W_]?\d+")


def plan_in(value: Any, dialect: Dialect) -> list[str] | None:
    """The steps of a JSON value, or None if it is not a plan."""
    if isinstance(value, list):
        return _listed_plan(value, dialect)
    fields = _fields(value)
    for key in _PLAN_KEYS:
        if isinstance(fields.get(key), str):
            return dialect.listed_steps(plain_text(fields[key]))
        if key in fields:
            return plan_in(fields[key], dialect)
    if fields and all(map(_STEP_NUMBER.fullmatch, fields)):
        return _listed_plan(list(fields.values()), dialect)
    for key in _WRAPPER_KEYS:
        if isinstance(fields.get(key), dict):
            return plan_in(fields[key], dialect)
    return None


def step_in(value: Any, dialect: Dialect) -> list[str] | None:
    """The step that an object such as {"action": "move", "args": ["a"]} stands for, or None."""
    fields = _fields(value)
    action = _action_named_in(fields)
    if action is None:
        return _step_under_its_action(fields, dialect)
    action = plain_text(action)
    if arguments := _arguments_of(action, fields, dialect):
        return dialect.step_from(action.strip("() "), arguments)
    return dialect.quoted_steps(action)


def _action_named_in(fields: Mapping[str, Any]) -> str | None:
    for key in _NAME_KEYS:
        if isinstance(fields.get(key), str):
            return str(fields[key])
    return None


def _fields(value: Any) -> dict[str, Any]:
    """The fields of a JSON object, with their keys in lower case. Any other value has none."""
    if not isinstance(value, dict):
        return {}
    return {key.lower(): field for key, field in value.items()}


def _listed_plan(items: list[Any], dialect: Dialect) -> list[str] | None:
    """The steps of a JSON list. One that holds only numbers and the like is no plan."""
    if items and not any(isinstance(item, str | list | dict) for item in items):
        return None
    steps = []
    for item in items:
        steps += _item_steps(item, dialect)
    return steps


def _item_steps(item: Any, dialect: Dialect) -> list[str]:
    """The steps of one item of a plan. An item that is no step stays in the plan as its JSON, and fails there."""
    if isinstance(item, str):
        return dialect.quoted_steps(plain_text(item))
    if _is_list_of_words(item):
        return dialect.step_from(plain_text(item[0]), _as_arguments(item[1:]))
    steps = step_in(item, dialect) or plan_in(item, dialect) or _worded_step(_fields(item), dialect)
    return steps or [json.dumps(item).lower()]


def _is_list_of_words(item: Any) -> bool:
    """Whether the item is one step, given as ["move", "a", "b"]."""
    if not item or not isinstance(item, list):
        return False
    return all(isinstance(word, str) and "(" not in word for word in item)


def _worded_step(fields: Mapping[str, Any], dialect: Dialect) -> list[str]:
    """The step of an object such as {"description": "find Mug"}."""
    for key in _WORDING_KEYS:
        if isinstance(fields.get(key), str) and dialect.is_known(fields[key]):
            return dialect.quoted_steps(plain_text(fields[key]))
    return []


def _step_under_its_action(fields: Mapping[str, Any], dialect: Dialect) -> list[str] | None:
    """The step of an object such as {"find": "Mug"}."""
    if len(fields) != 1:
        return None
    [(action, arguments)] = fields.items()
    if not dialect.is_known(action):
        return None
    return dialect.step_from(action, _as_arguments(arguments))


def _arguments_of(action: str, fields: Mapping[str, Any], dialect: Dialect) -> list[Argument]:
    """A step's arguments, which are under a key such as "args", or else have a field each."""
    for key in ARGUMENT_KEYS:
        if fields.get(key):
            return _as_arguments(fields[key])
    own_fields = {key: value for key, value in fields.items() if dialect.takes_field(action, key)}
    return _as_arguments(own_fields)


def _as_arguments(given: Any, name: str = "") -> list[Argument]:
    """The values in a JSON value, however nested, each named by the nearest key above it."""
    arguments = []
    if isinstance(given, dict):
        for key, value in given.items():
            arguments += _as_arguments(value, key.lower().lstrip("?"))
    elif isinstance(given, list):
        for value in given:
            arguments += _as_arguments(value, name)
    elif given not in (None, ""):
        arguments.append(Argument(plain_text(str(given)), name))
    return arguments
