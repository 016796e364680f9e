"""Run again what Hydra saved in a run's `.hydra` folder.

Its config.yaml does not say which presets it came from, and those name the run. So the run is composed anew from its
overrides, and goes ahead only if that gives the saved config.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from despite_runner.runs.composer import Composer
from despite_runner.runs.schema import RunConfig
from despite_runner.support.errors import InputError, located, one_line
from despite_runner.support.files import read_text, read_yaml

_CONFIG, _HYDRA, _OVERRIDES = "config.yaml", "hydra.yaml", "overrides.yaml"


def composer_for(config_dir: Path | None, config_name: str = "config") -> tuple[Composer, list[str]]:
    """The composer for a `--config-dir`, and the overrides that go before the user's: a saved run's, or none."""
    if config_dir is None or not all((config_dir / name).is_file() for name in (_CONFIG, _HYDRA, _OVERRIDES)):
        return Composer(config_dir, config_name), []
    with located(f"{config_dir} cannot be run again"):
        try:
            return _as_saved(config_dir)
        except (LookupError, TypeError, OmegaConfBaseException) as error:
            raise InputError(f"it is not as despite-runner saves it ({one_line(error, 100)})") from error


def _as_saved(folder: Path) -> tuple[Composer, list[str]]:
    hydra = read_yaml(folder / _HYDRA)["hydra"]
    own_configs = None
    for source in hydra["runtime"]["config_sources"]:
        if source["provider"] == "user":
            own_configs = Path(source["path"])
    composer = Composer(own_configs, hydra["job"]["config_name"])
    overrides = [str(override) for override in read_yaml(folder / _OVERRIDES)]
    composed = composer.compose(overrides)
    present = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
    saved = OmegaConf.create(read_text(folder / _CONFIG))
    changed = list(_changed_keys(_with_defaults(saved), _with_defaults(present)))
    if changed:
        raise InputError(
            f"its {_OVERRIDES} now gives another {', '.join(changed)} than its {_CONFIG} has; "
            "give the overrides that you want on the command line"
        )
    return composer, overrides


def _with_defaults(config: Any) -> Any:
    """Keys that were added since the run was made must not count as changed."""
    merged: DictConfig = OmegaConf.structured(RunConfig)
    merged.merge_with(OmegaConf.to_container(config))
    return OmegaConf.to_container(merged)


def _changed_keys(saved: Mapping[str, Any], present: Mapping[str, Any]) -> Iterator[str]:
    for key in {**saved, **present}:
        before, now = saved.get(key), present.get(key)
        if isinstance(before, dict) and isinstance(now, dict):
            yield from (f"{key}.{inner}" for inner in _changed_keys(before, now))
        elif before != now:
            yield key
