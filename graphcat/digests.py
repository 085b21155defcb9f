"""Stable fingerprints, by which graphcat knows that work is already done."""

import hashlib
import json
from pathlib import Path

_as_json = json.JSONEncoder(sort_keys=True, default=str).encode


def digest(*parts: object) -> str:
    return hashlib.sha256(_as_json(parts).encode()).hexdigest()[:20]


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
