"""Renames that wait for readers."""

import time
from pathlib import Path

_ATTEMPTS = 100


def rename(source: Path, target: Path) -> None:
    """Windows refuses while any program, such as a virus scanner, has either path open."""
    for _ in range(_ATTEMPTS - 1):
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(0.05)
    source.replace(target)
