"""Check the fields of users' files and configs with pydantic, and put the first fault in one line."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from despite_runner.support.errors import InputError, one_line, suggestion

Shape = TypeVar("Shape")

Count = Annotated[int, Field(strict=True, ge=1)]
FiniteNumber = Annotated[float, Field(strict=True, allow_inf_nan=False)]

# What a value must be, by the type of pydantic's error.
_EXPECTED = {
    "string_type": "a text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
    "finite_number": "a number",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "dataclass_type": "a mapping",
    "greater_than": "more than {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than_equal": "at most {le:g}",
    "literal_error": "{expected}",
    "enum": "{expected}",
}


class FileFields(BaseModel):
    """The fields of a mapping that people write. No value is converted, and an unknown key is an error.

    A field's `description` says what it must be, where its type alone would say too little.
    """

    # Built on first use, since most commands read few kinds of file.
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def validated(shape: type[Shape], data: object, config_key: str | None = None) -> Shape:
    """The data as an instance of `shape`, which is a pydantic model or a dataclass.

    With `config_key`, the data is that part of a config ("" for all of it), and a fault names its whole key.
    """
    try:
        value: Shape = _adapter(shape).validate_python(data)  # type: ignore[arg-type]  # A class is hashable.
    except ValidationError as error:
        raise InputError(_first_fault(error.errors(), shape, data, config_key)) from error
    return value


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _first_fault(faults: Sequence[ErrorDetails], shape: type, data: object, config_key: str | None) -> str:
    fields = getattr(shape, "model_fields", {})
    # A misspelt key is also a missing one, and the slip is what to mend.
    fault = min(faults, key=lambda each: each["type"] not in ("extra_forbidden", "invalid_key"))
    path = _path_in(data, fault["loc"])
    if fault["type"] == "missing":
        return f"{_name([*path, fault['loc'][-1]], config_key)} is missing"
    if fault["type"] in ("extra_forbidden", "invalid_key"):
        return f"unknown key {_name(path, config_key)}{suggestion(str(fault['loc'][-1]), fields)}"
    if not path:
        return f"expected a mapping, with keys such as '{next(iter(fields), 'name')}'"
    if path[0] in fields and fields[path[0]].description:
        return f"{_name(path[:1], config_key)} must be {fields[path[0]].description}"
    # A value that may be of several types has a fault for each.
    alternatives = [_expected(each) for each in faults if _path_in(data, each["loc"]) == path]
    expected = " or ".join(dict.fromkeys(alternatives))
    return f"{_name(path, config_key)} must be {expected}, not {one_line(repr(fault['input']), 60)}"


def _path_in(data: Any, location: Sequence[str | int]) -> list[Any]:
    """The keys and indices of a location that lead somewhere in the data. Pydantic adds the names of types."""
    path = []
    for part in location:
        is_key = isinstance(data, dict) and part in data
        is_index = isinstance(data, list | tuple) and isinstance(part, int) and part < len(data)
        if is_key or is_index:
            path.append(part)
            data = data[part]
    return path


def _name(path: Sequence[str | int], config_key: str | None) -> str:
    """A config's key as it is typed, and a file's key in quotes."""
    dotted = ".".join(map(str, path))
    if config_key is None:
        return f"'{dotted}'"
    return f"{config_key}.{dotted}".lstrip(".")


def _expected(fault: ErrorDetails) -> str:
    if fault["type"] in _EXPECTED:
        return _EXPECTED[fault["type"]].format(**fault.get("ctx", {}))
    return fault["msg"].removeprefix("Input should be ").removeprefix("Value error, ")
