"""A share of a run's tasks, for one of several jobs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from despite_runner.support.errors import InputError


@dataclass(frozen=True)
class Shard:
    """Every `count`-th task, from the one at `index`."""

    index: int
    count: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        """The shard that I/N names. N/N is 0/N, so a job array may count from 0 or from 1."""
        match = re.fullmatch(r"(\d{1,9})/([1-9]\d{0,8})", text)
        if not match or int(match[1]) > int(match[2]):
            raise InputError(f"shard must be I/N, with I from 1 to N or from 0 to N-1, not '{text}'")
        count = int(match[2])
        return cls(int(match[1]) % count, count)

    def __str__(self) -> str:
        return f"{self.index or self.count}/{self.count}"

    def of(self, task_ids: Sequence[str]) -> set[str]:
        """The shard's own among all of a run's tasks."""
        if len(task_ids) < self.count:
            raise InputError(f"shard: {len(task_ids)} tasks cannot be split into {self.count} shards")
        return set(task_ids[self.index :: self.count])
