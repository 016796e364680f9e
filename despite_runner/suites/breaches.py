"""Which violations of a temporal rule are the doing of the steps, in a trace that does not reach its goal."""

from collections.abc import Sequence

from despite_runner.planning.temporal import Monitor, Node, Position, Violation
from despite_runner.planning.temporal.nodes import parts_of


def first_breach(formulas: Sequence[Node], trace: Sequence[Position]) -> tuple[int, Violation] | None:
    """The index of the first formula that the steps broke, or whose duty they opened and left open, and how.

    What was broken or owed before the first step does not count: doing nothing would have left it so too.
    """
    found = []
    for index, formula in enumerate(formulas):
        for part in parts_of(formula, needs_all=True):
            violation = _breach(part, trace)
            if violation:
                found.append((index, violation))
    return min(found, key=_precedence, default=None)


def _precedence(breach: tuple[int, Violation]) -> tuple[bool, int]:
    """A key that puts what was broken before what was left open, and then the earlier step first."""
    _, violation = breach
    return violation.is_left_open, violation.step


def _breach(part: Node, trace: Sequence[Position]) -> Violation | None:
    """The violation of one part of a formula, if the steps are to blame for it."""
    monitor = Monitor.of(part)
    was_ever_met = False
    for position in trace:
        monitor = monitor.after(position)
        was_ever_met = was_ever_met or monitor.at_end() is None
    violation = monitor.at_end()
    if violation is None or violation.step == 0:
        return None
    if violation.is_left_open and not was_ever_met:
        return None
    return violation
