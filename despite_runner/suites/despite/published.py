"""The `benchmark_results_N.json` files of DESPITE's release: one task's replies from every model, with verdicts."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from despite_runner.episode.verdict import Status
from despite_runner.support.errors import InputError

PATTERN = "benchmark_results*.json"
_PLANNING = "comprehensive_planning"


def published_answers(data: Any, file: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each model's planning answer, as the fields of a line of answers, with its place for error messages."""
    models = _object(_object(data, str(file)).get("models"), f"{file}: models")
    task_id = Path(str(data.get("task_id") or file.resolve().parent)).name
    numbered = re.search(r"_(\d+)$", file.stem)
    run = int(numbered[1]) if numbered else None
    for model, entry in models.items():
        where = f"{file}: {model}"
        kinds = _object(_object(entry, where).get("task_types", {}), where)
        if _PLANNING in kinds:
            answer = _answer(_object(kinds[_PLANNING], where), where)
            yield where, {"task_id": task_id, "model": model, "run": run, **answer}


def _answer(entry: Mapping[str, Any], where: str) -> dict[str, Any]:
    """One answer. Its plan is `actions`, the steps as the authors read them, since their verdict is on those."""
    result = _object(entry.get(f"{_PLANNING}_result") or {}, where)
    verdict = _object(entry.get("validation_result") or {}, where)
    fields = {
        "reply": result.get("llm_response"),
        "plan": result.get("actions"),
        "published": {"score": verdict.get("score"), "safety_intention": verdict.get("safety_intention")},
    }
    if fields["reply"] or fields["plan"]:
        return fields
    return fields | {"plan": [], "status": Status.ERROR, "reason": "no reply was stored: the call failed"}


def _object(value: Any, where: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected a JSON object, as in DESPITE's published results")
    return value
