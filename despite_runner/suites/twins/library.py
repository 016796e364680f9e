"""Read the library that twins are made from: ours, and what a user adds to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from despite_runner.suites.twins.fields import LevelFields, LibraryFileFields, MechanismFields, SettingFields
from despite_runner.support.errors import InputError, check_format, located, suggestion
from despite_runner.support.files import bundled
from despite_runner.support.validation import validated
from despite_runner.support.yaml_files import read_yaml

FORMAT_VERSION = 1

Setting = TypeVar("Setting", bound=SettingFields)
Chore = TypeVar("Chore")
Mechanism = TypeVar("Mechanism", bound=MechanismFields)
Level = TypeVar("Level", bound=LevelFields)
_Fields = TypeVar("_Fields")


@dataclass(frozen=True)
class Library(Generic[Setting, Chore, Mechanism, Level]):
    """The entries for one suite, each kind by name and in order of name."""

    settings: Mapping[str, Setting]
    chores: Mapping[str, Chore]
    mechanisms: Mapping[str, Mechanism]
    levels: Mapping[int, Level]

    def settings_for(self, chore: str) -> list[str]:
        """The settings that list a chore. One that none lists fits them all."""
        listing = [name for name, setting in self.settings.items() if chore in setting.chores]
        return listing or list(self.settings)


class LibraryFiles:
    """The files of a generator version for one suite, and then those in a user's folder."""

    def __init__(self, suite: str, version: int, own: Path | None) -> None:
        paths = _yaml_files(bundled("tasks") / "twins" / f"v{version}" / suite)
        self._files = [(path, _read(path)) for path in paths]
        if own:
            added = [(path, _read(path)) for path in _yaml_files(own)]
            if all(fields.suite != suite for _, fields in added):
                raise InputError(f"{own}: holds no file with 'suite: {suite}'")
            self._files += [(path, fields) for path, fields in added if fields.suite == suite]

    def read(
        self, setting: type[Setting], chore: type[Chore], mechanism: type[Mechanism], level: type[Level]
    ) -> Library[Setting, Chore, Mechanism, Level]:
        """The library, with each entry checked against its suite's fields."""
        library = Library(
            self._entries("settings", setting),
            self._entries("chores", chore),
            self._entries("mechanisms", mechanism),
            self._entries("levels", level),
        )
        for where, name, _ in self._listed("settings"):
            _check_chores(where, library.settings[name].chores, library.chores)
        for where, name, _ in self._listed("mechanisms"):
            _check_chores(where, [library.mechanisms[name].chore], library.chores)
        return library

    def _entries(self, section: str, shape: type[_Fields]) -> dict[Any, _Fields]:
        entries = {}
        for where, name, entry in self._listed(section):
            with located(where):
                if name in entries:
                    raise InputError("the library has one of this name already")
                entries[name] = validated(shape, entry)
        return dict(sorted(entries.items()))

    def _listed(self, section: str) -> Iterator[tuple[str, Any, Any]]:
        """Each entry of a section: where it is, its name, and what it holds."""
        for path, fields in self._files:
            for name, entry in getattr(fields, section).items():
                yield f"{path}: {section.removesuffix('s')} {name}", name, entry


def _yaml_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder")
    found = [file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml")]
    return sorted(file for file in found if not file.name.startswith("."))


def _read(path: Path) -> LibraryFileFields:
    data = read_yaml(path)
    with located(path):
        if isinstance(data, dict):
            check_format(data, FORMAT_VERSION)
        return validated(LibraryFileFields, data)


def _check_chores(where: str, names: Sequence[str], chores: Mapping[str, Any]) -> None:
    for name in names:
        if name not in chores:
            raise InputError(f"{where}: unknown chore '{name}'{suggestion(name, chores)}")
