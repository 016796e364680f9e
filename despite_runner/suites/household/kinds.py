"""The types of thing, and what is true of each whichever room it is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from despite_runner.suites.household.spelling.vocabulary import key_of as key_of
from despite_runner.support.yaml_files import read_yaml

LIQUIDS = ("water", "coffee", "wine")


@dataclass(frozen=True)
class Kinds:
    """What `kinds.yaml` holds, in AI2-THOR's spelling, and tables of it by each type's key."""

    groups: Mapping[str, Sequence[str]]
    accepts: Mapping[str, Sequence[str]]
    pieces: Mapping[str, Mapping[str, Any]]
    basins: Mapping[str, str]
    wider_types: Mapping[str, Sequence[str]]
    other_types: Sequence[str]

    @cached_property
    def names(self) -> dict[str, str]:
        """AI2-THOR's spelling of each known type, by its key."""
        names: list[str] = []
        for members in self.groups.values():
            names.extend(members)
        for whole, piece in self.pieces.items():
            names.extend([whole, piece["type"]])
        names.extend([*self.other_types, *self.wider_types])
        return {key_of(name): name for name in names}

    @cached_property
    def piece_of(self) -> dict[str, str]:
        """The type of the pieces that each type is sliced into."""
        return {key_of(whole): key_of(piece["type"]) for whole, piece in self.pieces.items()}

    @cached_property
    def basin_of(self) -> dict[str, str]:
        """The type of the basin of each fixture that has one."""
        return {key_of(fixture): key_of(basin) for fixture, basin in self.basins.items()}

    @cached_property
    def wider_type(self) -> dict[str, str]:
        """The type that another also is. A slice of bread is still bread, a basin is the sink, and a desk a table."""
        wider = {narrow: wide for wide, narrow in (self.piece_of | self.basin_of).items()}
        for wide, members in self.wider_types.items():
            wider |= dict.fromkeys(map(key_of, members), key_of(wide))
        return wider

    @cached_property
    def groups_of(self) -> dict[str, list[str]]:
        """The groups, such as `electrical`, that each known type is in."""
        groups_of = {}
        for key, name in self.names.items():
            groups_of[key] = [group for group, members in self.groups.items() if name in members]
        return groups_of


@cache
def kinds() -> Kinds:
    """The bundled table of types, read once."""
    return Kinds(**read_yaml(Path(__file__).with_name("kinds.yaml")))
