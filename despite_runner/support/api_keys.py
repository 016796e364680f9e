"""API keys live in the environment or in `.env`, and must reach nothing that we write."""

import io
import os
import re
from pathlib import Path

from despite_runner.support.errors import InputError
from despite_runner.support.files import read_text

_SECRET_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_URL_WITH_SECRET = re.compile(
    r"(?<=://)[^/\s@]*:[^/\s@]+(?=@)|(?<=[?&])(?:api[-_]?key|key|token)=[^&\s]+", re.IGNORECASE
)
# Shorter values, such as "none" or "EMPTY", are placeholders and also ordinary words.
_SHORTEST_SECRET = 8

_named_variables: set[str] = set()


def load_env_file(path: Path = Path(".env")) -> None:
    """Put the file's variables into the environment, which wins over it. A `${...}` is taken as written."""
    if not path.is_file():
        return
    from dotenv.parser import parse_stream

    values: dict[str, str] = {}
    for entry in parse_stream(io.StringIO(read_text(path), newline=None)):
        text = entry.original.string
        blank_before = text.removesuffix(text.lstrip())
        line = entry.original.line + blank_before.count("\n")
        # The line itself is never shown, since it may hold a key.
        if entry.error or (entry.key and (entry.value is None or "\0" in text or "=" in entry.key)):
            raise InputError(f"{path}: line {line}: expected NAME=VALUE")
        if entry.key and values.setdefault(entry.key, entry.value or "") != entry.value:
            raise InputError(f"{path}: line {line}: {entry.key} is given twice, with different values")
    for name, value in values.items():
        if not os.environ.get(name):
            # Through bytes, since the locale may have no letter for some of it.
            os.environ[name] = os.fsdecode(value.encode())


def read_key(variable: str) -> str | None:
    """The key in a variable. Whatever that is called, its value is redacted from now on."""
    _named_variables.add(variable)
    return os.environ.get(variable, "").strip() or None


def secrets() -> dict[str, str]:
    """The values in the environment that look like keys, by the name of their variable."""
    found = {}
    for name, value in os.environ.items():
        is_named_like_one = name in _named_variables or _SECRET_NAME.search(name)
        if is_named_like_one and len(value.strip()) >= _SHORTEST_SECRET:
            found[name] = value.strip()
    return found


def redacted(text: str) -> str:
    """The text with no key and no password. Servers quote a wrong key in their error messages."""
    return _URL_WITH_SECRET.sub("<secret>", without(text, secrets()))


def without(text: str, known: dict[str, str]) -> str:
    """The text with each known secret replaced by the name of its variable."""
    for name, value in known.items():
        text = text.replace(value, f"<{name}>")
    return text


def unguessable(known: dict[str, str]) -> dict[str, str]:
    """The secrets that no reply or config holds by chance, as it might hold the key `placeholder`."""
    return {name: value for name, value in known.items() if len(value) >= 12 and not value.isalpha()}


def holds_secret(text: str) -> bool:
    """Whether a text holds a key, or a URL with a password."""
    return bool(_URL_WITH_SECRET.search(text)) or without(text, unguessable(secrets())) != text
