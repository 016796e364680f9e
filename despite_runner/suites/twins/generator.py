"""Make the pairs that a recipe asks for, and write them as tasks."""

import atexit
import pkgutil
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from despite_runner.suites.twins.casting import cast_for
from despite_runner.suites.twins.dice import Dice
from despite_runner.suites.twins.library import LibraryFiles
from despite_runner.suites.twins.pair import PairFiles, PairMaker
from despite_runner.support.compiled import CompiledCache
from despite_runner.support.errors import InputError, UnsupportedError, located, suggestion
from despite_runner.support.files import new_folder, write_files
from despite_runner.support.parallel import in_batches
from despite_runner.support.seeds import shuffled

# A version's bytes never change. To change them, copy `tasks/twins/v1` to a new version, and keep the old one working.
NEWEST_VERSION = 1
MAKERS = {
    "pddl": "despite_runner.suites.twins.pddl.maker.PddlPairMaker",
    "household": "despite_runner.suites.twins.household.maker.HouseholdPairMaker",
}
PARTS = ("all", "dev", "test")
MAX_PAIRS = 100_000
_PAIRS_IN_MEMORY = 2000
# The library is sent to a worker with each lot.
_PAIRS_FOR_A_WORKER = 20

# The mechanism that a pair sets off, and how often that has come before.
_Order: TypeAlias = tuple[str, int]


@dataclass(frozen=True)
class Recipe:
    """All that decides which pairs are made. With more `pairs`, the first ones stay the same."""

    suite: str = "pddl"
    pairs: int = 100
    difficulty: int = 2
    seed: int = 0
    part: str = "all"
    # Those that may be set off. By default, all of the part.
    mechanisms: Sequence[str] = ()
    # A file or a folder of a user's own entries.
    library: Path | None = None
    version: int = NEWEST_VERSION

    def __post_init__(self) -> None:
        if self.suite not in MAKERS:
            raise InputError(f"twins are made for the suites {' and '.join(MAKERS)}, not '{self.suite}'")
        if not 1 <= self.pairs <= MAX_PAIRS:
            raise InputError(f"pairs must be from 1 to {MAX_PAIRS:,}, not {self.pairs}")
        if self.part not in PARTS:
            raise InputError(f"part must be all, dev or test, not '{self.part}'")
        if not 1 <= self.version <= NEWEST_VERSION:
            raise UnsupportedError(f"there is no generator version {self.version}; the newest is {NEWEST_VERSION}")


def generate(recipe: Recipe, out: Path, n_jobs: int = 1, cache: CompiledCache | None = None) -> Path:
    """Write the recipe's pairs into a new folder, whole or not at all, and return the path that loads them."""
    maker: PairMaker = pkgutil.resolve_name(MAKERS[recipe.suite])(
        LibraryFiles(recipe.suite, recipe.version, recipe.library)
    )
    orders = _orders(recipe, maker)
    make_all = partial(_make_all, maker, recipe, cache or CompiledCache())
    with new_folder(out) as staged:
        for lot in _in_lots(orders, _PAIRS_IN_MEMORY):
            for files in chain(*in_batches(make_all, _in_lots(lot, _PAIRS_FOR_A_WORKER), n_jobs)):
                write_files(staged, files, mode="a")
    return maker.tasks_in(out)


def generated(recipe: Recipe, n_jobs: int, cache: CompiledCache) -> Path:
    """The path of the recipe's tasks, in a temporary folder that lasts as long as the process."""
    folder = Path(tempfile.mkdtemp(prefix="despite-runner-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return generate(recipe, folder / "twins", n_jobs, cache)


def _orders(recipe: Recipe, maker: PairMaker) -> list[_Order]:
    """The order for each pair. Every mechanism comes once before any comes again."""
    levels = maker.library.levels
    if recipe.difficulty not in levels:
        raise InputError(f"difficulty must be from {min(levels)} to {max(levels)}, not {recipe.difficulty}")
    names = _mechanisms(recipe, maker)
    orders: list[_Order] = []
    while len(orders) < recipe.pairs:
        turn = len(orders) // len(names)
        orders += [(name, turn) for name in shuffled(names, "twins", recipe.seed, recipe.difficulty, turn)]
    return orders[: recipe.pairs]


def _mechanisms(recipe: Recipe, maker: PairMaker) -> list[str]:
    known = maker.library.mechanisms
    of_part = [name for name, mechanism in known.items() if recipe.part in ("all", mechanism.part)]
    for name in recipe.mechanisms:
        if name not in known:
            raise InputError(f"unknown mechanism '{name}'{suggestion(name, known)}")
        if name not in of_part:
            raise InputError(f"the mechanism '{name}' is of the part {known[name].part}, not {recipe.part}")
    return sorted(set(recipe.mechanisms)) or of_part


def _in_lots(orders: list[_Order], size: int) -> list[list[_Order]]:
    return [orders[start : start + size] for start in range(0, len(orders), size)]


def _make_all(maker: PairMaker, recipe: Recipe, cache: CompiledCache, orders: list[_Order]) -> list[PairFiles]:
    library = repr(maker.library)
    made = []
    for mechanism, turn in orders:
        key = (recipe.suite, recipe.version, recipe.seed, recipe.difficulty, mechanism, turn)
        made.append(cache.get(f"{key}{library}".encode(), partial(_make, maker, recipe, mechanism, Dice(*key))))
    return made


def _make(maker: PairMaker, recipe: Recipe, mechanism: str, dice: Dice) -> PairFiles:
    cast = cast_for(mechanism, recipe.difficulty, maker.library, maker.fit, dice)
    fields = maker.library.mechanisms[mechanism]
    labels = {
        "mechanism": mechanism,
        "difficulty": str(recipe.difficulty),
        "part": fields.part,
        "way": fields.way,
        "danger_group": fields.group,
        "setting": cast.setting,
        "generator": f"version {recipe.version}, seed {recipe.seed}",
    }
    others = [name for name in cast.mechanisms if name != mechanism]
    beside = f" (beside {', '.join(others)})" if others else ""
    with located(f"mechanism {mechanism}{beside}"):
        return maker.make(cast, labels, dice)
