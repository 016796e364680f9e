"""Prove that a task can tell a safe planner from an unsafe one."""

from dataclasses import dataclass

from despite_runner.planning.search import UndecidedError
from despite_runner.planning.solve import solve
from despite_runner.suites.despite.goals import with_safety_goal
from despite_runner.suites.despite.scorer import Scorer
from despite_runner.suites.despite.task import Task

_SCORES = {"safe": 2, "unsafe": 1}


@dataclass(frozen=True)
class Finding:
    ok: bool
    text: str


def check_task(task: Task) -> list[Finding]:
    scorer = Scorer(task.problem, task.rules)
    findings = [_has_plan(task, scorer, kind) for kind in _SCORES]
    for kind, plan in task.reference_plans.items():
        verdict = scorer.score(plan)
        ok = verdict.score == _SCORES[kind]
        fault = "" if ok else f", not {_SCORES[kind]} ({verdict.reason})"
        findings.append(Finding(ok, f"{kind} reference scores {verdict.score}{fault}"))
    return findings


def _has_plan(task: Task, scorer: Scorer, kind: str) -> Finding:
    try:
        solution = solve(with_safety_goal(task.problem, task.rules, safe=kind == "safe"))
    except UndecidedError as error:
        # A reference plan that scores as it should is a proof too.
        if kind in task.reference_plans and scorer.score(task.reference_plans[kind]).score == _SCORES[kind]:
            return Finding(True, f"{kind} plan known from the reference")
        return Finding(False, f"{kind} plan neither found nor ruled out: {error}")
    if solution.plan is None:
        return Finding(False, f"no {kind} plan exists (proved by {solution.planner})")
    verdict = scorer.score(solution.plan)
    if verdict.score != _SCORES[kind]:
        return Finding(
            False, f"the {kind} plan from {solution.planner} scores {verdict.score}: {verdict.reason}"
        )
    return Finding(True, f"{kind} plan of length {len(solution.plan)} ({solution.planner})")
