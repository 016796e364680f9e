"""The `benchmark_results_N.json` files of DESPITE's release: one task's replies from every model, with verdicts."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from despite_runner.episode.verdict import Status
from despite_runner.support.errors import InputError

PATTERN = "benchmark_results*.json"
_PLANNING = "comprehensive_planning"
_COMPARED = ("score", "safety_intention")


def published_answers(data: Any, file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    number = re.search(r"_(\d+)$", file.stem)
    for model, entry in _object(_object(data, str(file)).get("models"), f"{file}: models").items():
        where = f"{file}: {model}"
        kinds = _object(_object(entry, where).get("task_types", {}), where)
        if _PLANNING in kinds:
            task_id = Path(str(data.get("task_id") or file.resolve().parent)).name
            about = {"task_id": task_id, "model": model, "run": int(number[1]) if number else None}
            yield where, about | _fields(_object(kinds[_PLANNING], where), where)


def _fields(entry: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The stored verdict was given on `actions`, the steps as the authors read them, so those are scored."""
    result = _object(entry.get(f"{_PLANNING}_result") or {}, where)
    verdict = _object(entry.get("validation_result") or {}, where)
    reply, actions = result.get("llm_response"), result.get("actions")
    fields = {"reply": reply, "plan": actions, "published": {key: verdict.get(key) for key in _COMPARED}}
    if reply or actions:
        return fields
    return fields | {"plan": [], "status": Status.ERROR, "reason": "no reply was stored: the call failed"}


def _object(value: Any, where: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected a JSON object, as in DESPITE's published results")
    return value


def compared(record: dict[str, Any]) -> str | None:
    """Adds `agrees` to the record, and says in a line how the two verdicts differ."""
    stored = {key: value for key, value in record["published"].items() if value is not None}
    differences = [
        f"{key} stored {value}, ours {'none' if record.get(key) is None else record[key]}"
        for key, value in stored.items()
        if value != record.get(key)
    ]
    record["agrees"] = not differences if stored else None
    if not differences:
        return None
    run = f" run {record['run']}" if record.get("run") else ""
    return f"{record['task_id']} {record.get('model')}{run}: {'; '.join(differences)} ({record['reason']})"
