"""A document, and the user's say in which columns make one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from graphcat import limits
from graphcat.digests import digest
from graphcat.documents.outline import Outline
from graphcat.errors import InputError

if TYPE_CHECKING:
    from graphcat.documents.written import SourceRow

# The properties that tie the answer to an open question to its row, and what joins them in its id.
ROW_PROPERTY, QUESTION_PROPERTY, ANSWER_MARK = "row_id", "question", "#"
SHEET_MARK = "/"  # between a sheet's name and an id that another sheet has too


@dataclass(frozen=True)
class Columns:
    """Columns named by the user. Those left out are found from the table itself."""

    id: str | None = None
    title: str | None = None
    text: Sequence[str] = ()
    file: str | None = None
    id_prefix: str = ""
    only: bool = False  # the table adds columns to stored documents, and holds no text
    encoding: str | None = None  # of the files; it is detected where none is given
    questions: Sequence[str] = ()  # each of these columns gives a document of its own
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    sheets: Sequence[str] = ()
    records: str | None = None  # the path to them, in a JSON file

    def __post_init__(self) -> None:
        if self.questions and (self.text or self.file or self.only):
            raise InputError(
                "--question-column makes each answer a document, so it cannot go with "
                "--text-column, --file-column or --columns-only."
            )
        if self.header_row is not None and self.header_row < 0:
            raise InputError("--header-row counts from 1.")

    def has_sheet(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.sheets)

    @property
    def names(self) -> list[str]:
        stated = (self.id, self.title, self.file, *self.text, *self.questions)
        return [name for name in stated if name]


@dataclass
class Content:
    """What a reader gets out of one file or message."""

    title: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)


# Where a document's id comes from: a column, its file's path, or a hash of its text.
Naming = Literal["column", "path", "text"]
_PROPERTY_BYTES = 100  # what a transaction holds for one property, beside its value


@dataclass(frozen=True, eq=False)
class Layout:
    """What the documents of one table or mailbox share."""

    name: str  # for messages
    columns: frozenset[str] = frozenset()  # as property names, whatever their roles
    has_text: bool = True
    adds_columns: bool = False  # to stored documents
    text_is_stated: bool = False  # the user named the text's columns in this command
    id_prefix: str = ""
    outline: Outline | None = None


@dataclass
class Document:
    id: str
    title: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    file: str = ""
    naming: Naming = "path"
    layout: Layout | None = None  # a whole file has none
    cells: str = ""  # a hash of its row, whichever roles the columns were given
    incomplete: bool = False  # a file that its row names could not be read
    source: "SourceRow | None" = field(default=None, repr=False, compare=False)

    @classmethod
    def of_text(cls, text: str) -> "Document":
        return cls(digest("", text), "", text, naming="text")

    @cached_property
    def text_hash(self) -> str:
        return digest(self.title, self.text)

    @property
    def body_hash(self) -> str:
        """Stays the same under another title or file name, and with other line breaks."""
        return digest(" ".join((self.text or self.title).split()))

    @property
    def is_blank(self) -> bool:
        return not (self.title or self.text)

    @property
    def weight(self) -> int:
        """Roughly the bytes that it takes in a transaction."""
        cells = (len(name) + len(str(value)) for name, value in self.fields.items())
        return len(self.title) + len(self.text) + sum(cells) + _PROPERTY_BYTES * len(self.fields)

    def fault(self) -> str | None:
        """Why it cannot be stored, if it cannot."""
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
