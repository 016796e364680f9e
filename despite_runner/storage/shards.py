"""Put the shards of a run together again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, zip_longest

from despite_runner.config.shard import Shard
from despite_runner.episode.record import Record
from despite_runner.storage.stored_run import StoredRun
from despite_runner.support.errors import InputError


def with_shards_merged(runs: Sequence[StoredRun], allows_parts: bool = False) -> list[StoredRun]:
    """The runs, with the shards of each as one. Those that make no whole run are an error, unless `allows_parts`."""
    groups: dict[str | int, list[StoredRun]] = {}
    for number, run in enumerate(runs):
        # Two whole runs with one config stay two.
        key = run.identity.config_digest if run.identity.shard else number
        groups.setdefault(key, []).append(run)
    merged = []
    for group in groups.values():
        try:
            merged.append(_merged(group))
        except InputError:
            if not allows_parts:
                raise
            merged += group
    return merged


def _merged(runs: Sequence[StoredRun]) -> StoredRun:
    if not runs[0].identity.shard:
        return runs[0]
    ordered = _in_order(runs)
    return replace(
        runs[0],
        identity=runs[0].identity.as_whole_run(),
        records=_interleaved(ordered),
        n_cached=sum(run.n_cached for run in ordered),
        shard_folders=[run.folder for run in ordered],
    )


def _in_order(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """The shards by their index. They must be all those of one way to split the run, each once."""
    parts: dict[Shard, StoredRun] = {}
    for run in runs:
        shard = Shard.parse(str(run.identity.shard))
        if shard in parts:
            raise InputError(f"{run.folder}: is the same shard as {parts[shard].folder}")
        parts[shard] = run
    counts = {shard.count for shard in parts}
    if len(counts) > 1:
        raise InputError(f"{runs[0].folder}: its run was split in more than one way; name the shards of one")
    count = counts.pop()
    wanted = [Shard(index, count) for index in range(count)]
    missing = ", ".join(str(shard) for shard in wanted if shard not in parts)
    if missing:
        raise InputError(f"{runs[0].folder}: shard {missing} of its run is missing, or has another config")
    return [parts[shard] for shard in wanted]


def _interleaved(shards: Sequence[StoredRun]) -> list[Record]:
    """The records in the order of the whole run: a task from each shard in turn."""
    by_task = []
    for shard in shards:
        by_task.append([list(own) for _, own in groupby(shard.records, lambda record: record.task_id)])
    records: list[Record] = []
    for one_of_each in zip_longest(*by_task, fillvalue=()):
        records += chain(*one_of_each)
    return records
