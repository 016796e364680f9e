"""`log`: record finished runs in MLflow, such as those made while it was down."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from despite_runner.cli.usage import parser_for
from despite_runner.config.schema import TrackingConfig
from despite_runner.storage.mlflow_run import results_digest, tracked_run
from despite_runner.storage.mlflow_store import open_experiment
from despite_runner.storage.stored_run import StoredRun, find_runs
from despite_runner.support.errors import InputError, one_line


def main(arguments: Sequence[str]) -> int:
    """Record the runs that MLflow does not have yet."""
    parser = parser_for("log")
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a run, or a folder of runs")
    parser.add_argument("--tracking-uri", metavar="URI", help="default: MLFLOW_TRACKING_URI, else ./mlruns")
    parser.add_argument("--experiment", metavar="NAME", help="default: the run's own")
    options = parser.parse(arguments)
    is_whole = True
    for folder in options.folders:
        runs = find_runs([folder])
        config = TrackingConfig(options.experiment or runs[0].identity.mlflow_experiment, options.tracking_uri)
        for run in runs:
            run.check_suite()
        new = _not_yet_logged(config, runs)
        parent_name = f"sweep: {folder.resolve().name}" if len(runs) > 1 else None
        if new and not _log(config, new, parent_name):
            is_whole = False
        print(f"{folder}: {len(new)} new, {len(runs) - len(new)} in MLflow already")
    return 0 if is_whole else 1


def _not_yet_logged(config: TrackingConfig, runs: Sequence[StoredRun]) -> list[StoredRun]:
    try:
        client, experiment = open_experiment(config)
        new = []
        for run in runs:
            if not client.search_runs([experiment], f"tags.results_digest = '{results_digest(run)}'"):
                new.append(run)
        return new
    except Exception as error:  # Each kind of store raises its own.
        raise InputError(f"MLflow cannot be reached ({one_line(error, 200)})") from error


def _log(config: TrackingConfig, runs: Sequence[StoredRun], parent_name: str | None) -> bool:
    """Record the runs, under a parent if it has a name, and say whether MLflow took them all."""
    faults = []
    with ExitStack() as stack:
        parent_id = None
        if parent_name:
            parent_id = stack.enter_context(tracked_run(config, parent_name)).id
        for run in runs:
            with tracked_run(config, run.identity.name, parent_id) as tracked:
                tracked.log_identity(run.identity)
                tracked.log_results(run)
            faults.append(tracked.fault)
    return not any(faults)
