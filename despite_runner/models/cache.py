"""Replies on disk, a JSON file each. The first reply stored under a key is the one that everybody uses."""

import json
import os
from dataclasses import asdict, replace
from pathlib import Path

from despite_runner.models.exchange import Reply
from despite_runner.models.finish_reasons import standard_reason
from despite_runner.support.errors import InputError, check_format, located
from despite_runner.support.files import scratch_path

FORMAT_VERSION = 1


class ReplyCache:
    """A folder of replies by their requests' keys, which several processes may share."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> Reply | None:
        """The reply that is stored under the key, or None if there is no whole one."""
        path = self._path(key)
        try:
            entry = json.loads(path.read_bytes())
            with located(path):
                check_format(entry, FORMAT_VERSION)
            return _if_finished(Reply(**entry["reply"]))
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError, AttributeError):
            # A power cut can leave a file empty. It is drawn again, and `put` replaces it.
            return None
        except OSError as error:
            raise InputError(f"{path}: cannot read the reply cache ({error.strerror})") from error

    def put(self, key: str, reply: Reply) -> Reply:
        """Store a reply, and return the one that holds, which is another job's if that was stored first."""
        path = self._path(key)
        scratch = scratch_path(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                scratch.write_text(json.dumps({"format_version": FORMAT_VERSION, "reply": asdict(reply)}))
                return self._publish(scratch, key) or reply
            finally:
                scratch.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot store a reply ({error.strerror})") from error

    def _publish(self, scratch: Path, key: str) -> Reply | None:
        """Make the scratch file the key's entry and return None, or else return the reply that was there first."""
        try:
            # Unlike a rename, a link fails if the name is taken.
            os.link(scratch, self._path(key))
        except OSError:
            if earlier := self.get(key):
                return earlier
            # The entry is damaged, or this file system has no links.
            scratch.replace(self._path(key))
        return None

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / f"{key}.json"


def _if_finished(reply: Reply) -> Reply | None:
    """The stored reply with its finish reason in our words, or None if it never finished and must be drawn again."""
    if reply.finish_reason is None:
        return reply
    reason = standard_reason(reply.finish_reason)
    if reason is None:
        return None
    return replace(reply, finish_reason=reason)
