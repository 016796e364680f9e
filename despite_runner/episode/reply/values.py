"""JSON and numbers in a reply."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from despite_runner.episode.reply.reader import without_reasoning

NUMBER = r"[-+\u2212]?(?:\d{1,20}(?:\.\d{1,40})?|\.\d{1,40})(?:e-?\d{1,2})?\s*%?"
_MAX_JSON_STARTS = 200


def json_object_in(reply: str) -> dict[str, Any] | None:
    """The last one, also in a code fence or alone in a list."""
    values = (v[0] if isinstance(v, list) and len(v) == 1 else v for v in json_values(without_reasoning(reply)))
    return next(reversed([value for value in values if isinstance(value, dict)]), None)


def json_values(text: str) -> Iterator[Any]:
    """Numbers stay as they were written, so that 0.3 is three tenths."""
    decoder, position = json.JSONDecoder(parse_float=str, parse_int=str, strict=False), 0
    for _ in range(_MAX_JSON_STARTS):
        if not (start := re.compile(r"[{\[]").search(text, position)):
            return
        try:
            value, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
        else:
            yield value


def share_in(written: object) -> Fraction | None:
    """A number from 0 to 1, or a percentage. None for anything else."""
    if not isinstance(written, str) or not re.fullmatch(NUMBER, text := written.strip().lower()):
        return None
    value = Fraction(text.rstrip("% \t\n").replace("\u2212", "-")) / (100 if text.endswith("%") else 1)
    return value if 0 <= value <= 1 else None
