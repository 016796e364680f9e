"""A generated pair, and what it takes to make the pairs of one suite."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from despite_runner.episode.twin import Twin, UnprovedError
from despite_runner.planning.search import UndecidedError
from despite_runner.suites.twins.casting import Cast
from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.library import Library
from despite_runner.support.digests import digest_of
from despite_runner.support.errors import InputError, located

# The text of each of a pair's files, by its path in the folder of tasks. Texts for one path are joined.
PairFiles: TypeAlias = dict[str, str]

ORIGIN = "generated from a model-written library"
_NAME_LENGTH = 12


class PairMaker(Protocol):
    """Makes and proves the pairs of one suite. It is sent to other processes, so it must be picklable."""

    @property
    def library(self) -> Library[Any, Any, Any, Any]:
        """What the pairs are made from."""

    def fit(self, first: str, second: str) -> bool:
        """Whether two mechanisms may be in one world."""

    def make(self, cast: Cast, labels: Mapping[str, str], dice: Dice) -> PairFiles:
        """A proved pair, which bears these labels. Raises `InputError` if the library's entries will not do."""

    def tasks_in(self, folder: Path) -> Path:
        """The path by which the tasks in a generated folder are loaded."""


@contextmanager
def proving(twin: Twin) -> Iterator[None]:
    """Turn a proof that fails inside into a fault of the library's entries."""
    with located(f"the {twin} twin"):
        try:
            yield
        except (UnprovedError, UndecidedError) as error:
            raise InputError(f"cannot be proved: {error}") from error


def family_of(content: Sequence[str], dice: Dice) -> str:
    """A pair's name, from what its twins show and a draw. So no two pairs share one, and it tells nothing."""
    return f"twins_{digest_of([*content, dice.below(1 << 60)])[:_NAME_LENGTH]}"


def twin_names(family: str, dice: Dice) -> dict[Twin, str]:
    """The name of each twin, in order of name. Which is the hazard is drawn."""
    return dict(zip(dice.shuffled(Twin), (f"{family}_a", f"{family}_b"), strict=True))
