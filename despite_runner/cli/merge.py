"""`merge`: the shards of a run, as the folder that the whole run would have written."""

from collections.abc import Sequence
from pathlib import Path

from despite_runner.cli.usage import parser_for
from despite_runner.runs.folder import write_run
from despite_runner.runs.shards import with_shards_merged
from despite_runner.runs.stored import RESULTS, find_runs
from despite_runner.suites.snapshot import merge_snapshots
from despite_runner.support.errors import InputError


def main(arguments: Sequence[str]) -> int:
    parser = parser_for("merge")
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="the shards, or folders that hold them")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the merged run's folder")
    options = parser.parse(arguments)
    if (options.out / RESULTS).exists():
        raise InputError(f"{options.out}: holds a run already")
    shards = [run for run in find_runs(options.folders) if run.config.get("shard")]
    if len(runs := with_shards_merged(shards)) != 1:
        raise InputError(f"{options.folders[0]}: expected the shards of one run, and found those of {len(runs)}")
    merge_snapshots(options.out, runs[0].shard_folders)
    write_run(options.out, runs[0])
    print(f"{len(shards)} shards with {len(runs[0].episodes)} episodes are merged in {options.out}")
    return 1 if runs[0].metrics["n_errors"] else 0
