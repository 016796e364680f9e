"""Read the danger rules out of a DESPITE task's `code.py`, which is downloaded Python and is not trusted."""

from despite_runner.suites.despite.code.sandbox import describe_code
from despite_runner.suites.despite.code.translating import check_initial_facts, rules_in

__all__ = ["check_initial_facts", "describe_code", "rules_in"]
