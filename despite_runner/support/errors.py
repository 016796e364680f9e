"""Failures that the user can put right. Each message is one line that names the cause."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(Exception):
    """A file, key or value that cannot be used as it is."""


class UnsupportedError(InputError):
    """Valid input that asks for a feature we do not have."""


class BudgetSpentError(InputError):
    """Raised only when no call is in flight, so nothing that was paid for is lost."""


class TooLongError(InputError):
    """A reply or a plan past our limits. In a run it costs one episode."""


class LeftOutError(InputError):
    """A downloaded task that cannot be imported. The work goes on without it, and says so."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a file or a field in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}") from error


def check_format(data: Mapping[str, object], known: int) -> None:
    """A file that people write may leave its version out, and is then of the first."""
    if str(version := data.get("format_version", 1)) != str(known):
        raise UnsupportedError(f"format_version {version!r} needs a newer despite-runner")


def one_line(text: object, limit: int = 400) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def download_fault(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    return f"HTTP {status}" if status else one_line(f"{type(error).__name__}: {error}", 120)


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, or else the choices."""
    known = sorted(choices)
    if nearest := get_close_matches(wrong, known, n=1, cutoff=0.5):
        return f"; did you mean '{nearest[0]}'?"
    return f"; choose from {one_line(', '.join(known), 300)}" if known else ""
