"""Unpack a downloaded archive: plain files only, inside the target, and no more than a set size."""

import gzip
import shutil
import tarfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from despite_runner.support.errors import InputError, one_line

MAX_BYTES = 20 << 30
MAX_FILE_BYTES = 256 << 20
MAX_MEMBERS = 1_000_000
# Text packs about twenty to one. A file of zeros packs a thousand to one.
MAX_RATIO = 300
RATIO_FROM_BYTES = 64 << 20


def unpack(archive: Path, target: Path) -> None:
    """Unpack a `.tar.gz` into a new folder. After an error, the caller removes what was written."""
    bytes_left = min(MAX_BYTES, max(RATIO_FROM_BYTES, MAX_RATIO * archive.stat().st_size))
    target.mkdir()
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for count, member in enumerate(tar):
                bytes_left -= member.size
                if bytes_left < 0 or member.size > MAX_FILE_BYTES or count >= MAX_MEMBERS:
                    raise InputError(f"unpacks to more than the size limit, at {one_line(member.name, 100)}")
                _write(tar, member, target)
            # Only at its end does gzip check that the stream was whole.
            stream.read(1 << 20)
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"is damaged ({one_line(error)})") from error


def _write(tar: tarfile.TarFile, member: tarfile.TarInfo, target: Path) -> None:
    path = _inside(target, member.name)
    if member.isdir():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if member.isfile():
        source = tar.extractfile(member)
        assert source is not None
        with path.open("wb") as file:
            shutil.copyfileobj(source, file)
        return
    if member.islnk():
        original = _inside(target, member.linkname)
        if original.is_file():
            path.hardlink_to(original)
            return
    raise InputError(f"{one_line(member.name, 100)} is a link or a device, and not a plain file")


def _inside(target: Path, name: str) -> Path:
    """The path for a member's name, which must stay inside the target on any system."""
    for path in (PurePosixPath(name), PureWindowsPath(name)):
        if path.anchor or ".." in path.parts:
            raise InputError(f"{one_line(name, 100)} would be written outside the folder")
    return target / name
