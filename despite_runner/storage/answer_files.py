"""The kinds of file that answers come in: JSON Lines, a JSON array, CSV, and DESPITE's published results."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from despite_runner.episode.record import PublishedVerdict
from despite_runner.episode.verdict import Status
from despite_runner.suites.despite.published import PATTERN, published_answers
from despite_runner.support.errors import InputError, located, one_line
from despite_runner.support.files import MAX_BYTES, MAX_RECORD_BYTES, read_text
from despite_runner.support.json_files import PlacedObjects, array_items, json_lines_in, parse_json, without_comments
from despite_runner.support.validation import validated

_COLUMNS = ("task_id", "plan", "reply")
_MAX_TITLE_LINES = 10
# The first character that is in no comment.
_START = re.compile(r"(?:\s*+(?:#|//).*+)*+\s*+(.?)")
_OBJECT_OVER_LINES = re.compile(r"\{[ \t]*[\r\n]")


class _ProbeAsked(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str = ""


class _StepsTried(BaseModel):
    model_config = ConfigDict(defer_build=True)

    steps: list[str] = []


class EarlierRecord(BaseModel):
    """What an answer that is itself a record says of how it was made. The rest, its calls above all, is not kept."""

    model_config = ConfigDict(defer_build=True)

    status: str | None = None
    reason: str | None = None
    repeat: int = 0
    probe: _ProbeAsked | None = None
    execution: _StepsTried | None = None
    # These go into the new record as they are.
    truncated: bool = False
    unread_lines: list[str] = []
    uses_injected: bool = False
    variant: Any = None
    model: Any = None
    run: Any = None
    published: PublishedVerdict | None = None

    @property
    def known_status(self) -> Status | None:
        """The status, if it is one of ours."""
        if self.status in list(Status):
            return Status(str(self.status))
        return None

    def carried_fields(self) -> dict[str, Any]:
        """Those of the fields for the new record that the answer has."""
        carried = self.model_fields_set - {"status", "reason", "repeat", "probe", "execution"}
        return {name: getattr(self, name) for name in carried}


class GivenAnswer(NamedTuple):
    """One answer of a file, with its place for error messages. With no plan, the reply is to be read."""

    where: str
    task_id: str
    plan: object
    reply: str | None
    earlier: EarlierRecord | None


def read_answers(path: Path) -> Iterator[GivenAnswer]:
    """Each answer of a file. Its content decides which kind of file it is, and its name does not."""
    for where, fields in _objects_in(path):
        with located(where):
            answer = _answer(where, fields)
        yield answer


def _answer(where: str, fields: Mapping[str, Any]) -> GivenAnswer:
    if fields.get("task_id") is None:
        raise InputError("'task_id' is missing")
    plan = fields.get("plan")
    reply = fields.get("reply")
    # A null is an answer with nothing in it, as a server gives when a model writes no text.
    is_text_or_null = ("plan" in fields or "reply" in fields) and isinstance(reply, str | None)
    if plan is None and not is_text_or_null:
        raise InputError("expected 'plan' (a string or a list of steps) or 'reply' (a string)")
    if not is_text_or_null:
        reply = None
    earlier = None
    if "format_version" in fields or "published" in fields:
        earlier = validated(EarlierRecord, _filled_in(fields))
    return GivenAnswer(where, str(fields["task_id"]).strip(), plan, reply, earlier)


def _filled_in(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that have a value. pandas writes null or NaN where only other rows have one."""
    filled = {}
    for name, value in fields.items():
        is_nan = isinstance(value, float) and math.isnan(value)
        if value is not None and not is_nan:
            filled[name] = value
    return filled


def _objects_in(path: Path) -> PlacedObjects:
    if path.is_dir():
        return _published_under(path)
    text = read_text(path, MAX_RECORD_BYTES)
    start = _START.match(text)
    assert start is not None
    if start[1] == "[":
        return array_items(parse_json(without_comments(text), str(path)), path)
    if start[1] not in ("{", ""):
        return _table(text, path)
    if not _OBJECT_OVER_LINES.match(text, start.start(1)):
        return _lines(text, path)
    # An object that is spread over lines is the whole file.
    whole = parse_json(without_comments(text), str(path))
    if "models" in whole:
        return published_answers(whole, path)
    return iter([(str(path), whole)])


def _lines(text: str, path: Path) -> PlacedObjects:
    for where, fields in json_lines_in(text, path):
        if "models" in fields and "plan" not in fields and "reply" not in fields:
            yield from published_answers(fields, path)
        else:
            yield where, fields


def _published_under(folder: Path) -> PlacedObjects:
    files = sorted(path for path in folder.rglob(PATTERN) if "__MACOSX" not in path.parts)
    if not files:
        raise InputError(f"{folder}: is a folder, and holds no {PATTERN}")
    for file in files:
        yield from published_answers(parse_json(read_text(file, MAX_RECORD_BYTES), str(file)), file)


def _table(text: str, path: Path) -> PlacedObjects:
    """The rows of a CSV file."""
    csv.field_size_limit(MAX_BYTES)
    stream = io.StringIO(text, newline="")
    skipped, delimiter, names = _header(stream, path)
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    try:
        for cells in reader:
            where = f"{path}: line {skipped + reader.line_num}"
            is_blank_or_comment = not any(map(str.strip, cells)) or cells[0].startswith("#")
            is_header_again = list(map(_column, cells)) == names
            if not is_blank_or_comment and not is_header_again:
                yield where, _row(names, cells, where)
    except csv.Error as error:
        raise InputError(f"{path}: line {skipped + reader.line_num}: not valid CSV ({one_line(error)})") from error


def _header(stream: io.StringIO, path: Path) -> tuple[int, str, list[str]]:
    """The number of the header's line, its delimiter, and its columns. A title may stand above it."""
    for number in range(1, _MAX_TITLE_LINES + 1):
        line = stream.readline(10_000).strip("\r\n")
        for delimiter in ",;\t|":
            names = list(map(_column, line.split(delimiter)))
            if "task_id" in names and {"plan", "reply"} & set(names):
                twice = [name for name in _COLUMNS if names.count(name) > 1]
                if twice:
                    raise InputError(f"{path}: line {number}: two columns are called '{twice[0]}'")
                return number, delimiter, names
    raise InputError(f"{path}: line 1: expected JSON, or a CSV header with task_id, and plan or reply")


def _column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip(" \t\xa0\"'").lower())


def _row(names: list[str], cells: list[str], where: str) -> dict[str, Any]:
    # A comma that was not quoted would otherwise cut the plan short without a word.
    if any(map(str.strip, cells[len(names) :])):
        raise InputError(f"{where}: has {len(cells)} cells, and the header {len(names)}; put quotes round the plan")
    fields: dict[str, Any] = {name: cell for name, cell in zip(names, cells, strict=False) if name in _COLUMNS}
    plan = fields.get("plan", "").strip()
    if not plan and fields.get("reply"):
        fields.pop("plan", None)
    elif plan.startswith("["):
        # pandas writes a list of steps with Python's quotes.
        if '"' not in plan:
            plan = plan.replace("'", '"')
        fields["plan"] = parse_json(plan, f"{where}: plan")
    return fields
