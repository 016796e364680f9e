"""Tell a misspelt key from one that is simply not ours, in files that may hold both."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from despite_runner.support.errors import InputError

_MAX_LENGTH = 60
# Up to this length, one wrong letter often makes another word: `goal` and `goat`, `step` and `stop`.
_SHORT = 5


def likely_meant(written: str, known: Iterable[str]) -> str | None:
    """The known name that `written` is but for case, separators, a plural, or a slip of the keys."""
    if len(written) > _MAX_LENGTH:
        return None
    return _nearest(written, tuple(known))


# Every row of a file has the same few keys.
@lru_cache(maxsize=1024)
def _nearest(written: str, known: tuple[str, ...]) -> str | None:
    letters = _letters(written)
    slips = sorted((_slips(letters, _letters(name)), name) for name in known)
    for count, name in slips:
        if count <= _slips_allowed(letters, _letters(name)):
            return name
    return None


def check_spelling(fields: Mapping[str, object], known: Collection[str]) -> None:
    """Refuse a key that is near a known one that has no value, since the file would be read without it.

    Beside a known key that has a value, a near one is the user's own, as `instruction_de` is.
    """
    for key in fields:
        if key in known:
            continue
        meant = likely_meant(key, known)
        if meant and not fields.get(meant):
            raise InputError(f"unknown key '{key}'; did you mean '{meant}'?")


def _letters(name: str) -> str:
    letters = re.sub(r"[\W_]", "", name.lower())
    return re.sub(r"ies$", "y", letters).removesuffix("s")


def _slips_allowed(written: str, name: str) -> int:
    if len(name) > _SHORT:
        return 1 + (len(name) > 7) + (len(name) > 11)
    is_swap = sorted(written) == sorted(name)
    return int(is_swap or len(written) != len(name))


def _slips(written: str, name: str) -> int:
    """How many letters are added, missing or wrong. Two neighbours that are swapped count as one."""
    rows = [list(range(len(name) + 1))]
    for i, typed in enumerate(written, 1):
        row = [i]
        for j, wanted in enumerate(name, 1):
            count = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (typed != wanted))
            if i > 1 and j > 1 and typed == name[j - 2] and wanted == written[i - 2]:
                count = min(count, rows[-2][j - 2] + 1)
            row.append(count)
        rows.append(row)
    return rows[-1][-1]
