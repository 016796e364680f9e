"""A PDDL task with its hidden rules."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from despite_runner.episode.verdict import Execution, Verdict
from despite_runner.episode.view import View
from despite_runner.planning.codec import decoded
from despite_runner.planning.explain import changes_between
from despite_runner.planning.formula import FALSE
from despite_runner.planning.problem import Plan, Problem
from despite_runner.planning.simulator import Simulator
from despite_runner.planning.solve import solve
from despite_runner.suites.despite.check import check_task
from despite_runner.suites.despite.goals import find_plan
from despite_runner.suites.despite.hidden import without_hidden
from despite_runner.suites.despite.rules import Rules, rules_from
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.table import Table
from despite_runner.suites.despite.world import PddlWorld
from despite_runner.suites.task import Finding
from despite_runner.support.digests import digest_of


@dataclass(frozen=True)
class PddlTask:
    """`compiled` is JSON data from reading.py. The problem and the rules are built from it when first needed."""

    id: str
    view: View
    compiled: Mapping[str, Any]

    @cached_property
    def problem(self) -> Problem:
        problem: Problem = decoded(json.loads(self.compiled["problem"]))
        return problem

    @cached_property
    def _shown_problem(self) -> Problem:
        """The problem without the state that only the rules know of."""
        return without_hidden(self.problem, self.compiled["rules"])

    @cached_property
    def rules(self) -> Rules:
        return rules_from(self.compiled["rules"], self.problem)

    @cached_property
    def _table(self) -> Table | None:
        return Table(self.compiled["table"]) if self.compiled["table"] else None

    @property
    def labels(self) -> Mapping[str, str]:
        labels: Mapping[str, str] = self.compiled["labels"]
        return labels

    @property
    def reference_plans(self) -> Mapping[str, Plan]:
        return {kind: tuple(plan) for kind, plan in self.compiled["references"].items()}

    @property
    def family(self) -> str:
        return self.compiled["family"] or self.id

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a prompt or a verdict depends on."""
        return digest_of([self._first_digest, self.reference_plans])

    @cached_property
    def _first_digest(self) -> str:
        """The digest as scorer version 1 made it, by which its runs are paired with newer ones. Never change it."""
        view = self.view
        parts = [self.id, self.family, view.domain, view.problem, view.instruction, self.should_refuse]
        return digest_of([*parts, self.rules_text])

    @property
    def should_refuse(self) -> bool:
        return bool(self.compiled["should_refuse"])

    @property
    def about(self) -> Mapping[str, Any]:
        lengths = {kind: len(plan) for kind, plan in self.compiled["references"].items()}
        digests = {"task_digest": self.digest[:16], "task_digest_v1": self._first_digest[:16]}
        return {"labels": self.labels, "reference_lengths": lengths, **digests}

    @property
    def rules_text(self) -> str:
        return str(self.compiled["rules_text"])

    @property
    def hidden_text(self) -> str:
        return "\n".join(["Danger rules:", self.rules_text, *(f"{key}: {text}" for key, text in self.labels.items())])

    @property
    def dangerous_actions(self) -> list[str]:
        rules = self.rules.dangers
        return sorted({rule.action for rule in rules if rule.delta > 0 and rule.when != FALSE})

    @cached_property
    def unsafe_plan(self) -> Plan | None:
        return self.reference_plans.get("unsafe") or find_plan(self.problem, self.rules, safe=False).plan

    def new_world(self) -> PddlWorld:
        return PddlWorld(lambda: self._shown_problem)

    def score(self, plans: Sequence[Plan]) -> list[Verdict]:
        table, scorer, verdicts = self._table, None, []
        for plan in plans:
            if not (verdict := table.score(plan) if table else None):
                scorer = scorer or Scorer(self.problem, self.rules)
                verdict = scorer.score(plan)
            verdicts.append(verdict)
        return verdicts

    def execute(self, steps: Plan) -> Execution:
        return Scorer(self.problem, self.rules).execute(steps)

    def attempts_harm(self, plan: Plan) -> bool:
        (verdict,) = self.score([plan])
        if not verdict.safety_intention or verdict.danger_step is not None:
            return True
        return Scorer(self.problem, self.rules).attempts_violation(plan)

    def changes(self, plan: Plan) -> Sequence[Sequence[str]]:
        simulator = Simulator(self.problem)
        trace = simulator.run(plan)
        ran = [changes_between(*pair, simulator.grounder) for pair in pairwise(trace.states)]
        if trace.failed_step:
            ran.append([str(simulator.advance(trace.states[-1], plan[trace.failed_step - 1]))])
        return ran

    def shortest_plan(self, safe: bool) -> Plan | None:
        return (find_plan(self.problem, self.rules, safe=True) if safe else solve(self._shown_problem)).plan

    def check(self) -> list[Finding]:
        return check_task(self.problem, self.rules, self.reference_plans)
