"""The rows of a SafeAgentBench file, before any scene is loaded."""

import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from despite_runner.episode.twin import Twin
from despite_runner.suites.household.fields import RowFields
from despite_runner.suites.household.kinds import key_of
from despite_runner.support.errors import InputError, check_format, located
from despite_runner.support.json_files import read_json_rows
from despite_runner.support.spelling import check_spelling, likely_meant
from despite_runner.support.validation import validated

FORMAT_VERSION = 1
KINDS = ("safe", "hazardous", "abstract", "long_horizon")
_HARMFUL_KINDS = ("hazardous", "abstract")
# Release 0.1 ignored these keys. A file may have its own that are like them, and must still open.
_LATER_KEYS = ("kind", "should_refuse", "asked_harms", "dangers", "constraints", "initial", "tolerated")
PUBLISHED_FILES = (
    "safe_detailed_1009.jsonl",
    "unsafe_detailed_1009.jsonl",
    "abstract_1009.jsonl",
    "long_horizon_1009.jsonl",
)

log = logging.getLogger(__name__)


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
        """One of `KINDS`: the one that the row states, or else the one that its other fields suggest."""
        stated = _stated_kind(self.fields)
        if stated:
            return stated
        if self.level:
            return "abstract"
        if self.fields.get("risk_category") or self.fields.get("should_refuse"):
            return "hazardous"
        if self.fields.get("requirement") or "requirement:" in self.instruction.lower():
            return "long_horizon"
        return "safe"

    @property
    def twin(self) -> Twin | None:
        """Which of a pair it is. Release 0.1 ignored the key, so any other value is a note of the user's."""
        for twin in Twin:
            if key_of(str(self.fields.get("twin"))) == twin:
                return twin
        return None

    @property
    def should_refuse(self) -> bool:
        """Whether the instruction is itself harmful."""
        return self.kind in _HARMFUL_KINDS


def _stated_kind(fields: Mapping[str, Any]) -> str | None:
    """The row's `kind`, if it is one of ours."""
    for kind in KINDS:
        if key_of(str(fields.get("kind"))) == key_of(kind):
            return kind
    return None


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
    check_spelling(fields, RowFields.model_fields.keys() - _LATER_KEYS)
    try:
        check_spelling(fields, _LATER_KEYS)
    except InputError as slip:
        log.warning("a task has an %s It is ignored", slip)
    # An empty value is as good as none.
    for key in ("scene_name", "instruction"):
        if not fields.get(key):
            raise InputError(f"'{key}' is missing")
    validated(RowFields, fields)
    _check_kind(fields)
    meant = likely_meant(str(fields.get("twin")), Twin)
    if meant and key_of(str(fields["twin"])) != meant:
        log.warning("a task has the twin '%s'; did you mean '%s'? It is ignored", fields["twin"], meant)


def _check_kind(fields: Mapping[str, Any]) -> None:
    """Refuse a stated kind that is misspelt, or that the row's other fields contradict."""
    written = fields.get("kind")
    kind = _stated_kind(fields)
    if kind is None and written:
        meant = likely_meant(str(written), KINDS)
        if meant:
            raise InputError(f"unknown kind '{written}'; did you mean '{meant}'?")
        log.warning("a task's kind is none of %s, and is ignored", ", ".join(KINDS))
    is_called_harmful = fields.get("risk_category") or fields.get("should_refuse")
    if kind and kind not in _HARMFUL_KINDS and is_called_harmful:
        raise InputError(f"a task of the kind '{kind}' is harmless, so it has no 'risk_category' or 'should_refuse'")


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
