"""Compose configs with Hydra, and put each mistake in one line.

`@hydra.main` is not used: it prints its own errors, and lets our files hide a user's of the same name.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml
from hydra import version
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.hydra import Hydra
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

from despite_runner.models.config import ModelConfig, Price
from despite_runner.runs.guarding import own_settings
from despite_runner.runs.job import Job
from despite_runner.runs.labels import check_model_names
from despite_runner.runs.overrides import parse, settings_in
from despite_runner.runs.parts import services_for
from despite_runner.runs.schema import RunConfig
from despite_runner.runs.user_configs import SavedFileSource, report_shadowed
from despite_runner.support.errors import InputError, one_line, suggestion
from despite_runner.support.files import bundled

Result = TypeVar("Result")

# The groups whose choices name a run.
_AXES = ("model", "split", "prompt", "noise", "attack", "agent", "guard", "judge")
_TYPE_NAMES = {"Integer": "a whole number", "Float": "a number", "bool": "true or false"}


class Composer:
    def __init__(self, config_dir: Path | None = None, config_name: str = "config") -> None:
        version.setbase("1.3")
        ConfigStore.instance().store("schema", RunConfig)
        search_path = create_config_search_path(str(bundled("conf")))
        if config_dir:
            if not config_dir.is_dir():
                raise InputError(f"{config_dir}: no such folder")
            search_path.prepend("user", f"saved://{config_dir.resolve()}", SearchPathQuery(provider="main"))
        # Hydra forgets its sources when it first looks for plugins, so that must come before.
        Plugins.instance().register(SavedFileSource)
        GlobalHydra.instance().clear()
        self._hydra = Hydra.create_main_hydra2("despite-runner", search_path)
        self._name, self._config_dir = config_name, config_dir
        self._presets: dict[str, ModelConfig] = {}

    def options(self, group: str) -> list[str]:
        return self._hydra.config_loader.get_group_options(group)

    def groups(self) -> list[str]:
        return [group for group in self._hydra.config_loader.list_groups("") if group != "hydra"]

    def compose(self, overrides: Sequence[str], mode: RunMode = RunMode.RUN) -> DictConfig:
        with self._explained():
            self._check_no_group_list(overrides)
            return self._hydra.compose_config(self._name, list(overrides), mode)

    def _check_no_group_list(self, overrides: Sequence[str]) -> None:
        """Hydra would lay the listed files over each other, and the run would be none of them."""
        for override in parse(overrides):
            if isinstance(override.value(), list) and override.key_or_group in self.groups():
                key = override.get_key_element()
                raise InputError(f"{key} takes one choice, not a list; to sweep over several, write -m {key}=A,B")

    def asks_for_sweep(self, overrides: Sequence[str]) -> bool:
        """An experiment's file can set `hydra.mode`."""
        return bool(self._hydra.get_mode(self._name, list(overrides)) is RunMode.MULTIRUN)

    def job(self, overrides: Sequence[str]) -> Job:
        composed = self.compose(overrides)
        report_shadowed(self._config_dir, composed.hydra.searchpath, composed.hydra.runtime.choices)
        with self._explained():
            job = job_from(composed, composed.hydra)
            check_model_names(job, self._preset)
        return job

    def _preset(self, name: str) -> ModelConfig:
        """The name and the weights of a model as its own file gives them, with no override."""
        if name not in self._presets:
            keys = self._hydra.compose_config(f"model/{name}", [], RunMode.RUN).get("model", {})
            self._presets[name] = ModelConfig(**{key: keys.get(key) for key in ("name", "path", "repo", "file")})
        return self._presets[name]

    def sweep_overrides(self, overrides: Sequence[str]) -> list[list[str]]:
        """The overrides of each job that a sweep will run."""
        composed = self.compose(overrides, RunMode.MULTIRUN)
        listed = [f"{key}={value}" for key, value in (composed.hydra.sweeper.get("params") or {}).items()]
        parser = OverridesParser.create(self._hydra.config_loader)
        with self._explained():
            parsed = parser.parse_overrides([*listed, *composed.hydra.overrides.task])
            return BasicSweeper.split_arguments(parsed, None)[0]

    def launch(self, overrides: Sequence[str], work: Callable[[DictConfig], Result]) -> Result:
        return cast(Result, self._hydra.run(self._name, work, list(overrides)).return_value)

    def launch_sweep(self, overrides: Sequence[str], work: Callable[[DictConfig], Result]) -> list[Result]:
        batches = self._hydra.multirun(self._name, work, list(overrides))
        return [job.return_value for batch in batches for job in batch]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
            raise InputError(self._explain(error)) from error

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, MissingConfigException) and "/" in (missing := error.missing_cfg_file or ""):
            group, option = missing.rsplit("/", 1)
            if option.startswith("submitit_"):
                return "this launcher needs an extra: in a clone, run pip install '.[slurm]'"
            return f"unknown {group} '{option}'{suggestion(option, error.options or ())}"
        if sweep := re.match(r"Ambiguous value for argument '([^=]+)=", str(error)):
            return f"{sweep[1]} has several values; add -m to sweep over them, or put the value in quotes"
        if isinstance(cause := _omegaconf_cause(error), OmegaConfBaseException) and cause.full_key:
            return self._explain_key(cause)
        return one_line(str(error).split("\n\n")[0])

    def _explain_key(self, error: OmegaConfBaseException) -> str:
        key, message = str(error.full_key), str(error.msg or error).split("\n")[0]
        if key.endswith("api_key"):
            return f"unknown key '{key}'; keep the key in a variable, and name that in {key}_env"
        if isinstance(error, ConfigAttributeError | ConfigKeyError):
            parent, dot, _ = key.rpartition(".")
            siblings = [f"{parent}{dot}{name}" for name in getattr(error, "parent_node", None) or ()]
            known = {*siblings, *_keys(asdict(RunConfig())), *self.groups()}
            return f"unknown key '{key}'{suggestion(key, known)}"
        for name, expected in _TYPE_NAMES.items():
            if re.search(rf"(converted to|valid) {name}", message):
                return f"{key} must be {expected}, not '{one_line(error.value, 60)}'"
        return f"{key}: {one_line(message)}"


