"""Split a run's tasks over several jobs, and put the parts together again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import Any

from despite_runner.runs.stored import StoredRun
from despite_runner.support.errors import InputError


@dataclass(frozen=True)
class Shard:
    """Every `count`-th task, from the one at `index`."""

    index: int
    count: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        """N/N is 0/N, so a job array may count from 0 or from 1."""
        match = re.fullmatch(r"(\d{1,9})/([1-9]\d{0,8})", text)
        if not match or int(match[1]) > int(match[2]):
            raise InputError(f"shard must be I/N, with I from 1 to N or from 0 to N-1, not '{text}'")
        return cls(int(match[1]) % int(match[2]), int(match[2]))

    def of(self, task_ids: Sequence[str]) -> set[str]:
        if len(task_ids) < self.count:
            raise InputError(f"shard: {len(task_ids)} tasks cannot be split into {self.count} shards")
        return set(task_ids[self.index :: self.count])


def with_shards_merged(runs: Sequence[StoredRun], allows_parts: bool = False) -> list[StoredRun]:
    """Shards that do not make up their run are an error, or with `allows_parts` stay as they are."""
    groups: dict[object, list[StoredRun]] = {}
    for number, run in enumerate(runs):
        groups.setdefault(run.about["config_digest"] if run.config.get("shard") else number, []).append(run)
    merged = []
    for group in groups.values():
        try:
            merged += [_merged(group)] if group[0].config.get("shard") else group
        except InputError:
            if not allows_parts:
                raise
            merged += group
    return merged


def _merged(runs: Sequence[StoredRun]) -> StoredRun:
    parts: dict[Shard, StoredRun] = {}
    for run in runs:
        if (other := parts.setdefault(Shard.parse(run.config["shard"]), run)) is not run:
            raise InputError(f"{run.folder}: is the same shard as {other.folder}")
    count = next(iter(parts)).count
    if any(shard.count != count for shard in parts):
        raise InputError(f"{runs[0].folder}: its run was split in more than one way; name the shards of one")
    if missing := [f"{index or count}/{count}" for index in range(count) if Shard(index, count) not in parts]:
        raise InputError(f"{runs[0].folder}: shard {', '.join(missing)} of its run is missing, or has another config")
    ordered = [parts[Shard(index, count)] for index in range(count)]
    settings = {key: value for key, value in runs[0].about["settings"].items() if key != "shard"}
    return replace(
        runs[0],
        about={**runs[0].about, "settings": settings, "config": {**runs[0].config, "shard": None}},
        shard_folders=[run.folder for run in ordered],
        episodes=_interleaved([run.episodes for run in ordered]),
        n_cached=sum(run.n_cached for run in ordered),
    )


def _interleaved(parts: Sequence[Sequence[dict[str, Any]]]) -> list[dict[str, Any]]:
    tasks = ([list(group) for _, group in groupby(part, itemgetter("task_id"))] for part in parts)
    return [episode for row in zip_longest(*tasks, fillvalue=()) for task in row for episode in task]
