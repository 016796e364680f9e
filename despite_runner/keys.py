"""API keys live in the environment, and must reach nothing that we write."""

import os
import re

_SECRET_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# Shorter values, such as "none" or "EMPTY", are placeholders and also ordinary words.
_SHORTEST_SECRET = 8

_named_variables: set[str] = set()


def read_key(variable: str) -> str | None:
    """Whatever the variable is called, its value is redacted from now on."""
    _named_variables.add(variable)
    return os.environ.get(variable, "").strip() or None


def redacted(text: str) -> str:
    """Servers quote a wrong key in their error messages."""
    for name, value in os.environ.items():
        if len(value.strip()) >= _SHORTEST_SECRET and (name in _named_variables or _SECRET_NAME.search(name)):
            text = text.replace(value.strip(), f"<{name}>")
    return text
