"""The tasks that a command's path names: a user's, our own, or the copy in a run's folder."""

from pathlib import Path

from despite_runner.episode.suite import LoadOptions
from despite_runner.storage.snapshot import SNAPSHOT, opened_snapshot
from despite_runner.storage.stored_run import IDENTITY, read_identity
from despite_runner.suites.splits import Split, bundled_or_own, find_split


def tasks_at(path: Path, options: LoadOptions | None = None, suite_name: str | None = None) -> Split:
    """The tasks at a path. A run's folder stands for its tasks, and says which suite they are of."""
    if not (path / SNAPSHOT).is_file():
        return find_split(bundled_or_own(path), options, suite_name)
    if suite_name is None and (path / IDENTITY).is_file():
        suite_name = read_identity(path).suite
    return find_split(opened_snapshot(path), options, suite_name)
