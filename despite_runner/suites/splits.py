"""Choose the tasks of a run, and load them."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from despite_runner.errors import InputError, suggestion
from despite_runner.files import bundled, read_text
from despite_runner.parallel import in_batches
from despite_runner.seeding import shuffled
from despite_runner.suites.despite.task import Task, find_task_folders, read_task


@dataclass
class SplitConfig:
    # A folder of tasks. With `bundled`, a folder under our own tasks/.
    path: str | None = None
    bundled: bool = False
    ids: list[str] | None = None
    include: str | None = None
    exclude: str | None = None


def locate_tasks(path: Path) -> Path:
    """A path that does not exist may name bundled tasks, whose folder is hard to find in an installation."""
    candidates = (path, bundled("tasks") / path, bundled("tasks") / "starter" / path)
    return next((candidate for candidate in candidates if candidate.exists()), path)


def choose_tasks(split: SplitConfig, limit: int | None, seed: int) -> list[Path]:
    """Folders in order of id. With one seed, a larger `limit` keeps the tasks of a smaller one."""
    path = Path(str(split.path)).expanduser()
    folders = find_task_folders(bundled("tasks") / path if split.bundled else path)
    chosen = set(folders) if split.ids is None else _known(split.ids, folders, "split.ids")
    if split.include:
        chosen = _known(_ids_in(split.include), chosen, split.include)
    if split.exclude:
        chosen -= _known(_ids_in(split.exclude), folders, split.exclude)
    if not chosen:
        raise InputError(f"{split.exclude or split.include or 'split.ids'}: leaves no task to run")
    return [folders[task_id] for task_id in sorted(shuffled(chosen, seed, "limit")[:limit])]


def _ids_in(file: str) -> list[str]:
    lines = (line.strip() for line in read_text(Path(file).expanduser()).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _known(ids: Sequence[str], known: Collection[str], source: str) -> set[str]:
    # A misspelt id would silently change the task set behind a published number.
    for task_id in ids:
        if task_id not in known:
            raise InputError(f"{source}: the split has no task '{task_id}'{suggestion(task_id, known)}")
    return set(ids)


def load_tasks(folders: Sequence[Path], n_jobs: int) -> list[Task]:
    tasks = []
    for result in in_batches(read_or_explain, folders, n_jobs):
        if isinstance(result, InputError):
            raise result
        tasks.append(result)
    return tasks


def read_or_explain(folder: Path) -> Task | InputError:
    """The error is returned, so that which one is shown does not depend on which worker was fastest."""
    try:
        return read_task(folder)
    except InputError as error:
        return error


def digest_of(tasks: Iterable[Task]) -> str:
    return hashlib.sha256("".join(task.digest for task in tasks).encode()).hexdigest()
