"""Reading what users bring, and writing so that a crash leaves no half of a file."""

import codecs
import json
import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from despite_runner.support.errors import InputError, one_line

MAX_BYTES = 20 << 20
# Answers and results have a line for each episode, with whole replies.
MAX_RECORD_BYTES = 4096 << 20
MAX_YAML_NODES = 1_000_000


def bundled(name: str) -> Path:
    """`conf` or `tasks`: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def read_text(path: Path | str, max_bytes: int = MAX_BYTES) -> str:
    """The file's text with its own line ends, and without a byte order mark."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123  Path is slow, and this is hot.
            if os.fstat(file.fileno()).st_size > max_bytes:
                raise InputError(f"{path}: is larger than the limit of {max_bytes >> 20} MB")
            data = file.readall()
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    encoding = _encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not {encoding.upper()} text; save the file as UTF-8") from error


def _encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no mark, UTF-16 shows by the zero beside the first character, which in our formats is ASCII.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(data.find(0, 0, 2), "utf-8")


def read_json(path: Path) -> Any:
    return parse_json(without_comments(read_text(path)), str(path))


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its place for error messages."""
    return json_lines_in(read_text(path, MAX_RECORD_BYTES), path)


def read_json_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a file that is JSON Lines or one JSON array, whatever its name, with its place."""
    text = read_text(path, MAX_RECORD_BYTES)
    content = without_comments(text.replace("\r\n", "\n").replace("\r", "\n"))
    if content.lstrip().startswith("["):
        return _array_items(parse_json(content, str(path)), path)
    # An object that is spread over lines is the only row.
    if re.match(r"\s*\{[ \t]*\n", content):
        return _array_items([parse_json(content, str(path))], path)
    return json_lines_in(text, path)


def _array_items(items: list[Any], path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, item in enumerate(items, 1):
        where = f"{path}: item {number}"
        if not isinstance(item, dict):
            raise InputError(f"{where}: expected a JSON object")
        yield where, item


def json_lines_in(text: str, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    # Not splitlines(): it also splits at separators that JSON allows inside a string.
    lines, name = text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), str(path)
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith(("#", "//")):
            where = f"{name}: line {number}"
            value = parse_json(line, where)
            if not isinstance(value, dict):
                raise InputError(f"{where}: expected a JSON object")
            yield where, value


def without_comments(text: str) -> str:
    """No line of a JSON string can start with a comment's sign, since its line ends are escaped."""
    return re.sub(r"(?m)^[ \t]*(#|//).*", "", text)


def _with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(
            f"'{next(key for key, count in Counter(k for k, _ in pairs).items() if count > 1)}' is given twice"
        )
    return fields


_JSON = json.JSONDecoder(object_pairs_hook=_with_unique_keys)


def parse_json(text: str, where: str) -> Any:
    try:
        return _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not valid JSON ({one_line(error)})") from error


class _UniqueKeyLoader(yaml.SafeLoader):
    """YAML keeps the last of two equal keys, which would silently drop a danger rule."""

    def construct_document(self, node: yaml.Node) -> Any:
        if _expanded_size(node, {}) > MAX_YAML_NODES:
            raise yaml.MarkedYAMLError(None, None, f"it expands to over {MAX_YAML_NODES:,} values", node.start_mark)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _expanded_size(node: yaml.Node, known: dict[int, int]) -> int:
    """A few lines of aliases can stand for billions of values."""
    if id(node) not in known:
        items = () if isinstance(node, yaml.ScalarNode) else node.value
        children = (child for item in items for child in (item if isinstance(item, tuple) else [item]))
        known[id(node)] = 1 + sum(_expanded_size(child, known) for child in children)
    return known[id(node)]


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)


def yaml_text(text: str) -> str:
    """YAML forbids tabs in most places where editors put them. They get the least width at which the file is YAML."""
    text = re.sub(r"\r\n?", "\n", text)
    for width in (2, 4, 8) if "\t" in text else ():
        with suppress(yaml.YAMLError, RecursionError):
            yaml.compose(spaced := text.expandtabs(width), yaml.SafeLoader)
            return spaced
    return text.expandtabs(2)


def parse_yaml(text: str, path: Path | str) -> Any:
    try:
        return yaml.load(yaml_text(text), _UniqueKeyLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}not valid YAML ({one_line(error.problem)})") from error
    except (yaml.YAMLError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML ({one_line(error)})") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot make this folder ({error.strerror})") from error


def scratch_path(path: Path) -> Path:
    """A name beside `path` that no other process or thread will pick."""
    return path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}.part")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_path(path)
    try:
        yield scratch
        scratch.replace(path)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        # Half of a surrogate pair can arrive in JSON, and has no UTF-8.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
