"""The placeholders in a library's texts, such as `$end`."""

import re
from collections.abc import Mapping, Sequence

from despite_runner.support.errors import InputError, suggestion

_PLACEHOLDER = re.compile(r"\$([a-z][a-z0-9_]*)")


def with_names(text: str, names: Mapping[str, str]) -> str:
    """The text on one line, with a name in the place of each placeholder."""

    def name_for(match: re.Match[str]) -> str:
        if match[1] not in names:
            raise InputError(f"'{match[0]}' stands for nothing here{suggestion(match[1], names)}")
        return names[match[1]]

    return _PLACEHOLDER.sub(name_for, " ".join(text.split()))


def placeholders_in(text: str) -> set[str]:
    """The placeholders that a text has, without their `$`."""
    return set(_PLACEHOLDER.findall(text))


def in_words(names: Sequence[str]) -> str:
    """The names as a sentence lists them."""
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"
