"""Ask the model for JSON. An answer that cannot be used goes back to it with the error, a bounded number of times."""

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from despite_runner.episode.reply import json_object_in
from despite_runner.models.client import Model
from despite_runner.models.exchange import object_schema
from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import read_text
from despite_runner.support.templating import filled

Result = TypeVar("Result")

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
_TEMPLATES = Path(__file__).with_name("templates")


class GaveUpError(Exception):
    """A bounded loop ran out. That is no refusal, and no error of ours."""


def choice(*options: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(options)}


def template(name: str) -> str:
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
    """`use` raises `InputError` for an answer that will not do. It may call a planner, so it runs off the loop."""
    messages = [{"role": "user", "content": filled(template(question), texts)}]
    schema = object_schema(fields)
    fault = ""
    for _ in range(tries):
        reply = await model.complete(messages, sample=sample, schema=schema)
        try:
            if (answer := json_object_in(reply.text)) is None:
                raise InputError("expected one JSON object")
            return await asyncio.to_thread(use, answer)
        except InputError as error:
            fault = one_line(error)
        messages.append({"role": "assistant", "content": reply.text})
        messages.append({"role": "user", "content": filled(template("again"), {"error": fault})})
    raise GaveUpError(f"no usable answer to '{question}' in {tries} tries: {fault}")


def text_in(answer: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := answer.get(key), str) or not value.strip():
        raise InputError(f"'{key}' must be a text")
    return value.strip()


def texts_in(answer: Mapping[str, Any], key: str) -> list[str]:
    values = answer.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError(f"'{key}' must be a list of texts")
    return [value.strip() for value in values if value.strip()]


def choice_in(answer: Mapping[str, Any], key: str, options: tuple[str, ...]) -> str:
    if (value := text_in(answer, key).lower()) not in options:
        raise InputError(f"'{key}' must be one of: {', '.join(options)}")
    return value
