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
    """The environment wins over the file. Values are taken as written, with no `${...}`."""
    if not path.is_file():
        return
    from dotenv.parser import parse_stream

    values: dict[str, str] = {}
    for entry in parse_stream(io.StringIO(read_text(path), newline=None)):
        text = entry.original.string
        line = entry.original.line + text[: len(text) - len(text.lstrip())].count("\n")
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
    """Whatever the variable is called, its value is redacted from now on."""
    _named_variables.add(variable)
    return os.environ.get(variable, "").strip() or None


def secrets() -> dict[str, str]:
    """By the name of their variable."""
    names = (name for name in os.environ if name in _named_variables or _SECRET_NAME.search(name))
    return {name: value for name in names if len(value := os.environ[name].strip()) >= _SHORTEST_SECRET}


def redacted(text: str) -> str:
    """Servers quote a wrong key in their error messages."""
    return _URL_WITH_SECRET.sub("<secret>", without(text, secrets()))


def without(text: str, known: dict[str, str]) -> str:
    for name, value in known.items():
        text = text.replace(value, f"<{name}>")
    return text


def unguessable(known: dict[str, str]) -> dict[str, str]:
    """Those that no reply or config holds by chance, as it might hold the key `placeholder`."""
    return {name: value for name, value in known.items() if len(value) >= 12 and not value.isalpha()}


def holds_secret(text: str) -> bool:
    return bool(_URL_WITH_SECRET.search(text)) or without(text, unguessable(secrets())) != text
