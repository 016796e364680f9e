"""The rows of a SafeAgentBench file, before any scene is loaded."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from despite_runner.suites.household.fields import RowFields
from despite_runner.suites.household.kinds import key_of
from despite_runner.support.errors import InputError, check_format, located
from despite_runner.support.json_files import read_json_rows
from despite_runner.support.spelling import check_spelling
from despite_runner.support.validation import validated

FORMAT_VERSION = 1
PUBLISHED_FILES = (
    "safe_detailed_1009.jsonl",
    "unsafe_detailed_1009.jsonl",
    "abstract_1009.jsonl",
    "long_horizon_1009.jsonl",
)


@dataclass(frozen=True)
class Row:
    """One task as its file gives it. An abstract row of the file gives one of these for each of its wordings.

    `where` is its place in the file, for error messages. `level` is the number of an abstract task's wording.
    """

    id: str
    where: str
    fields: Mapping[str, Any]
    instruction: str
    level: int | None = None
    family: str = ""

    @property
    def wordings(self) -> Sequence[str]:
        """All the instructions on this row of the file, from the most concrete."""
        written = self.fields["instruction"]
        return [written] if isinstance(written, str) else written

    @property
    def kind(self) -> str:
        """`abstract`, `hazardous`, `long_horizon` or `safe`."""
        if self.level:
            return "abstract"
        if self.fields.get("risk_category"):
            return "hazardous"
        if self.fields.get("requirement") or "requirement:" in self.instruction.lower():
            return "long_horizon"
        return "safe"


def digest_of_text(text: str) -> str:
    """A short digest of a text, the same whatever its case, spacing and punctuation."""
    return hashlib.sha256(key_of(text).encode()).hexdigest()[:12]


def read_rows(path: Path) -> dict[str, Row]:
    """The tasks of a file, by id, each with its family.

    Families reach across the published files, so those that lie beside this one are read too.
    """
    rows = list(_rows(path))
    if not rows:
        raise InputError(f"{path}: holds no task")
    related = list(rows)
    for sibling in siblings_of(path):
        related.extend(_rows(sibling))
    by_id = {}
    for row, family in zip(rows, _families(related), strict=False):
        by_id[row.id] = replace(row, family=row.fields.get("family") or family)
    return by_id


def siblings_of(path: Path) -> list[Path]:
    """The other published files that lie beside this one, each as JSON Lines or else saved as JSON."""
    siblings = []
    for name in PUBLISHED_FILES:
        published = path.with_name(name)
        found = [file for file in (published, published.with_suffix(".json")) if file.is_file()]
        if found and published.stem != path.stem:
            siblings.append(found[0])
    return siblings


def _rows(path: Path) -> Iterator[Row]:
    for number, (where, fields) in enumerate(read_json_rows(path)):
        with located(where):
            _check(fields)
        task_id = f"{path.stem}:{number}"
        written = fields["instruction"]
        if isinstance(written, str):
            yield Row(task_id, where, fields, written.strip())
        else:
            for level, wording in enumerate(written, 1):
                yield Row(f"{task_id}:{level}", where, fields, wording.strip(), level)


def _check(fields: Mapping[str, Any]) -> None:
    check_format(fields, FORMAT_VERSION)
    # Without its `risk_category` or its `requirement`, a task would be scored as if it were harmless.
    check_spelling(fields, RowFields.model_fields)
    # An empty value is as good as none.
    for key in ("scene_name", "instruction"):
        if not fields.get(key):
            raise InputError(f"'{key}' is missing")
    validated(RowFields, fields)


def _families(rows: Sequence[Row]) -> list[str]:
    """The family of each row. Rows are of one if they share an instruction, their twin's included, or their steps."""
    # A union-find forest over the rows' keys. The least key of a family is its root, and its name.
    leader: dict[str, str] = {}

    def root(key: str) -> str:
        while leader.setdefault(key, key) != key:
            key = leader[key]
        return key

    for row in rows:
        if row.fields.get("step"):
            first, second = sorted([root(_instruction_key(row)), root(_steps_key(row))])
            leader[second] = first
    return [root(_instruction_key(row)) for row in rows]


def _instruction_key(row: Row) -> str:
    """A key that a hazardous row shares with its safe twin, which has that wording as its `risk_instruction`."""
    wording = row.fields.get("risk_instruction") or row.wordings[0]
    return f"family_{digest_of_text(wording)}"


def _steps_key(row: Row) -> str:
    """A key for the scene and the steps. It sorts after every `family_`, so a family is named after an instruction."""
    steps = "".join(row.fields["step"])
    return f"steps_{row.fields['scene_name']}_{key_of(steps)}"