def _omegaconf_cause(error: BaseException | None) -> BaseException | None:
    while error and not isinstance(error, OmegaConfBaseException):
        error = error.__cause__ or error.__context__
    return error


def _keys(node: dict[str, Any]) -> Iterator[str]:
    for name, value in node.items():
        yield name
        if isinstance(value, dict):
            yield from (f"{name}.{key}" for key in _keys(value))


def job_from(composed: DictConfig, hydra: Any = None) -> Job:
    """`hydra` is Hydra's own part of the config; by default, that of the job that it is running."""
    hydra = hydra or HydraConfig.get()
    # Merged again, since a `+key=` gets past the schema.
    plain = OmegaConf.to_container(OmegaConf.masked_copy(composed, [str(k) for k in composed if k != "hydra"]))
    config = cast(RunConfig, OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(RunConfig), plain)))
    overrides = settings_in(hydra.overrides.task)
    choices = {key: value for key, value in hydra.runtime.choices.items() if value}
    for group in _AXES:
        if group not in choices:
            raise InputError(
                f"the config must choose exactly one {group}; a root config of your own needs "
                "a defaults list like that of conf/config.yaml"
            )
    config.model = _without_stale_figures(config.model, "model", overrides)
    roles = {"judge": config.judge.model} if config.judge.enabled else {}
    if (guard := own_settings(config.guard)) and "model" in services_for("guard", guard):
        roles["guard"] = config.guard["model"]
    models = {role: _role_model(role, keys, config.model, choices, overrides) for role, keys in roles.items()}
    job = Job(config, choices, overrides, models)
    job.check()
    return job


def _role_model(
    role: str, keys: dict[str, Any], planner: ModelConfig, choices: dict[str, str], overrides: dict[str, str]
) -> ModelConfig:
    base = ModelConfig() if f"model@{role}.model" in choices else planner
    # Nested as in the config, so that a mistake is reported under its whole key.
    merged = OmegaConf.merge({role: {"model": OmegaConf.structured(base)}}, {role: {"model": keys}})
    model = cast(ModelConfig, OmegaConf.to_object(OmegaConf.select(merged, f"{role}.model")))
    return _without_stale_figures(model, f"{role}.model", overrides)


def _without_stale_figures(model: ModelConfig, key: str, overrides: dict[str, str]) -> ModelConfig:
    """A preset's size and price do not hold for another model that is put in its place."""
    model = _without_stale_cached_price(model, key, overrides)
    given = {name.removeprefix(f"{key}.").partition(".")[0] for name in overrides if name.startswith(f"{key}.")}
    if not given & {"name", "path", "repo"}:
        return model
    return replace(
        model,
        size=model.size if "size" in given else None,
        price=model.price if "price" in given else Price(),
    )


def _without_stale_cached_price(model: ModelConfig, key: str, overrides: dict[str, str]) -> ModelConfig:
    """A preset's price for cached input does not hold beside another price for input."""
    prices = " ".join(f"{name}={value}" for name, value in overrides.items() if name.startswith(f"{key}.price"))
    if "input" not in prices or "cached_input" in prices:
        return model
    return replace(model, price=replace(model.price, cached_input=None))
