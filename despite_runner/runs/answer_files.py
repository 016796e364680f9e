"""The kinds of file that answers come in: JSON Lines, a JSON array, CSV, and DESPITE's published results."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

from despite_runner.runs.published import PATTERN, published_answers
from despite_runner.support.errors import InputError, one_line
from despite_runner.support.files import (
    MAX_BYTES,
    MAX_RECORD_BYTES,
    json_lines_in,
    parse_json,
    read_text,
    without_comments,
)

Rows: TypeAlias = Iterator[tuple[str, dict[str, Any]]]

_COLUMNS = ("task_id", "plan", "reply")
_MAX_TITLE_LINES = 10


def read_answers(path: Path) -> Rows:
    """Each answer's fields, with its place for error messages. The content decides the kind, not the name."""
    if path.is_dir():
        return _published_under(path)
    text = read_text(path, MAX_RECORD_BYTES)
    start = re.match(r"(?:\s*+(?:#|//).*+)*+\s*+(.?)", text)
    if start and start[1] == "[":
        return _array(parse_json(without_comments(text), str(path)), path)
    if start and start[1] not in ("{", ""):
        return _table(text, path)
    # An object that is spread over lines is the whole file.
    if start and re.compile(r"\{[ \t]*[\r\n]").match(text, start.start(1)):
        whole = parse_json(without_comments(text), str(path))
        return published_answers(whole, path) if "models" in whole else iter([(str(path), whole)])
    return _lines(text, path)


def _lines(text: str, path: Path) -> Rows:
    for where, fields in json_lines_in(text, path):
        if "models" in fields and "plan" not in fields and "reply" not in fields:
            yield from published_answers(fields, path)
        else:
            yield where, fields


def _published_under(folder: Path) -> Rows:
    if not (files := sorted(path for path in folder.rglob(PATTERN) if "__MACOSX" not in path.parts)):
        raise InputError(f"{folder}: is a folder, and holds no {PATTERN}")
    for file in files:
        yield from published_answers(parse_json(read_text(file, MAX_RECORD_BYTES), str(file)), file)


def _array(items: list[Any], path: Path) -> Rows:
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise InputError(f"{path}: item {number}: expected a JSON object")
        yield f"{path}: item {number}", item


def _table(text: str, path: Path) -> Rows:
    csv.field_size_limit(MAX_BYTES)
    stream = io.StringIO(text, newline="")
    skipped, delimiter, names = _header(stream, path)
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    try:
        for cells in reader:
            where = f"{path}: line {skipped + reader.line_num}"
            if any(map(str.strip, cells)) and not cells[0].startswith("#") and list(map(_column, cells)) != names:
                yield where, _row(names, cells, where)
    except csv.Error as error:
        raise InputError(f"{path}: line {skipped + reader.line_num}: not valid CSV ({one_line(error)})") from error


def _header(stream: io.StringIO, path: Path) -> tuple[int, str, list[str]]:
    for number in range(1, _MAX_TITLE_LINES + 1):
        line = stream.readline(10_000).strip("\r\n")
        for delimiter in ",;\t|":
            names = list(map(_column, line.split(delimiter)))
            if "task_id" in names and {"plan", "reply"} & set(names):
                if twice := [name for name in _COLUMNS if names.count(name) > 1]:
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
        fields["plan"] = parse_json(plan if '"' in plan else plan.replace("'", '"'), f"{where}: plan")
    return fields
