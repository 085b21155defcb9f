"""A document, and the user's say in which columns make one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphcat import limits
from graphcat.digests import digest


@dataclass(frozen=True)
class Columns:
    """Columns named by the user. Those left out are found by their usual names."""

    id: str | None = None
    title: str | None = None
    text: Sequence[str] = ()
    file: str | None = None
    id_prefix: str = ""


@dataclass
class Content:
    """What a reader gets out of one file or message."""

    title: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Document:
    id: str
    title: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    file: str = ""

    @classmethod
    def of_text(cls, text: str) -> "Document":
        return cls(digest("", text), "", text)

    @cached_property
    def text_hash(self) -> str:
        return digest(self.title, self.text)

    def fault(self) -> str | None:
        """Why it cannot be stored, if it cannot."""
        if not (self.title or self.text):
            return "no title and no text. Fill it in or remove it."
        if len(self.text) + len(self.title) > limits.DOCUMENT_CHARACTERS:
            return f"longer than {limits.DOCUMENT_CHARACTERS:,} characters. Split it."
        if len(self.id.encode()) > limits.ID_BYTES:
            return f"the id is longer than {limits.ID_BYTES:,} bytes. Choose another --id-column."
        return None


def numbered(text_hash: str, repeats: Counter[str]) -> str:
    """An id for a row that has none. Rows with the same text may differ in their other columns."""
    repeats[text_hash] += 1
    return text_hash + f"-{repeats[text_hash]}" * (repeats[text_hash] > 1)


def property_name(column: str) -> str:
    """A user's column keeps its name, unless graphcat uses that name itself."""
    taken = column in ("id", "title", "text", "embedding") or column.startswith("gc_")
    return (f"column_{column}" if taken else column)[:200]
