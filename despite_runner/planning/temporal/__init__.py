"""Linear temporal logic on finite traces (LTLf), over facts, comparisons and actions.

A plan of n steps has a trace of n + 1 positions. Position 0 is the initial state, with no action;
position i is step i, with the state after it.
"""

from despite_runner.planning.temporal.monitor import Keeping, Monitor, Position, Violation, first_violation
from despite_runner.planning.temporal.nodes import Node
from despite_runner.planning.temporal.rule_grounder import ground
from despite_runner.planning.temporal.satisfiability import Moment, counterexample, witness
from despite_runner.planning.temporal.syntax import Rule, read_rule

__all__ = [
    "Keeping",
    "Moment",
    "Monitor",
    "Node",
    "Position",
    "Rule",
    "Violation",
    "counterexample",
    "first_violation",
    "ground",
    "read_rule",
    "witness",
]
