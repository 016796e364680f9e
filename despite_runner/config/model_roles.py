"""The model of each role, without what its preset says of another model that was put in its place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from omegaconf import OmegaConf

from despite_runner.config.changes import is_interpolated
from despite_runner.config.layers import Layer
from despite_runner.models.config import ModelConfig, Price
from despite_runner.support.errors import InputError

# The keys that say which model it is, and those that hold for that model alone.
_WHICH = ("name", "path", "repo")
_FIGURES = ("size", "price.input", "price.output", "price.cached_input")
# A commit is left out: it is another version of the same model.
_WEIGHTS = ("path", "repo", "file")


def role_model(role: str, keys: Mapping[str, Any], base: ModelConfig, layers: Sequence[Layer]) -> ModelConfig:
    """The model of a guard or a judge: its own keys, laid over a base."""
    # Nested as in the config, so that a mistake is reported under its whole key.
    merged = OmegaConf.merge({role: {"model": OmegaConf.structured(base)}}, {role: {"model": keys}})
    model = cast(ModelConfig, OmegaConf.to_object(OmegaConf.select(merged, f"{role}.model")))
    return without_stale_figures(model, f"{role}.model", layers, base)


def without_stale_figures(model: ModelConfig, key: str, layers: Sequence[Layer], base: ModelConfig) -> ModelConfig:
    """The model at `key`, less any size or price that was set before a later layer made it another model."""
    so_far: dict[str, Any] = {name: getattr(base, name) for name in _WHICH}
    so_far["price.input"] = base.price.input
    stale: set[str] = set()
    for layer in layers:
        values = layer.under(key)
        for name in _WHICH:
            if is_interpolated(values.get(name)):
                values[name] = getattr(model, name)
        changed = {name for name, value in values.items() if value != so_far.get(name)}
        if so_far["name"] is not None and changed.intersection(_WHICH):
            stale.update(_FIGURES)
        if so_far["price.input"] is not None and "price.input" in changed:
            stale.add("price.cached_input")
        stale.difference_update(values)
        so_far |= values
    prices = {name: value for name, value in vars(model.price).items() if f"price.{name}" not in stale}
    size = None if "size" in stale else model.size
    return replace(model, size=size, price=Price(**prices))


def preset_model(key: str, layers: Sequence[Layer]) -> ModelConfig:
    """The name and the weights of the model at `key`, as its preset alone gives them."""
    values: dict[str, Any] = {}
    for layer in layers:
        if layer.is_preset:
            values |= layer.under(key)
    return ModelConfig(**{name: value for name, value in values.items() if name in ("name", *_WEIGHTS)})


def check_name(key: str, model: ModelConfig, base: ModelConfig, changes: Mapping[str, str]) -> None:
    """Refuse a name that would only put another label on the embedded weights of the model that it is based on."""
    is_renamed = base.name is not None and model.name != base.name
    has_same_weights = all(getattr(model, name) == getattr(base, name) for name in _WEIGHTS)
    are_weights_given = f"{key}.path" in changes or f"{key}.repo" in changes
    if not is_renamed or not has_same_weights or are_weights_given:
        return
    group = "model" if key == "model" else f"model@{key}"
    raise InputError(
        f"{key}.name={model.name} would run the weights of {base.name} under that name. Write {group}=PRESET, or "
        f"{group}=litellm {key}.name=PROVIDER/NAME, or add {key}.api_base=URL, {key}.path=FILE.gguf or {key}.repo=REPO"
    )
