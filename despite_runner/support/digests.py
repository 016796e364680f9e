"""Digests name requests, tasks and runs in what users store, so the same value must give the same one for good."""

import hashlib
import json


def digest_of(value: object) -> str:
    """The SHA-256 of JSON data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
