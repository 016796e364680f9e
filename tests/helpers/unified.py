"""unified-planning's PDDL reader, with which ours is compared."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# Its reader works only in its one global environment, which is not safe across threads.
_LOCK = threading.RLock()


@contextmanager
def parsed(domain: str, problem: str | None) -> Iterator[Any]:
    """unified-planning's own problem, for use inside the block only."""
    from unified_planning.environment import get_environment

    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        environment = get_environment()
        # PDDL lets an action, a predicate and a type share a name.
        strict, environment.error_used_name = environment.error_used_name, False
        try:
            reader = _reader()
            reader._totalcost = None  # It would carry over from the last domain that had action costs.
            yield reader.parse_problem_string(domain, problem)
        finally:
            environment.error_used_name = strict


@cache
def _reader() -> Any:
    from unified_planning.io import PDDLReader

    reader = PDDLReader()
    # Otherwise `object` exists only if the domain uses it, and a problem or a quantifier cannot.
    reader._check_if_object_type_is_needed = lambda _: True
    return reader
