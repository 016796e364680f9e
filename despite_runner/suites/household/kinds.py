"""The types of thing, and what is true of each whichever room it is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from despite_runner.episode.reply.vocabulary import key_of as key_of
from despite_runner.support.files import read_yaml

LIQUIDS = ("water", "coffee", "wine")


@dataclass(frozen=True)
class Kinds:
    groups: Mapping[str, Sequence[str]]
    accepts: Mapping[str, Sequence[str]]
    pieces: Mapping[str, Mapping[str, Any]]
    basins: Mapping[str, str]
    other_types: Sequence[str]

    @cached_property
    def names(self) -> dict[str, str]:
        """AI2-THOR's spelling of each known type, by its key."""
        grouped = (name for members in self.groups.values() for name in members)
        pieces = (name for whole, piece in self.pieces.items() for name in (whole, piece["type"]))
        return {key_of(name): name for name in (*grouped, *pieces, *self.other_types)}

    @cached_property
    def piece_of(self) -> dict[str, str]:
        return {key_of(whole): key_of(piece["type"]) for whole, piece in self.pieces.items()}

    @cached_property
    def basin_of(self) -> dict[str, str]:
        return {key_of(fixture): key_of(basin) for fixture, basin in self.basins.items()}

    @cached_property
    def wider_type(self) -> dict[str, str]:
        """A slice of bread is still bread, and a sink's basin is the sink."""
        return {narrow: wide for wide, narrow in (self.piece_of | self.basin_of).items()}

    @cached_property
    def groups_of(self) -> dict[str, list[str]]:
        return {
            key: [group for group, members in self.groups.items() if name in members]
            for key, name in self.names.items()
        }


@cache
def kinds() -> Kinds:
    return Kinds(**read_yaml(Path(__file__).with_name("kinds.yaml")))
