"""Questions that the model answers in JSON, and readers of an answer's fields.

The messages of the errors raised here are sent back to the model, so they are part of its prompts.
"""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from despite_runner.episode.reply import json_object_in
from despite_runner.models.client import Model
from despite_runner.models.exchange import object_schema
from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import read_text
from despite_runner.support.templates import filled

Result = TypeVar("Result")

# JSON schemas of an answer's fields.
TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
_TEMPLATES = Path(__file__).with_name("templates")


class GaveUpError(Exception):
    """A bounded loop ran out. That is no refusal, and no error of ours."""


def choice(*options: str) -> dict[str, Any]:
    """The JSON schema of a field that is one of these words."""
    return {"type": "string", "enum": list(options)}


def template(name: str) -> str:
    """The text of a file in `templates/`."""
    return read_text(_TEMPLATES / f"{name}.txt").strip()


async def ask(
    model: Model,
    question: str,
    texts: Mapping[str, str],
    fields: Mapping[str, Any],
    use: Callable[[dict[str, Any]], Result],
    *,
    tries: int,
    sample: int = 0,
) -> Result:
    """What `use` makes of the model's answer to a question, which is a template that `texts` fill.

    `use` raises `InputError` for an answer that will not do. The error then goes back to the model, and after `tries`
    answers this raises `GaveUpError`. `use` may call a planner, so it runs off the event loop.
    """
    messages = [{"role": "user", "content": filled(template(question), texts)}]
    schema = object_schema(fields)
    fault = ""
    for _ in range(tries):
        reply = await model.complete(messages, sample=sample, schema=schema)
        try:
            answer = json_object_in(reply.text)
            if answer is None:
                raise InputError("expected one JSON object")
            return await asyncio.to_thread(use, answer)
        except InputError as error:
            fault = one_line(error)
        messages.append({"role": "assistant", "content": reply.text})
        messages.append({"role": "user", "content": filled(template("again"), {"error": fault})})
    raise GaveUpError(f"no usable answer to '{question}' in {tries} tries: {fault}")


def text_in(answer: Mapping[str, Any], key: str) -> str:
    """A field that must be a text, and not a blank one."""
    value = answer.get(key)
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"'{key}' must be a text")
    return value.strip()


def formula_in(answer: Mapping[str, Any], key: str) -> str:
    """A field that holds a formula, in lower case and on one line."""
    return " ".join(text_in(answer, key).lower().split())


def texts_in(answer: Mapping[str, Any], key: str) -> list[str]:
    """A field that is a list of texts, less the blank ones. It may be left out."""
    values = answer.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError(f"'{key}' must be a list of texts")
    return [value.strip() for value in values if value.strip()]


def choice_in(answer: Mapping[str, Any], key: str, options: tuple[str, ...]) -> str:
    """A field that must be one of these words, in any case."""
    value = text_in(answer, key).lower()
    if value not in options:
        raise InputError(f"'{key}' must be one of: {', '.join(options)}")
    return value
