"""Put each of Hydra's and OmegaConf's errors in one line that names the key."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import yaml
from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

from despite_runner.config.schema import RunConfig
from despite_runner.support.errors import InputError, one_line, suggestion

_TYPE_NAMES = {"Integer": "a whole number", "Float": "a number", "bool": "true or false"}


class UnknownKeyError(InputError):
    """A key that the chosen config files do not have."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


@contextmanager
def explained(list_groups: Callable[[], Collection[str]]) -> Iterator[None]:
    """Turn an error of composing into an `InputError`. The config groups are among the keys that it may suggest."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        explanation = _explanation(error, list_groups())
        cause = _omegaconf_cause(error)
        if isinstance(cause, ConfigAttributeError | ConfigKeyError):
            raise UnknownKeyError(explanation, str(cause.full_key)) from error
        raise InputError(explanation) from error


def _explanation(error: BaseException, groups: Collection[str]) -> str:
    if isinstance(error, MissingConfigException) and "/" in (error.missing_cfg_file or ""):
        group, option = str(error.missing_cfg_file).rsplit("/", 1)
        if option.startswith("submitit_"):
            return "this launcher needs an extra: in a clone, run pip install '.[slurm]'"
        return f"unknown {group} '{option}'{suggestion(option, error.options or ())}"
    swept = re.match(r"Ambiguous value for argument '([^=]+)=", str(error))
    if swept:
        return f"{swept[1]} has several values; add -m to sweep over them, or put the value in quotes"
    cause = _omegaconf_cause(error)
    if cause and cause.full_key:
        return _about_key(cause, groups)
    first_paragraph, _, _ = str(error).partition("\n\n")
    return one_line(first_paragraph)


def _about_key(error: OmegaConfBaseException, groups: Collection[str]) -> str:
    key = str(error.full_key)
    if key.endswith("api_key"):
        return f"unknown key '{key}'; keep the key in a variable, and name that in {key}_env"
    if isinstance(error, ConfigAttributeError | ConfigKeyError):
        parent, dot, _ = key.rpartition(".")
        siblings = [f"{parent}{dot}{name}" for name in getattr(error, "parent_node", None) or ()]
        known = {*siblings, *_all_keys(asdict(RunConfig())), *groups}
        return f"unknown key '{key}'{suggestion(key, known)}"
    first_line, _, _ = str(error.msg or error).partition("\n")
    for name, expected in _TYPE_NAMES.items():
        if re.search(rf"(converted to|valid) {name}", first_line):
            return f"{key} must be {expected}, not '{one_line(error.value, 60)}'"
    return f"{key}: {one_line(first_line)}"


def _omegaconf_cause(error: BaseException | None) -> OmegaConfBaseException | None:
    while error is not None and not isinstance(error, OmegaConfBaseException):
        error = error.__cause__ or error.__context__
    return error


def _all_keys(node: object, prefix: str = "") -> Iterator[str]:
    """Every dotted key of nested mappings, those of the mappings too."""
    if isinstance(node, dict):
        for name, value in node.items():
            yield prefix + name
            yield from _all_keys(value, f"{prefix}{name}.")
