"""Unicode normalisation whose time keeps in step with the length of the text."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# Holds every character that decomposes into combining marks alone. Two of those count as letters.
_LONG_RUN = re.compile(r"[^\x00-\u02ff\w]{32,}")
_KANA_MARKS = {"\uff9e": "\u3099", "\uff9f": "\u309a"}


def normalised(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Equals `unicodedata.normalize`, which takes quadratic time to sort a run of marks."""
    if text.isascii():
        return text
    apart: Literal["NFD", "NFKD"] = "NFD" if form == "NFC" else "NFKD"
    if form == "NFKC":
        for letter, mark in _KANA_MARKS.items():
            text = text.replace(letter, mark)

    def in_order(run: re.Match[str]) -> str:
        parts = "".join(unicodedata.normalize(apart, character) for character in run[0])
        groups = groupby(parts, key=lambda character: unicodedata.combining(character) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    return unicodedata.normalize(form, _LONG_RUN.sub(in_order, text))
