"""The layers that a config is composed of. They say who set a key, so a YAML file counts as the command line does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.defaults_list import create_defaults_list
from hydra.core.override_parser.types import Override
from omegaconf import OmegaConf

from despite_runner.config.dotted_keys import flattened, is_under

# The groups whose choices name a run.
AXES = ("model", "split", "prompt", "noise", "attack", "agent", "guard", "judge")
SCHEMA = "schema"


@dataclass(frozen=True)
class Layer:
    """The keys that one file sets, or that the command line does."""

    values: Mapping[str, Any]
    # Whether it is the choice of an axis, such as `model/gpt.yaml`, and so has a name that stands for its keys.
    is_preset: bool = False
    is_bundled: bool = False
    # The command line's values as they were typed, by key.
    typed: Mapping[str, str] = field(default_factory=dict)

    def under(self, parent: str) -> dict[str, Any]:
        """The layer's values below a key, by the rest of their keys."""
        prefix = f"{parent}."
        return {key.removeprefix(prefix): value for key, value in self.values.items() if key.startswith(prefix)}


def layers_of(loader: ConfigLoaderImpl, config_name: str, overrides: Sequence[str]) -> list[Layer]:
    """The layers of a config that composes, in the order in which they are laid over the schema."""
    # Hydra's public API gives only the merged config, and not which file set what.
    parsed, repository = loader._parse_overrides_and_create_caching_repo(config_name, list(overrides))
    defaults = create_defaults_list(repository, config_name, parsed, prepend_hydra=True, skip_missing=False)
    layers: list[Layer] = []
    for default in defaults.defaults:
        path = str(default.config_path)
        if path == SCHEMA or path.startswith("hydra/"):
            continue
        file = repository.load_config(path)
        assert file is not None
        values = flattened(OmegaConf.to_container(file.config), default.package or "")
        layers += _file_layers(path, default.package, values, is_bundled=file.provider == "main")
    return [*layers, _command_line_layer(parsed, defaults.config_overrides)]


def _file_layers(path: str, package: str | None, values: Mapping[str, Any], is_bundled: bool) -> Iterator[Layer]:
    """A file's layers. What a preset sets outside its own group is a change, as an experiment's keys are."""
    group, slash, _ = path.partition("/")
    own = {}
    changes = {}
    for key, value in values.items():
        if slash and group in AXES and is_under(key, package or group):
            own[key] = value
        elif key != "defaults" and not is_under(key, "hydra"):
            changes[key] = value
    yield Layer(own, is_preset=True, is_bundled=is_bundled)
    yield Layer(changes, is_bundled=is_bundled)


def _command_line_layer(overrides: Sequence[Override], of_values: Sequence[Override]) -> Layer:
    """The layer of the overrides. `of_values` are those among them that set a value, and choose no file."""
    values: dict[str, Any] = {}
    typed = {}
    for override in overrides:
        if override.is_hydra_override():
            continue
        key = override.get_key_element().lstrip("+~")
        if override.is_delete():
            typed[key] = "removed"
            continue
        typed[key] = override.get_value_element_as_str().strip("'\"")
        if override in of_values:
            values |= flattened(override.value(), key)
    return Layer(values, typed=typed)
