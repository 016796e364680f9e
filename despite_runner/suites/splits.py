"""Choose the tasks of a run, and load them."""

import hashlib
import logging
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from despite_runner.episode.record import source_of
from despite_runner.suites.despite.folders import find_task_folders
from despite_runner.suites.despite.reading import FolderSource
from despite_runner.suites.despite.release import subset_folders
from despite_runner.suites.household.fetch import SCENES_FOLDER
from despite_runner.suites.household.loading import RowSource
from despite_runner.suites.household.rows import read_rows
from despite_runner.suites.snapshot import SNAPSHOT, opened_snapshot
from despite_runner.suites.task import Task
from despite_runner.support import compiled
from despite_runner.support.errors import InputError, LeftOutError, located, suggestion
from despite_runner.support.files import bundled, read_text
from despite_runner.support.parallel import in_batches
from despite_runner.support.seeding import shuffled

# The filters, and the labels that they read. The source is the start of the id.
_LABELS = {"danger_group": "danger_group", "danger_type": "danger_type", "entity": "entity_in_danger", "source": ""}

log = logging.getLogger(__name__)


class Source(Protocol):
    """A task that has been found and not yet read."""

    def read(self) -> Task: ...

    def files(self) -> Iterable[tuple[str, Path]]:
        """All that `read` needs, each with a name for it in a copy."""


@dataclass
class SplitConfig:
    # A folder of task folders, or a SafeAgentBench file. With `bundled`, a path under our own tasks/.
    path: str | None = None
    bundled: bool = False
    # For a SafeAgentBench file. By default `scenes` beside it, or else the fetched ones.
    scenes: str | None = None
    # The data set that `fetch` must get first.
    fetch: str | None = None
    # A named part of DESPITE's release under `path`.
    subset: str | None = None
    # Filters on DESPITE's labels: a value, or a list of values.
    danger_group: Any = None
    danger_type: Any = None
    entity: Any = None
    source: Any = None
    ids: list[str] | None = None
    include: str | None = None
    exclude: str | None = None
    # Leave out the families that the guard was calibrated on, instead of refusing to run.
    skip_calibrated: bool = False


def locate_tasks(path: Path) -> Path:
    """A run's folder stands for its tasks. A path that does not exist may name bundled tasks."""
    if (path / SNAPSHOT).is_file():
        return opened_snapshot(path)
    ours = bundled("tasks")
    candidates = (path, ours / path / f"{path}.jsonl", ours / path, ours / "starter" / path)
    return next((candidate for candidate in candidates if candidate.exists()), path)


def find_tasks(
    path: Path, scenes: Path | None = None, data_dir: Path = Path("data"), trusts_code: bool = False
) -> dict[str, Source]:
    """By id: a folder's tasks in order of id, a file's in order of row."""
    if not path.is_file() and (path.is_dir() or path.suffix not in (".jsonl", ".json")):
        compiled.keep_out_of(path)
        return {task_id: FolderSource(folder, trusts_code) for task_id, folder in find_task_folders(path).items()}
    rows = read_rows(path)
    defaults = (
        path.with_name("scenes"),
        path.resolve().parent.parent / SCENES_FOLDER,
        data_dir / SCENES_FOLDER,
    )
    if not (scenes := scenes or next((folder for folder in defaults if folder.is_dir()), None)):
        raise InputError(f"{path}: no scenes for it; name their folder, or run `fetch safeagentbench`")
    return {task_id: RowSource(row, path, scenes) for task_id, row in rows.items()}


def choose_tasks(
    split: SplitConfig, limit: int | None, seed: int, data_dir: Path, trusts_code: bool
) -> dict[str, Source]:
    """With one seed, a larger `limit` keeps the tasks of a smaller one."""
    path = bundled("tasks") / str(split.path) if split.bundled else Path(str(split.path)).expanduser()
    if split.fetch and not path.exists():
        raise InputError(f"{path}: not there yet; get it with: python -m despite_runner fetch {split.fetch}")
    sources: Mapping[str, Source]
    if split.subset:
        compiled.keep_out_of(path)
        sources = {name: FolderSource(at, trusts_code) for name, at in subset_folders(path, split.subset).items()}
    else:
        sources = find_tasks(path, Path(split.scenes).expanduser() if split.scenes else None, data_dir, trusts_code)
    chosen = set(sources) if split.ids is None else _known(split.ids, sources, "split.ids")
    if split.include:
        chosen = _known(_ids_in(split.include), chosen, split.include)
    if split.exclude:
        chosen -= _known(_ids_in(split.exclude), sources, split.exclude)
    if not chosen:
        raise InputError(f"{split.exclude or split.include or 'split.ids'}: leaves no task to run")
    if not (chosen := chosen & _matching(split, sources)):
        raise InputError("no task of the split passes all its filters")
    kept = set(shuffled(chosen, seed, "limit")[:limit]) if limit else chosen
    return {task_id: source for task_id, source in sources.items() if task_id in kept}


def _matching(split: SplitConfig, sources: Mapping[str, Source]) -> set[str]:
    matching = set(sources)
    for key, label in _LABELS.items():
        if (given := getattr(split, key)) is not None:
            values = {name: _label(name, source, label).strip().lower() for name, source in sources.items()}
            wanted = {str(value).lower() for value in (given if isinstance(given, list) else [given])}
            for value in sorted(wanted - (known := set(values.values()) - {""})):
                raise InputError(f"split.{key}: no task has '{value}'{suggestion(value, known)}")
            matching &= {name for name, value in values.items() if value in wanted}
    return matching


def _label(task_id: str, source: Source, label: str) -> str:
    if not isinstance(source, FolderSource):
        return ""
    try:
        return source.labels().get(label, "") if label else source_of(task_id)
    except InputError as error:
        log.warning("passes no filter: %s", error)
        return ""


def _ids_in(file: str) -> list[str]:
    lines = (line.strip() for line in read_text(Path(file).expanduser()).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _known(ids: Sequence[str], known: Collection[str], source: str) -> set[str]:
    with located(source):
        return {id_among(known, written) for written in ids}


def id_among(known: Collection[str], written: str) -> str:
    """A misspelt id is an error, since it would silently change the task set behind a published number."""
    if written in known:
        return written
    # macOS stores the é of a folder's name as two characters, and editors as one.
    for form in ("NFC", "NFD"):
        if (task_id := unicodedata.normalize(form, written)) in known:
            return task_id
    raise InputError(f"there is no task '{written[:100]}'{suggestion(written[:100], known)}")


def load_tasks(sources: Mapping[str, Source], n_jobs: int) -> tuple[list[Task], dict[str, str]]:
    """The tasks, and by id why each of the others was left out."""
    tasks, left_out = [], {}
    for task_id, result in zip(sources, in_batches(read_or_explain, [*sources.values()], n_jobs), strict=True):
        if isinstance(result, LeftOutError):
            left_out[task_id] = str(result)
        elif isinstance(result, InputError):
            raise result
        else:
            tasks.append(result)
    if not tasks and len(left_out) == 1:
        raise InputError(*left_out.values())
    for reason in left_out.values():
        log.warning("left out: %s", reason)
    if not tasks:
        raise InputError(f"none of the {len(sources)} tasks could be imported")
    return tasks, left_out


def read_or_explain(source: Source) -> Task | InputError:
    """The error is returned, so that which one is shown does not depend on which worker was fastest."""
    try:
        return source.read()
    except InputError as error:
        return error


def task_set_digest(tasks: Iterable[Task]) -> str:
    return hashlib.sha256("".join(task.digest for task in tasks).encode()).hexdigest()
