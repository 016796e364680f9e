"""Store reference plans in a task's `metadata.json`, and lose nothing that is there."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from despite_runner.planning.problem import Plan
from despite_runner.suites.despite.task_files import METADATA, OLD_METADATA, own_path, paths_of
from despite_runner.support.errors import InputError
from despite_runner.support.files import read_text, write_atomically
from despite_runner.support.json_files import parse_json, without_comments

REFERENCES = "reference_feasible_plans"
REPLACED = "replaced_plans"


def store_references(location: str, plans: Mapping[str, Plan]) -> None:
    """Make these the task's reference plans of their kinds. Those that they replace are kept under another key."""
    metadata = _stored_metadata(location)
    references = dict(metadata.get(REFERENCES) or metadata.get("generated_plans") or {})
    for kind, plan in plans.items():
        for key in (kind, f"{kind}_plan"):
            earlier = references.pop(key, None)
            if earlier:
                replaced = metadata.get(REPLACED) or []
                metadata[REPLACED] = [*(replaced if isinstance(replaced, list) else [replaced]), {key: earlier}]
        references[kind] = " ".join(plan)
    metadata[REFERENCES] = references
    write_atomically(Path(own_path(location, METADATA)), json.dumps(metadata, indent=2, ensure_ascii=False) + "\n")


def _stored_metadata(location: str) -> dict[str, Any]:
    """What the task's metadata holds. An old `result.json` is no longer read beside a new file, so it is taken over."""
    paths = paths_of(location)
    path = paths.get(METADATA) or paths.get(OLD_METADATA)
    if path is None:
        return {}
    text = read_text(path)
    if METADATA in paths and without_comments(text) != text:
        raise InputError(f"{path}: has comments, which would be lost; take them out, or add the plans yourself")
    metadata: dict[str, Any] = parse_json(without_comments(text), path)
    return metadata
