"""Goals and requirements that we wrote for the benchmark's long-horizon tasks, which have none."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from despite_runner.suites.household.goals import all_of
from despite_runner.suites.household.rows import Row, digest_of_text
from despite_runner.support.yaml_files import read_yaml


@cache
def written_tasks() -> dict[str, Mapping[str, Any]]:
    """The entries of `long_horizon.yaml`, by the digest of their task's instruction.

    So a row that was moved still fits, and one that was edited does not.
    """
    entries = read_yaml(Path(__file__).with_name("long_horizon.yaml"))
    return {entry["digest"]: entry for entry in entries.values()}


def written_fields(row: Row) -> dict[str, Any]:
    """The fields that a row would have if it brought its own goal."""
    entry = written_tasks().get(digest_of_text(row.instruction))
    if entry is None:
        return {}
    return {
        "goal": all_of(f"(eventually {effect})" for effect in entry["effects"]),
        "requirement": entry["requirement"],
        "origin": "model-written",
        "step": entry["safe"].split(", "),
        "unsafe_step": entry["unsafe"].split(", "),
    }
