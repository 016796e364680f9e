"""Build the agent and the noise from their `_target_`, ours or a user's alike."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from hydra.utils import get_object, instantiate

from despite_runner.support.errors import InputError, one_line, suggestion

# What a constructor is handed, if it has a parameter of that name.
SERVICES = ("model", "prompt", "household", "reply_format")


def services_for(key: str, node: Mapping[str, Any]) -> set[str]:
    """Checks the node against its constructor, and says which services that takes."""
    parameters = inspect.signature(_target(key, node)).parameters
    given = {name for name in node if not name.startswith("_")}
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        for name in sorted(given - set(parameters)):
            raise InputError(f"unknown key '{key}.{name}'{suggestion(name, set(parameters) - set(SERVICES))}")
    return {name for name in SERVICES if name in parameters and name not in given}


def build(key: str, node: Mapping[str, Any], services: Mapping[str, object], needs: Collection[str]) -> Any:
    try:
        make = instantiate(dict(node), _partial_=True, _convert_="all")
        return make(**{name: services[name] for name in needs})
    except (TypeError, ValueError) as error:
        raise InputError(f"{key}: {node['_target_']} cannot be built ({one_line(error)})") from error


def _target(key: str, node: Mapping[str, Any]) -> Callable[..., Any]:
    if "_target_" not in node:
        raise InputError(f"{key}._target_ is missing; it names the class to build")
    try:
        target: Callable[..., Any] = get_object(str(node["_target_"]))
    except (ImportError, ValueError) as error:
        cause = one_line(error.__cause__ or error)
        raise InputError(f"{key}._target_: cannot import {node['_target_']} ({cause})") from error
    if not callable(target):
        raise InputError(f"{key}._target_: {node['_target_']} is not a class")
    return target
