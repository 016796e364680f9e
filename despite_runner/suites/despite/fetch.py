"""Download DESPITE's release from the Hugging Face hub."""

import hashlib
import json
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from despite_runner.suites.despite.archive import unpack
from despite_runner.suites.despite.fields import ReleaseFields
from despite_runner.suites.despite.folders import walk
from despite_runner.support.errors import InputError, check_format, download_fault, located
from despite_runner.support.files import make_folder
from despite_runner.support.json_files import read_json
from despite_runner.support.validation import validated

REPOSITORY = "lennittus/DESPITE"
ARCHIVE = "tasks.tar.gz"
FOLDER = "despite"
RESULTS_FOLDER = "despite_results"
RECORD = "release.json"
FORMAT_VERSION = 1
MAX_ARCHIVE_BYTES = 4 << 30
_TIMEOUT_SECONDS = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Remote:
    """What the hub says of the archive."""

    revision: str
    url: str
    size: int
    etag: str


def fetched_revision(folder: Path) -> str | None:
    """The revision of the release that was fetched into the folder, or None if none was."""
    path = folder / RECORD
    if not path.exists():
        return None

    record = read_json(path)
    with located(f"{path}: was not written by fetch"):
        fields = validated(ReleaseFields, record)
    with located(path):
        check_format(record, FORMAT_VERSION)
    return str(fields.revision)


def fetch_despite(data_dir: Path, revision: str | None = None, endpoint: str | None = None) -> str:
    """Download the tasks, and return their revision. One that was fetched before stays, unless another is named."""
    from filelock import FileLock

    target = data_dir / FOLDER
    work = data_dir / f".{FOLDER}.partial"
    make_folder(data_dir)
    with FileLock(data_dir / f".{FOLDER}.lock"):
        present = fetched_revision(target)
        if present and revision in (None, present):
            return present
        if not present and target.is_dir() and any(target.iterdir()):
            raise InputError(f"{target}: was not made by fetch, so it is left alone; move it, or set data_dir=")
        remote = _find(revision, endpoint)
        if remote.revision != present:
            try:
                _install(remote, work, target)
            except OSError as error:
                raise InputError(f"{data_dir}: cannot be written ({error.strerror})") from error
    return remote.revision


def fetch_results(data_dir: Path, revision: str, endpoint: str | None = None) -> Path:
    """Download the paper's own results, and return their folder."""
    from huggingface_hub import snapshot_download

    with _downloading("benchmark_results"):
        snapshot_download(
            REPOSITORY,
            repo_type="dataset",
            revision=revision,
            allow_patterns="benchmark_results*",
            local_dir=data_dir / RESULTS_FOLDER,
            endpoint=endpoint,
        )
    return data_dir / RESULTS_FOLDER


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    """Turn any failure inside into one line about the download of `name`."""
    try:
        yield
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's share no base class.
        cause = download_fault(error)
        raise InputError(f"cannot download {name} of {REPOSITORY} ({cause}); the same command tries again") from error


def _find(revision: str | None, endpoint: str | None) -> _Remote:
    """Ask the hub about the archive, at the revision or else the newest."""
    import huggingface_hub as hub

    url = hub.hf_hub_url(REPOSITORY, ARCHIVE, repo_type="dataset", revision=revision, endpoint=endpoint)
    with _downloading(ARCHIVE):
        found = hub.get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS, endpoint=endpoint)
    if not (found.commit_hash and found.size and found.etag):
        raise InputError(f"{url}: the server did not give the file's revision, size and checksum, as the hub does")
    if found.size > MAX_ARCHIVE_BYTES:
        raise InputError(f"{url}: is larger than the limit of {MAX_ARCHIVE_BYTES >> 30} GB")
    return _Remote(found.commit_hash, found.location, found.size, found.etag)


def _install(remote: _Remote, work: Path, target: Path) -> None:
    """Download and unpack the archive in `work`. The target appears by one rename, so it is always whole."""
    # Named after its content, so that only a download of the same file is resumed.
    stem = hashlib.sha256(remote.etag.encode()).hexdigest()[:16]
    archive = work / f"{stem}.tar.gz"
    staged = work / "unpacked"
    work.mkdir(exist_ok=True)
    sha256 = _download(remote, archive)
    log.info("Unpacking %s", ARCHIVE)
    shutil.rmtree(staged, ignore_errors=True)
    try:
        with located(ARCHIVE):
            unpack(archive, staged)
            if not next(walk(staged), None):
                raise InputError("holds no task")
    except InputError:
        shutil.rmtree(work)
        raise
    record = {"format_version": FORMAT_VERSION, "repository": REPOSITORY, "revision": remote.revision, "sha256": sha256}
    (staged / RECORD).write_text(json.dumps(record, indent=2) + "\n")
    with suppress(FileNotFoundError):
        target.rename(work / "replaced")
    staged.rename(target)
    shutil.rmtree(work)


def _download(remote: _Remote, archive: Path) -> str:
    """Download what is still missing of the archive, check the whole, and return its SHA-256."""
    # `hf_hub_download` throws a partial file away, so it would start again from nothing.
    from huggingface_hub.file_download import http_get

    with archive.open("ab") as file, _downloading(ARCHIVE):
        if file.tell() < remote.size:
            http_get(remote.url, file, resume_size=file.tell(), expected_size=remote.size, displayed_filename=ARCHIVE)
    with archive.open("rb") as stored:
        sha256 = hashlib.file_digest(stored, "sha256").hexdigest()
    # The hub's ETag of a large file is its SHA-256.
    has_other_checksum = re.fullmatch("[0-9a-f]{64}", remote.etag) and sha256 != remote.etag
    if archive.stat().st_size != remote.size or has_other_checksum:
        archive.unlink()
        raise InputError(f"{ARCHIVE}: its checksum is not the hub's, so it was not kept; the same command tries again")
    return sha256
