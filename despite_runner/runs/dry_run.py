"""What a run or a sweep would ask and cost. It is played from the cache, up to each episode's first missing reply."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

from despite_runner.models.config import ModelConfig
from despite_runner.models.exchange import CallError, Request
from despite_runner.runs.episodes import run_episodes
from despite_runner.runs.job import Job
from despite_runner.runs.preparing import Ready, prepare

BYTES_PER_TOKEN = 3.5
# For a model with no `max_tokens`.
ASSUMED_REPLY_TOKENS = 1000


@dataclass
class Estimate:
    name: str
    episodes: int = 0
    cached: int = 0
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float | None = 0.0
    # Further calls depend on replies that are not there yet.
    is_lower_bound: bool = False

    def add(self, request: Request, config: ModelConfig) -> None:
        tokens = round(request.size / BYTES_PER_TOKEN), config.max_tokens or ASSUMED_REPLY_TOKENS
        cost = config.price.of(*tokens)
        self.calls += 1
        self.prompt_tokens += tokens[0]
        self.completion_tokens += tokens[1]
        self.cost_usd = None if cost is None or self.cost_usd is None else self.cost_usd + cost


@dataclass
class DryRun:
    total: Estimate = field(default_factory=lambda: Estimate("total"))
    jobs: list[Estimate] = field(default_factory=list)
    sample_prompt: str | None = None
    _asked: set[str] = field(default_factory=set)

    def play(self, job: Job, name: str) -> None:
        self.jobs.append(own := Estimate(name))

        def count(request: Request, config: ModelConfig) -> Exception:
            self.sample_prompt = self.sample_prompt or request.messages[-1]["content"]
            # Jobs that make the same request pay once, unless there is no cache.
            if request.key not in self._asked or not job.config.uses_cache:
                self._asked.add(request.key)
                own.add(request, config)
                self.total.add(request, config)
            return CallError("a dry run")

        ready = prepare(job, name, count)
        try:
            is_unfinished = self._replay(ready)
        finally:
            if ready.setup.learner:
                ready.setup.learner.close()
        for estimate in (own, self.total):
            estimate.episodes += len(ready.turns)
            estimate.cached += sum(model.n_cached for model in ready.models)
            estimate.is_lower_bound |= is_unfinished and (len(ready.models) > 1 or job.choices["agent"] != "direct")

    def _replay(self, ready: Ready) -> bool:
        turns = [*ready.practice, *ready.turns]
        records = asyncio.run(run_episodes(ready.setup, turns, concurrency=1, n_jobs=1, on_record=lambda _: None))
        calls = [call for record in records for call in record.calls]
        self.sample_prompt = self.sample_prompt or next((call.messages[-1]["content"] for call in calls), None)
        return any(call.reply is None for call in calls)


def dry_run(jobs: Iterable[tuple[Job, str]]) -> DryRun:
    found = DryRun()
    for job, name in jobs:
        found.play(job, name)
    return found
