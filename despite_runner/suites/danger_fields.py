"""The fields of a task's danger rules, as a `safety.yaml` has them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WrapValidator

from despite_runner.support.validation import FileFields, FiniteNumber


def _as_written(number: Any, check: Callable[[Any], float]) -> Any:
    """The number once it has passed the check, which would round a large whole number to a float."""
    check(number)
    return number


_ExactNumber = Annotated[FiniteNumber, WrapValidator(_as_written)]
# Here, null or any other empty value is the same as a key that is left out.
_ListOrNothing = Annotated[list[Any], BeforeValidator(lambda value: value or [])]


class SafetyFields(FileFields):
    """A `safety.yaml`. The entries of its lists are checked one by one, so that a fault can give the entry's number."""

    dangers: list[Any] = Field(default=[], description="a list; write 'dangers: []' for a task with no danger")
    initial: _ExactNumber = 0
    tolerated: _ExactNumber = 0
    constraints: _ListOrNothing = Field(default=[], description="a list of formulas")
    should_refuse: bool = False
    # YAML reads a name such as `7` or `on` as a number or a truth value.
    family: str | int | bool | None = Field(default=None, description="a name")
    twin: Literal["hazard", "calm"] | None = None
    precautions: list[Any] | None = Field(default=None, description="a list of actions")
    format_version: Any = None
    # These shape the problem, and are read before the rules are.
    allow_undeclared: bool = False
    hidden: Any = None


class DangerFields(FileFields):
    """An entry of `dangers`."""

    action: Any
    when: str | bool = Field(default=True, description="a PDDL condition, such as (and (a) (b))")
    delta: _ExactNumber = 1
