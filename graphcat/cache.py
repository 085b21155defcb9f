"""Where downloads that all workspaces share are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("GRAPHCAT_CACHE") or user_cache_path("graphcat")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute()
