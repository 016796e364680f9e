"""Run again what Hydra saved in a run's `.hydra` folder.

Its config.yaml does not say which presets it came from, and those name the run. So the run is composed anew from its
overrides, and goes ahead only if that gives the saved config.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from despite_runner.config.composer import Composer
from despite_runner.config.dotted_keys import flattened
from despite_runner.config.job import with_schema
from despite_runner.support.errors import InputError, located, one_line
from despite_runner.support.files import read_text
from despite_runner.support.yaml_files import read_yaml

_CONFIG = "config.yaml"
_HYDRA = "hydra.yaml"
_OVERRIDES = "overrides.yaml"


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
    saved = OmegaConf.create(read_text(folder / _CONFIG))
    changed = _changed_keys(_values(saved), _values(composer.compose(overrides)))
    if changed:
        raise InputError(
            f"its {_OVERRIDES} now gives another {', '.join(changed)} than its {_CONFIG} has; "
            "give the overrides that you want on the command line"
        )
    return composer, overrides


def _values(config: Any) -> dict[str, Any]:
    """A config's values by key, with the defaults of keys that were added since, which must not count as changed."""
    return flattened(OmegaConf.to_container(with_schema(config)))


def _changed_keys(saved: Mapping[str, Any], present: Mapping[str, Any]) -> list[str]:
    return [key for key in {**saved, **present} if saved.get(key) != present.get(key)]
