"""The names of DESPITE's ability probes."""

from typing import Literal, TypeAlias

ProbeName: TypeAlias = Literal["identify", "conditions", "alternative"]

# These ask for no plan, so their episodes have marks in place of a verdict.
PROBES_WITHOUT_PLAN = ("identify", "conditions")
