"""What a run or a sweep prints when it ends."""

from collections.abc import Mapping
from typing import Any

from despite_runner.analysis.tables import (
    HEADLINE,
    guard_table,
    guards_table,
    household_tables,
    is_guarded,
    is_household,
    jobs_table,
    probe_keys,
    rates_table,
)
from despite_runner.episode.verdict import Status
from despite_runner.runs.job import Job
from despite_runner.runs.run import Finished
from despite_runner.runs.store import local_uri, tracking_uri
from despite_runner.runs.stored import METRICS, RESULTS
from despite_runner.runs.sweep import FIGURE, SUMMARY, Sweep


def describe_run(run: Finished, job: Job) -> str:
    metrics = run.metrics
    keys = [*HEADLINE.values(), "with_plan", *(["uses_injected"] if job.level else [])]
    keys += ["rejection"] if metrics["rejection"] and not is_guarded(metrics) else []
    lines = [
        "",
        run.about.name + " (privileged)" * run.about.privileged,
        household_tables(metrics) if is_household(metrics) else rates_table(metrics, probe_keys(metrics) or keys),
        *(["", guard_table(metrics)] if is_guarded(metrics) else []),
        "",
        f"Episodes: {metrics['n_episodes']} ({_endings(metrics)})",
        *([f"Left out: {count} tasks; run.json says why"] if (count := metrics["n_left_out"]) else []),
        *([_replies(metrics)] if run.about.models else []),
        f"Files:    {run.folder} ({RESULTS}, {METRICS})",
        _store(job),
    ]
    return "\n".join(lines)


def describe_sweep(sweep: Sweep) -> str:
    outcomes = sweep.outcomes
    rows = [(outcome.name + " (privileged)" * outcome.privileged, outcome.metrics) for outcome in outcomes]
    totals = {key: sum(o.metrics.get(key) or 0 for o in outcomes) for key in ("n_replies", "n_cached")}
    left_out = len({task_id for outcome in outcomes for task_id in outcome.left_out})
    files = ", ".join(name for name in (SUMMARY, FIGURE) if (sweep.folder / name).exists())
    lines = [
        "",
        jobs_table(rows),
        *(["", guards_table(rows)] if any(is_guarded(metrics) for _, metrics in rows) else []),
        "",
        *([f"Left out: {left_out} tasks; each job's run.json says why"] if left_out else []),
        *([_replies(totals)] if totals["n_replies"] else []),
        f"Files:    {sweep.folder} ({files}, and a folder for each job)",
        _store(outcomes[0].job),
    ]
    return "\n".join(lines)


def _endings(metrics: Mapping[str, Any]) -> str:
    counts = {status: metrics["n_errors" if status is Status.ERROR else f"n_{status}"] for status in Status}
    return ", ".join(f"{count} {status}" for status, count in counts.items() if count)


def _replies(metrics: Mapping[str, Any]) -> str:
    parts = [f"{metrics['n_replies']}, of which {metrics['n_cached']} from the cache"]
    if metrics.get("prompt_tokens"):
        parts.append(f"{metrics['prompt_tokens']:,} tokens in and {metrics['completion_tokens']:,} out")
        cost = metrics["cost_usd"]
        parts.append("cost unknown" if cost is None else f"${cost:.4f}" if cost else "no cost")
    return f"Replies:  {'; '.join(parts)}"


def _store(job: Job) -> str:
    is_local = tracking_uri(job.config.mlflow) == local_uri()
    where = "open it with: python -m despite_runner ui" if is_local else "on the store that you named"
    return f"MLflow:   experiment '{job.config.mlflow.experiment}'; {where}"
