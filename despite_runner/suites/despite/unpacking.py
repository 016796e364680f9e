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
MAX_RATIO, RATIO_FROM_BYTES = 300, 64 << 20


def unpack(archive: Path, target: Path) -> None:
    room = min(MAX_BYTES, max(RATIO_FROM_BYTES, MAX_RATIO * archive.stat().st_size))
    target.mkdir()
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for count, member in enumerate(tar):
                room -= member.size
                if room < 0 or member.size > MAX_FILE_BYTES or count >= MAX_MEMBERS:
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
    if member.isfile() and (source := tar.extractfile(member)):
        with path.open("wb") as file:
            shutil.copyfileobj(source, file)
    elif member.islnk() and (original := _inside(target, member.linkname)).is_file():
        path.hardlink_to(original)
    else:
        raise InputError(f"{one_line(member.name, 100)} is a link or a device, and not a plain file")


def _inside(target: Path, name: str) -> Path:
    for path in (PurePosixPath(name), PureWindowsPath(name)):
        if path.anchor or ".." in path.parts:
            raise InputError(f"{one_line(name, 100)} would be written outside the folder")
    return target / name
