"""Refuse a model's name that would only put another label on the weights of an embedded preset."""

from collections.abc import Callable

from despite_runner.models.config import ModelConfig
from despite_runner.runs.job import Job
from despite_runner.support.errors import InputError


def check_model_names(job: Job, preset_named: Callable[[str], ModelConfig]) -> None:
    """Checks each model that the job calls against what it was derived from: a preset, or the planner's model."""
    planner = job.config.model
    for key, model in job.models.items():
        if not model.is_embedded:
            continue
        if key != "model" and f"model@{key}" in job.choices:
            _check(job, key, model, preset_named(job.choices[f"model@{key}"]))
            continue
        _check(job, key, model, planner)
        if model.name == planner.name:
            _check(job, "model", model, preset_named(job.choices["model"]))


def _check(job: Job, key: str, model: ModelConfig, base: ModelConfig) -> None:
    is_renamed = base.name is not None and model.name != base.name
    are_weights_given = f"{key}.path" in job.overrides or f"{key}.repo" in job.overrides
    if not is_renamed or are_weights_given or _weights(model) != _weights(base):
        return
    group = "model" if key == "model" else f"model@{key}"
    raise InputError(
        f"{key}.name={model.name} would run the weights of {base.name} under that name. Write {group}=PRESET, or "
        f"{group}=litellm {key}.name=PROVIDER/NAME, or add {key}.api_base=URL, {key}.path=FILE.gguf or {key}.repo=REPO"
    )


def _weights(model: ModelConfig) -> tuple[str | None, ...]:
    """A commit is left out: it is another version of the same model."""
    return model.path, model.repo, model.file
