"""The keys that a user set, each with the text that stands for its value among a run's settings."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from despite_runner.config.dotted_keys import as_typed, is_under
from despite_runner.config.layers import AXES, Layer
from despite_runner.support.digests import digest_of

_MAY_BE_PRIVATE = re.compile(r"(token|key)$|headers\.", re.IGNORECASE)


def typed_changes(layers: Sequence[Layer], choices: Mapping[str, str], composed: Mapping[str, Any]) -> dict[str, str]:
    """What the command line sets, and the choice of each group that is no axis, such as `experiment`."""
    command_line = layers[-1]
    changes = dict(command_line.typed)
    for key, value in command_line.values.items():
        if key in changes and key in composed and is_interpolated(value):
            changes[key] = _shown(key, composed[key], may_be_private=False)
    for group, option in choices.items():
        if group not in AXES and not group.startswith("hydra/"):
            changes.setdefault(group, option)
    return changes


def values_from_files(
    layers: Sequence[Layer], composed: Mapping[str, Any], is_wanted: Callable[[Layer], bool]
) -> dict[str, str]:
    """The final value of each key for which a wanted file has the last word."""
    *files, command_line = layers
    values: dict[str, str] = {}
    for layer in files:
        for key, value in layer.values.items():
            values.pop(key, None)
            is_typed = any(is_under(key, typed) for typed in command_line.values)
            if is_wanted(layer) and key in composed and not is_typed:
                values[key] = _shown(key, composed[key], may_be_private="oc.env" in str(value))
    return values


def is_interpolated(value: object) -> bool:
    """Whether a layer's value stands for another, as `${model.name}` does."""
    return isinstance(value, str) and "${" in value


def _shown(key: str, value: object, may_be_private: bool) -> str:
    """A value as text. Settings go into reports that are passed around, so a digest stands for a private one."""
    is_private = isinstance(value, str) and (may_be_private or _MAY_BE_PRIVATE.search(key))
    if is_private:
        return f"<{digest_of(value)[:8]}>"
    return as_typed(value)
