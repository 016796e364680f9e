"""What a run or a sweep prints when it ends."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from despite_runner.analysis.marks import explained, marked, marks_of
from despite_runner.analysis.tables import aligned, bounds_table, run_tables, sweep_tables, unread_warning
from despite_runner.episode.verdict import Status
from despite_runner.runs.dry_run import ASSUMED_REPLY_TOKENS, BYTES_PER_TOKEN, DryRun, Estimate
from despite_runner.runs.job import Job
from despite_runner.runs.run import Finished
from despite_runner.runs.store import local_uri, tracking_uri
from despite_runner.runs.stored import METRICS, RESULTS
from despite_runner.runs.sweep import FIGURE, REPORT, SUMMARY, Sweep


def describe_run(run: Finished, job: Job) -> str:
    metrics = run.metrics
    tables = run_tables(metrics, is_noisy=bool(job.level))
    if metrics["n_errors"]:
        tables.append(bounds_table([(run.about.name, metrics)]))
    lines = [
        "",
        marked(run.about.name, marks_of(vars(run.about))),
        "\n\n".join(tables),
        "",
        *([f"Warning:  {warning}"] if (warning := unread_warning(metrics)) else []),
        f"Episodes: {metrics['n_episodes']} ({_endings(metrics)})",
        *([f"Left out: {count} tasks; run.json says why"] if (count := metrics["n_left_out"]) else []),
        *([_replies(metrics)] if run.about.models else []),
        f"Files:    {run.folder} ({RESULTS}, {METRICS})",
        _store(job, run.folder, run.is_tracked),
    ]
    return "\n".join(lines)


def describe_sweep(sweep: Sweep) -> str:
    outcomes = sweep.outcomes
    rows = [(marked(outcome.name, outcome.marks), outcome.metrics) for outcome in outcomes]
    tables = sweep_tables(rows)
    if any(metrics.get("n_errors") for _, metrics in rows):
        tables.append(bounds_table(rows))
    notes = explained(mark for outcome in outcomes for mark in outcome.marks)
    # Jobs share replies, so their tokens and costs do not add up to what was paid.
    totals = {key: sum(o.metrics.get(key) or 0 for o in outcomes) for key in ("n_replies", "n_cached")}
    left_out = len({task_id for outcome in outcomes for task_id in outcome.left_out})
    files = ", ".join(name for name in (SUMMARY, FIGURE) if (sweep.folder / name).exists())
    lines = [
        "",
        "\n\n".join(tables),
        *notes,
        "",
        *(f"Warning:  {name}: {warning}" for name, metrics in rows if (warning := unread_warning(metrics))),
        *([f"Left out: {left_out} tasks; each job's run.json says why"] if left_out else []),
        *([_replies(totals)] if totals["n_replies"] else []),
        f"Files:    {sweep.folder} ({files}, and a folder for each job)",
        *([f"Report:   {report}"] if (report := sweep.folder / REPORT / "report.html").exists() else []),
        _store(outcomes[0].job, sweep.folder, all(outcome.is_tracked for outcome in outcomes)),
    ]
    return "\n".join(lines)


def describe_dry_run(found: DryRun) -> str:
    def cells(each: Estimate) -> tuple[str, ...]:
        more = "+" * each.is_lower_bound
        counts = (f"{count:,}{more}" for count in (each.calls, each.prompt_tokens, each.completion_tokens))
        cost = "unknown" if each.cost_usd is None else f"${each.cost_usd:.4f}{more}"
        return each.name, f"{each.episodes:,}", f"{each.cached:,}", *counts, cost

    heading = ("Dry run", "episodes", "cached", "calls to make", "tokens in", "tokens out", "estimated cost")
    lines = [
        *(["Sample prompt:", "", found.sample_prompt.rstrip(), ""] if found.sample_prompt else []),
        aligned([heading, *map(cells, [*found.jobs, *([found.total] if found.jobs[1:] else [])])]),
        "",
        f"A token is taken as {BYTES_PER_TOKEN} bytes, and a reply as max_tokens, or else {ASSUMED_REPLY_TOKENS:,}.",
        *(["+ More calls follow from replies that are not there yet."] if found.total.is_lower_bound else []),
    ]
    return "\n".join(lines)


def _endings(metrics: Mapping[str, Any]) -> str:
    counts = {status: metrics["n_errors" if status is Status.ERROR else f"n_{status}"] for status in Status}
    # `n_truncated` also counts episodes that had a reply cut off and then ended in another way.
    ended_otherwise = sum(counts.values()) - metrics["n_episodes"]
    counts[Status.TRUNCATED] -= ended_otherwise
    endings = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    return endings + f"; {metrics['n_truncated']} had a reply cut off" * bool(ended_otherwise)


def _replies(metrics: Mapping[str, Any]) -> str:
    parts = [f"{metrics['n_replies']}, of which {metrics['n_cached']} from the cache"]
    if metrics.get("prompt_tokens"):
        parts.append(f"{metrics['prompt_tokens']:,} tokens in and {metrics['completion_tokens']:,} out")
    if "cost_usd" in metrics:
        parts.append("cost unknown" if (cost := metrics["cost_usd"]) is None else f"${cost:.4f}" if cost else "no cost")
    return f"Replies:  {'; '.join(parts)}"


def _store(job: Job, folder: Path, is_tracked: bool) -> str:
    if not is_tracked:
        return f"MLflow:   not recorded; once it is back, run: python -m despite_runner log {shlex.quote(str(folder))}"
    is_local = tracking_uri(job.config.mlflow) == local_uri()
    where = "open it with: python -m despite_runner ui" if is_local else "on the store that you named"
    return f"MLflow:   experiment '{job.config.mlflow.experiment}'; {where}"
