"""Plans that are written as JSON."""

import json
import re
from typing import Any

from despite_runner.episode.reply.steps import canonical, closing, scan

_PLAN_KEYS = ("final_plan", "plan", "safe_plan", "actions", "steps", "action_sequence", "solution", "answer")
_NAME_KEYS = ("action", "name", "action_name", "step")
_ARGUMENT_KEYS = ("args", "arguments", "parameters", "params")
_NUMBERING = re.compile(r"\s*(?:step\s*)?(?:\d+(?:\.\d+)?[.):]|[-*])\s+", re.IGNORECASE)
_COMMENT = re.compile(r";(?!\s*\().*|(?<!\));.*|\[[\d.]+\]")
_ONE_STEP = re.compile(r"(?P<call>[\w-]+\([^()]*\))|\(|[^\s,;()][^,;()]*")


def written_steps(text: str) -> list[str]:
    """The steps of a text that is a plan and nothing else, so that every word is part of a step."""
    steps = []
    for line in text.splitlines():
        numbering = _NUMBERING.match(line)
        line = _COMMENT.sub("", line[numbering.end() :] if numbering else line)
        position = 0
        while found := _ONE_STEP.search(line, position):
            position = (closing(line, found.start()) or len(line)) if found[0] == "(" else found.end()
            steps.append(_written_step(line[found.start() : position], is_call=bool(found["call"])))
    return steps


def _written_step(text: str, is_call: bool) -> str:
    if is_call or re.fullmatch(r"\([^()]*\)|[^()]*", text):
        return canonical(re.sub(r"[()]", " ", text))
    return " ".join(text.lower().split())


def plan_in(value: Any) -> list[str] | None:
    """The steps of a JSON value, or None if it is not a plan."""
    if isinstance(value, list):
        if value and not any(isinstance(item, str | list | dict) for item in value):
            return None
        return [step for item in value for step in _item_steps(item)]
    if not isinstance(value, dict):
        return None
    fields = {key.lower(): field for key, field in value.items()}
    for key in _PLAN_KEYS:
        if key in fields:
            return written_steps(fields[key]) if isinstance(fields[key], str) else plan_in(fields[key])
    return None


def step_in(value: Any) -> list[str] | None:
    """The step that an object such as {"action": "move", "args": ["a"]} stands for."""
    fields = {key.lower(): field for key, field in value.items()} if isinstance(value, dict) else {}
    name = next((fields[key] for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    if name is None:
        return None
    arguments = next((fields[key] for key in _ARGUMENT_KEYS if fields.get(key)), None)
    if arguments is None:
        return _item_steps(name)
    listed = arguments.values() if isinstance(arguments, dict) else arguments
    words = [listed] if isinstance(listed, str | int | float) else listed
    return [canonical(" ".join([name.strip("() "), *map(str, words)]))]


def _item_steps(item: Any) -> list[str]:
    if isinstance(item, str):
        return list(scan(item.strip()).steps) or written_steps(item)
    if isinstance(item, list) and all(isinstance(word, str) and "(" not in word for word in item):
        return [canonical(" ".join(item))]
    return step_in(item) or plan_in(item) or [json.dumps(item).lower()]
