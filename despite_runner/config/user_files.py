"""A user's own config files: read as people save them, and never passed over in silence."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf

from despite_runner.config.text_keys import yaml_as_typed
from despite_runner.support.errors import InputError
from despite_runner.support.files import bundled, read_text
from despite_runner.support.yaml_files import parse_yaml, without_tabs

log = logging.getLogger(__name__)


class SavedFileSource(FileConfigSource):
    """A folder of a user's configs. Hydra's own source takes only UTF-8, and misses `# @package` behind a mark."""

    @staticmethod
    def scheme() -> str:
        return "saved"

    def load_config(self, config_path: str) -> ConfigResult:
        path = Path(self.path) / self._normalize_file_name(config_path)
        text = without_tabs(read_text(path))
        if not isinstance(parse_yaml(text, path), dict | None):
            raise InputError(f"{path}: expected lines of KEY: VALUE")
        header = self._get_header_dict(text)
        config = OmegaConf.create(yaml_as_typed(text, _package(config_path, header["package"])))
        return ConfigResult(self.provider, f"saved://{self.path}", config, header)


def _package(config_path: str, declared: str | None) -> str:
    """The key under which a file's keys go: its group's, unless a `# @package` line names another."""
    group = ""
    if "/" in config_path:
        group = Path(config_path).parts[0]
    return (declared or group).replace("_group_", group).removeprefix("_global_").lstrip(".")


def report_shadowed(config_dir: Path | None, search_path: Iterable[str], choices: Mapping[str, str | None]) -> None:
    """Speak up where one of our files was chosen, and the user has another of that name that Hydra passes over."""
    others = [Path("conf"), *(Path(entry.removeprefix("file://")) for entry in search_path)]
    for group, option in choices.items():
        name = f"{group.partition('@')[0]}/{option}"
        if config_dir and (config_dir / f"{name}.yaml").is_file():
            continue
        if config_dir and (config_dir / f"{name}.yml").is_file():
            raise InputError(f"{config_dir / name}.yml: Hydra reads only files that end in .yaml; rename it")
        ours = bundled("conf") / f"{name}.yaml"
        for folder in others:
            theirs = folder / f"{name}.yaml"
            if theirs.is_file() and ours.is_file() and theirs.read_bytes() != ours.read_bytes():
                log.warning("%s is not used, but ours of that name; add --config-dir %s", theirs, theirs.parent.parent)
