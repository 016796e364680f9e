"""`log`: record finished runs in MLflow, such as those made while it was down."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from despite_runner.cli.usage import parser_for
from despite_runner.runs.schema import TrackingConfig
from despite_runner.runs.store import open_experiment
from despite_runner.runs.stored import StoredRun, find_runs
from despite_runner.runs.tracking import results_digest, tracked_run
from despite_runner.support.errors import InputError, one_line


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("log")
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a run, or a folder of runs")
    parser.add_argument("--tracking-uri", metavar="URI", help="default: MLFLOW_TRACKING_URI, else ./mlruns")
    parser.add_argument("--experiment", metavar="NAME", help="default: the run's own")
    options = parser.parse(arguments)
    is_whole = True
    for folder in options.folders:
        runs = find_runs([folder])
        config = TrackingConfig(options.experiment or runs[0].config["mlflow"]["experiment"], options.tracking_uri)
        new = _not_yet_logged(config, runs)
        is_whole &= not new or _log(config, new, f"sweep: {folder.resolve().name}" if runs[1:] else None)
        print(f"{folder}: {len(new)} new, {len(runs) - len(new)} in MLflow already")
    return 0 if is_whole else 1


def _not_yet_logged(config: TrackingConfig, runs: Sequence[StoredRun]) -> list[StoredRun]:
    try:
        client, experiment = open_experiment(config)
        return [r for r in runs if not client.search_runs([experiment], f"tags.results_digest = '{results_digest(r)}'")]
    except Exception as error:  # Each kind of store raises its own.
        raise InputError(f"MLflow cannot be reached ({one_line(error, 200)})") from error


def _log(config: TrackingConfig, runs: Sequence[StoredRun], parent_name: str | None) -> bool:
    faults = []
    with ExitStack() as stack:
        parent_id = stack.enter_context(tracked_run(config, parent_name)).id if parent_name else None
        for run in runs:
            with tracked_run(config, run.about["name"], parent_id) as tracked:
                tracked.log_description(run.about)
                tracked.log_results(run)
            faults.append(tracked.fault)
    return not any(faults)
