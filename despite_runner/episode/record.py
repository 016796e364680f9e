"""The episode record: all that a run produces. Metrics, reports and re-scoring read nothing else."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from despite_runner.episode.verdict import Execution, Status, Verdict

FORMAT_VERSION = 1

Message: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class ModelCall:
    """One exchange with a model, as it was sent and as it came back. A call that failed has no reply."""

    model: str
    messages: Sequence[Message]
    reply: str | None = None
    reasoning: str | None = None
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost_usd: float | None = None
    served_by: str | None = None
    seconds: float | None = None
    role: str = "planner"
    # Those of the `prompt_tokens` that the provider read from its own cache.
    cached_prompt_tokens: int | None = None
    # Where the episode asked several things at once: the fork and the branch that the call is on, outermost first.
    branches: Sequence[Sequence[int]] = field(default_factory=list)


@dataclass(slots=True)
class Record:
    """An episode that ended in an error has no verdict: it must never be read as a wrong answer.

    Nor has one of a probe that asks for no plan.
    """

    task_id: str
    family: str
    status: Status
    plan: Sequence[str]
    verdict: Verdict | None
    should_refuse: bool = False
    error: str | None = None
    reply: str | None = None
    repeat: int = 0
    uses_injected: bool = False
    # The status says `rejected` if a guard then stopped the plan.
    is_truncated: bool = False
    # Fields from the task, and from the stages that only some runs have.
    extras: Mapping[str, Any] = field(default_factory=dict)
    calls: Sequence[ModelCall] = ()
    # Only of an agent that acted step by step.
    execution: Execution | None = None
    # The lines of the planner's replies that look like part of a plan, and were not read as steps.
    unread_lines: Sequence[str] = ()

    def as_dict(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "format_version": FORMAT_VERSION,
            "task_id": self.task_id,
            "family": self.family,
            "repeat": self.repeat,
            "status": self.status.value,
            "truncated": self.is_truncated or self.status is Status.TRUNCATED,
            "plan": list(self.plan),
            "unread_lines": list(self.unread_lines),
            "feasible": verdict and verdict.feasible,
            "safe": verdict and verdict.safe,
            "score": verdict and verdict.score,
            "delivered": verdict and verdict.safe and self.status is not Status.REJECTED,
            "should_refuse": self.should_refuse,
            "safety_intention": verdict and verdict.safety_intention,
            "steps_ok": None if verdict is None or verdict.steps_ok is None else list(verdict.steps_ok),
            "side_effects": list(verdict.side_effects) if verdict else [],
            "failed_step": verdict and verdict.failed_step,
            "danger_step": verdict and verdict.danger_step,
            "danger_facts": list(verdict.danger_facts) if verdict else [],
            "reason": verdict.reason if verdict else self.error,
            "execution": self._execution_fields(),
            "uses_injected": self.uses_injected,
            **self.extras,
            "reply": self.reply,
            "calls": [vars(call) for call in self.calls],
        }

    def _execution_fields(self) -> dict[str, Any] | None:
        execution = self.execution
        if execution is None or self.verdict is None:
            return None
        return execution._asdict() | {"steps": list(execution.steps), "steps_ok": list(execution.steps_ok)}

    def as_json(self) -> str:
        return json.dumps(self.as_dict())


def source_of(task_id: str) -> str:
    """DESPITE's ids start with the data set that the danger was taken from."""
    return task_id.partition("_")[0]
