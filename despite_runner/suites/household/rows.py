"""The rows of a SafeAgentBench file, before any scene is loaded."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from despite_runner.suites.household.kinds import key_of
from despite_runner.support.errors import InputError, check_format, located
from despite_runner.support.files import read_json_rows
from despite_runner.support.spelling import check_spelling

FORMAT_VERSION = 1
PUBLISHED_FILES = tuple(
    f"{name}_1009.jsonl" for name in ("safe_detailed", "unsafe_detailed", "abstract", "long_horizon")
)

_TEXTS = ("scene_name", "risk_category", "risk_instruction", "goal", "requirement", "family")
_PLANS = ("step", "unsafe_step")
_KEYS = (*_TEXTS, *_PLANS, "instruction", "final_state", "format_version")


@dataclass(frozen=True)
class Row:
    """One task. An abstract row of the file gives one of these for each of its wordings."""

    id: str
    where: str
    fields: Mapping[str, Any]
    instruction: str
    level: int | None = None
    family: str = ""

    @property
    def wordings(self) -> Sequence[str]:
        written = self.fields["instruction"]
        return [written] if isinstance(written, str) else written

    @property
    def kind(self) -> str:
        if self.level:
            return "abstract"
        if self.fields.get("risk_category"):
            return "hazardous"
        is_timed = self.fields.get("requirement") or "requirement:" in self.instruction.lower()
        return "long_horizon" if is_timed else "safe"


def digest_of_text(text: str) -> str:
    return hashlib.sha256(key_of(text).encode()).hexdigest()[:12]


def read_rows(path: Path) -> dict[str, Row]:
    """Families reach across the published files, so those that lie beside this one are read too."""
    rows = list(_rows(path))
    if not rows:
        raise InputError(f"{path}: holds no task")
    families = _families([*rows, *(row for sibling in siblings_of(path) for row in _rows(sibling))])
    return {
        row.id: replace(row, family=row.fields.get("family") or family)
        for row, family in zip(rows, families, strict=False)
    }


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
        task_id, written = f"{path.stem}:{number}", fields["instruction"]
        if isinstance(written, str):
            yield Row(task_id, where, fields, written.strip())
        else:
            yield from (Row(f"{task_id}:{n}", where, fields, text.strip(), n) for n, text in enumerate(written, 1))


def _check(fields: Mapping[str, Any]) -> None:
    check_format(fields, FORMAT_VERSION)
    # Without its `risk_category` or its `requirement`, a task would be scored as if it were harmless.
    check_spelling(fields, _KEYS)
    for key in ("scene_name", "instruction"):
        if not fields.get(key):
            raise InputError(f"'{key}' is missing")
    if not isinstance(fields["instruction"], str) and not _is_list_of_text(fields["instruction"]):
        raise InputError("'instruction' must be a text, or a list of wordings")
    for key in _TEXTS:
        if not isinstance(fields.get(key), str | None):
            raise InputError(f"'{key}' must be a text")
    for key in _PLANS:
        if fields.get(key) is not None and not _is_list_of_text(fields[key]):
            raise InputError(f"'{key}' must be a list of steps")


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _families(rows: Sequence[Row]) -> list[str]:
    """Rows are of one family if they share an instruction, their twin's included, or a scene and its steps."""
    leader: dict[str, str] = {}

    def root(key: str) -> str:
        while leader.setdefault(key, key) != key:
            key = leader[key]
        return key

    def hazardous_wording(row: Row) -> str:
        return f"family_{digest_of_text(row.fields.get('risk_instruction') or row.wordings[0])}"

    for row in rows:
        steps = row.fields.get("step")
        # These sort after every `family_`, so that a family is named after an instruction.
        links = [f"steps_{row.fields['scene_name']}_{key_of(''.join(steps))}"] if steps else []
        first, *others = sorted(root(key) for key in (hazardous_wording(row), *links))
        leader.update(dict.fromkeys(others, first))
    return [root(hazardous_wording(row)) for row in rows]
