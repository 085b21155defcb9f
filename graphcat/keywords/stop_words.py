"""The user's own list of words that are never keywords."""

import re
from pathlib import Path

from graphcat.files.file import File, one_line

_MOST = 50_000


def read_stop_words(path: str | Path) -> list[str]:
    """Words or phrases, one a line or between commas. A line that starts with # is a remark."""
    file = File.at(path)
    lines = (line for line in file.text().splitlines() if not line.lstrip().startswith("#"))
    words = (one_line(word).strip("\"'") for line in lines for word in re.split(r"[,;\t]", line))
    if len(found := sorted(set(filter(None, words)))) > _MOST:
        raise file.error(f"this holds over {_MOST:,} stop words. Give a shorter list.")
    return found
