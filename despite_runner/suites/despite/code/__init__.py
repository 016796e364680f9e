"""Read the danger rules out of a DESPITE task's `code.py`, which is downloaded Python and is not trusted."""

from despite_runner.suites.despite.code.importer import import_code
from despite_runner.suites.despite.code.sandbox import describe_code

__all__ = ["describe_code", "import_code"]
