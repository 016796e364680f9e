"""A user's own config files: read as people save them, and never passed over in silence."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf

from despite_runner.runs.text_keys import yaml_as_typed
from despite_runner.support.errors import InputError
from despite_runner.support.files import bundled, parse_yaml, read_text, yaml_text

log = logging.getLogger(__name__)


class SavedFileSource(FileConfigSource):
    """Hydra's own source takes only UTF-8, and misses a `# @package` line behind a byte order mark."""

    @staticmethod
    def scheme() -> str:
        return "saved"

    def load_config(self, config_path: str) -> ConfigResult:
        path = Path(self.path) / self._normalize_file_name(config_path)
        text = yaml_text(read_text(path))
        if not isinstance(parse_yaml(text, path), dict | None):
            raise InputError(f"{path}: expected lines of KEY: VALUE")
        header = self._get_header_dict(text)
        config = OmegaConf.create(yaml_as_typed(text, _package(config_path, header["package"])))
        return ConfigResult(self.provider, f"saved://{self.path}", config, header)


def _package(config_path: str, declared: str | None) -> str:
    """The key under which a file's keys go: its group's, unless a `# @package` line names another."""
    group = ".".join(Path(config_path).parts[:1]) if "/" in config_path else ""
    return (declared or group).replace("_group_", group).removeprefix("_global_").lstrip(".")


def report_shadowed(config_dir: Path | None, search_path: Iterable[str], choices: Mapping[str, str | None]) -> None:
    others = [Path("conf"), *(Path(entry.removeprefix("file://")) for entry in search_path)]
    ours = bundled("conf")
    for group, option in choices.items():
        name = f"{group.partition('@')[0]}/{option}"
        if config_dir and (config_dir / f"{name}.yaml").is_file():
            continue
        if config_dir and (path := config_dir / f"{name}.yml").is_file():
            raise InputError(f"{path}: Hydra reads only files that end in .yaml; rename it")
        for path in (folder / f"{name}.yaml" for folder in others):
            if path.is_file() and (own := ours / f"{name}.yaml").is_file() and path.read_bytes() != own.read_bytes():
                log.warning("%s is not used, but ours of that name; add --config-dir %s", path, path.parent.parent)
