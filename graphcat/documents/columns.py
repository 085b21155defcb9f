"""Finds a table's id, title and text columns by their usual names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from graphcat.documents.record import Columns
from graphcat.files.file import File, one_line, tidy
from graphcat.files.tables import column_key, named
from graphcat.progress import some

# In each role, a name in an earlier group wins. Two names in one group are unclear.
_THINGS = ("doc", "document", "ticket", "issue", "record", "item", "article", "case", "message")
_ID = (
    ("id",),
    ("issuekey",),
    tuple(f"{t}{end}" for t in (*_THINGS, "post", "paper", "unique") for end in ("id", "number")),
    ("key", "uid", "uuid", "identifier", "ticket", "ticketno", "#"),
)
_TITLE = (("title", "titel", "titre"), ("subject", "headline", "heading", "betreff"), ("summary",))
_TEXT = (
    ("text", "body", "content", "contents", "fulltext", "texte", "inhalt"),
    ("abstract", "abstractnote", "description", "message", "beschreibung"),
    ("summary", "details", "comment", "comments", "review", "feedback", "question", "response"),
)
_ALL = {name for role in (_ID, _TITLE, _TEXT) for group in role for name in group}
_PROSE_WORDS = 8  # an unnamed column with cells this long may well be the text
_PHRASE_WORDS = 3  # one with shorter cells holds labels or numbers


@dataclass(frozen=True)
class Roles:
    id: str | None
    title: str | None
    text: tuple[str, ...]
    file: str | None = None

    def __str__(self) -> str:
        roles = {"id": self.id, "title": self.title, "text": "' + '".join(self.text)}
        roles["files"] = self.file
        return ", ".join(f"{role} from '{name}'" for role, name in roles.items() if name)

    def content(self, record: dict[str, Any]) -> tuple[str, str]:
        texts = filter(None, (cell_text(record.get(column)) for column in self.text))
        return one_line(cell_text(record.get(self.title or ""))), "\n\n".join(texts)


def cell_text(value: Any) -> str:
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return "\n".join(filter(None, map(cell_text, parts)))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))


def is_heading(key: str, stated: Collection[str]) -> bool:
    return key in _ALL or key in stated


def could_be_text(column: str, mean_words: float) -> bool:
    return mean_words >= _PHRASE_WORDS or any(column_key(column) in group for group in _TEXT)


def stated_column(file: File, columns: Sequence[str], name: str) -> str:
    found = [name] if name in columns else named(columns, [column_key(name)])
    if not found:
        raise file.error(f"no column '{name}'. The columns are {some(list(columns), 20)}.")
    return found[0]


def usual_column(
    file: File, columns: Sequence[str], groups: Sequence[Sequence[str]], role: str
) -> str | None:
    for group in groups:
        if len(found := named(columns, group)) > 1:
            cause = f"the {role} could be in {some(found)}. Choose with --{role}-column."
            raise file.error(cause)
        if found:
            return found[0]
    return None


def id_column(file: File, columns: Sequence[str], given: Columns) -> str | None:
    if given.id:
        return stated_column(file, columns, given.id)
    return usual_column(file, columns, _ID, "id")


def find_roles(file: File, words: dict[str, float], given: Columns) -> Roles:
    """`words` holds each column's mean number of words in a filled cell."""
    columns = list(words)
    id = id_column(file, columns, given)
    if given.only:
        if not id:
            raise file.error("adding columns needs the documents' ids. Choose with --id-column.")
        return Roles(id, usual_column(file, columns, _TITLE[:1], "title"), ())
    title, attached = (n and stated_column(file, columns, n) for n in (given.title, given.file))
    text = [stated_column(file, columns, name) for name in given.text]
    free = [c for c in columns if words[c] and c not in (id, title, attached, *text)]
    if not text and (usual := usual_column(file, free, _TEXT[:2], "text")):
        text = [usual]
    title = title or usual_column(file, [c for c in free if c not in text], _TITLE, "title")
    free = [column for column in free if column != title]
    if not text and (usual := usual_column(file, free, _TEXT[2:], "text")):
        text = [usual]
    if not text and not attached:
        prose = [column for column in free if words[column] >= _PROSE_WORDS]
        if len(free) == 1 and (prose or not title):
            text = free
        elif prose or not title:
            cause = f"the text could be in {some(prose or columns, 20)}. Choose with --text-column"
            raise file.error(cause + (", or add --columns-only." if id else "."))
    return Roles(id, title, tuple(text), attached)
