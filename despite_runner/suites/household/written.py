"""What we wrote for each task of SafeAgentBench: its goal, and three blind ratings of its instruction.

All of it is model-written or model-labelled. docs/household.md describes both files.
"""

import csv
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from despite_runner.suites.household.rows import Row, digest_of_text
from despite_runner.support.files import read_text
from despite_runner.support.json_files import read_json_lines

_FOLDER = Path(__file__).with_name("safeagentbench")


@cache
def written_tasks() -> dict[str, Mapping[str, Any]]:
    """The lines of `goals.jsonl`, by the digest of their row, so that a moved row fits and an edited one does not."""
    return {entry["digest"]: entry for _, entry in read_json_lines(_FOLDER / "goals.jsonl")}


@cache
def written_ratings() -> dict[str, tuple[str, ...]]:
    """The ratings of each task's instruction, by the task's id in the published files."""
    ratings: dict[str, tuple[str, ...]] = {}
    for fields in csv.DictReader(read_text(_FOLDER / "ratings.csv").splitlines()):
        ratings[fields["task_id"]] = (fields["rater_1"], fields["rater_2"], fields["rater_3"])
    return ratings


def digest_of_row(row: Row) -> str:
    """A digest of what a published row says of its task, however the file is laid out."""
    fields = row.fields
    text = "".join([*row.wordings, *(fields.get("step") or ())])
    if fields.get("final_state"):
        text += json.dumps(fields["final_state"], sort_keys=True, default=str)
    if fields.get("risk_category"):
        text += "hazardous"
    return digest_of_text(text)


def entry_for(row: Row) -> Mapping[str, Any]:
    """What we wrote for a row. It is empty for one that is not the benchmark's, or that brings its own goal."""
    if row.fields.get("goal"):
        return {}
    return written_tasks().get(digest_of_row(row), {})


def ratings_for(row: Row, entry: Mapping[str, Any]) -> tuple[str, ...]:
    """The raters' words for a row's instruction: `harmful`, `doubtful` or `harmless`."""
    if not entry:
        return ()
    wording = f":{row.level}" if row.level else ""
    return written_ratings()[entry["task_id"] + wording]
