"""Finds a table's id, title and text columns, from their cells and their headings."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graphcat.documents import headings
from graphcat.documents.headings import ID, TEXT, TITLE, Groups
from graphcat.documents.prose import find_text, find_title, holds_words, open_questions
from graphcat.documents.record import Columns
from graphcat.files.file import File, one_line, tidy
from graphcat.files.profiles import Profile, kind_of, profile_columns, word_count
from graphcat.files.tables import column_key, named
from graphcat.progress import some

Profiles = Mapping[str, Profile]

_PHRASE_WORDS = 3  # a column with shorter cells holds labels or numbers
_PROFILED = 1000  # characters of a cell


@dataclass(frozen=True)
class Roles:
    id: str | None
    title: str | None
    text: tuple[str, ...]
    file: str | None = None
    questions: tuple[str, ...] = ()  # each of these gives a document of its own

    def __str__(self) -> str:
        roles = {"id": self.id, "title": self.title, "text": "' + '".join(self.text)}
        roles |= {"a document each": "', '".join(self.questions), "files": self.file}
        return ", ".join(f"{role} from '{name}'" for role, name in roles.items() if name)

    @property
    def taken(self) -> set[str | None]:
        """The columns that do not become properties."""
        return {self.id, self.title, *self.text, *self.questions}

    def content(self, record: dict[str, Any]) -> tuple[str, str]:
        texts = filter(None, (running_text(record.get(column)) for column in self.text))
        return one_line(cell_text(record.get(self.title or ""))), "\n\n".join(texts)


def cell_text(value: Any) -> str:
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return "\n".join(filter(None, map(cell_text, parts)))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))


def running_text(value: Any, left_out: dict[str, None] | None = None) -> str:
    """A cell's text, less the fields that only describe it, such as a message's role or time.

    The names of those fields are added to `left_out`.
    """
    if isinstance(value, dict):
        own = [key for key, item in value.items() if _is_wording(key, item)]
        own = own if any(cell_text(value[key]) for key in own) else list(value)
        if left_out is not None:
            left_out |= {key: None for key, item in value.items() if item and key not in own}
        value = [value[key] for key in own]
    if isinstance(value, list):
        return "\n".join(filter(None, (running_text(item, left_out) for item in value)))
    return cell_text(value)


def _is_wording(key: str, value: Any) -> bool:
    if isinstance(value, dict):
        return any(_is_wording(*item) for item in value.items())
    if isinstance(value, list):
        return any(_is_wording(key, item) for item in value)
    if not isinstance(value, str):
        return False
    is_phrase = word_count(value) > 1 and kind_of(value) in ("phrase", "prose")
    return is_phrase or headings.rank(key, (*TEXT, *TITLE)) is not None


def profiles_of(records: Iterable[dict[str, Any]]) -> dict[str, Profile]:
    """Lists and objects count as structures, so that none is taken for prose by its content."""

    def opening(value: Any) -> str:
        if isinstance(value, list | dict):
            return '["' + text[:_PROFILED] if (text := cell_text(value)) else ""
        return value[:_PROFILED] if isinstance(value, str) else cell_text(value)

    return profile_columns({name: opening(v) for name, v in row.items()} for row in records)


def is_heading(key: str, stated: Collection[str]) -> bool:
    return key in headings.USUAL or key in stated


def could_be_text(column: Profile) -> bool:
    usual = any(column_key(column.name) in group for group in TEXT)
    return usual or column.mean_words >= _PHRASE_WORDS


def stated_column(file: File, columns: Sequence[str], name: str) -> str:
    found = [name] if name in columns else named(columns, [column_key(name)])
    if not found:
        raise file.error(f"no column '{name}'. The columns are {some(list(columns), 20)}.")
    return found[0]


def usual_column(file: File, columns: Sequence[str], groups: Groups, role: str) -> str | None:
    for group in groups:
        if len(found := named(columns, group)) > 1:
            cause = f"the {role} could be in {some(found)}. Choose with --{role}-column."
            raise file.error(cause)
        if found:
            return found[0]
    return None


def id_column(
    file: File,
    columns: Sequence[str],
    given: Columns,
    profiles: Profiles | None = None,
    is_key: Callable[[Profile], bool] = lambda column: column.is_unique,
) -> str | None:
    """Without `profiles`, only the usual names count.

    `is_key` says whether every row of the whole table has a value of its own in a column.
    """
    if given.id:
        return stated_column(file, columns, given.id)
    if profiles is None:
        return usual_column(file, columns, ID, "id")
    for group in ID:
        found = [name for name in named(columns, group) if not _is_no_id(profiles[name])]
        if len(found) > 1:
            unique = [name for name in found if profiles[name].is_unique]
            found = list(filter(headings.names_an_id, unique)) or unique or found
        if found:
            return usual_column(file, found, [group], "id")
    free = [profiles[name] for name in columns if name not in given.names]
    likely = [c for c in free if headings.names_an_id(c.name) and _holds_tokens(c)]
    likely += [c for c in free if not headings.is_mentioned(c.name) and _holds_serials(c)]
    return next((column.name for column in likely if columns[1:] and is_key(column)), None)


def _is_no_id(column: Profile) -> bool:
    """A few repeats are faults in a column of ids. Lists, prose and many repeats are not ids."""
    if column.is_unique and column.kind in ("number", "code"):
        return False
    lists = sum("; " in cell for cell in column.filled)
    repeats = len(column.filled) > 3 and column.variety < 0.5
    return not column.filled or repeats or 4 * lists > len(column.filled)


def _holds_tokens(column: Profile) -> bool:
    return column.kind not in ("date", "truth") and not any(" " in cell for cell in column.filled)


def _holds_serials(column: Profile) -> bool:
    """Such as `INC001` and `INC002`: one prefix, and then a number."""
    serials = (re.fullmatch(r"([A-Z]{2,})[-_:]?\d\w+", cell[:50]) for cell in column.filled)
    prefixes = {serial and serial[1] for serial in serials}
    return len(prefixes) == 1 and None not in prefixes and len(column.filled) > 1


def find_roles(file: File, profiles: Profiles, given: Columns, id: str | None) -> Roles:
    columns = list(profiles)
    if given.only:
        if not id:
            raise file.error("adding columns needs the documents' ids. Choose with --id-column.")
        return Roles(id, usual_column(file, columns, TITLE[:1], "title"), ())
    title, attached = (n and stated_column(file, columns, n) for n in (given.title, given.file))
    if given.questions:
        questions = dict.fromkeys(stated_column(file, columns, name) for name in given.questions)
        return Roles(id, title, (), None, tuple(questions))
    text = [stated_column(file, columns, name) for name in given.text]

    def free() -> list[Profile]:
        taken = (id, title, attached, *text)
        return [
            column for column in profiles.values() if column.filled and column.name not in taken
        ]

    def usual_text(groups: Groups) -> list[str]:
        for group in groups:
            found = [column for column in free() if column_key(column.name) in group]
            found = [c for c in found if holds_words(c)] or (found if group is TEXT[0] else [])
            if name := usual_column(file, [column.name for column in found], [group], "text"):
                return [name]
        return []

    text = text or usual_text(TEXT[:2])
    title = title or usual_column(file, [column.name for column in free()], TITLE, "title")
    text = text or usual_text(TEXT[2:])
    usual = profiles[text[0]] if text else None
    title = title or find_title(free(), usual, by_heading=True)
    if not given.text and (text or not attached):
        candidates = find_text(free(), usual, has_title=bool(title))
        if len(candidates) > 1 or not (candidates or title):
            raise file.error(_which_text(candidates or list(profiles.values()), id))
        text = [column.name for column in candidates]
    if text and not title and (usual or not given.text):
        title = find_title(free(), profiles[text[0]], by_heading=False, by_cells=not usual)
    return Roles(id, title, tuple(text), attached)


def _which_text(candidates: Sequence[Profile], id: str | None) -> str:
    names = some([column.name for column in candidates], 20)
    remedies = ["Choose with --text-column"]
    if len(open_questions(candidates)) > 1:
        remedies.append("give --question-column for each that is a document of its own")
    remedies += ["add --columns-only"] * bool(id)
    return f"the text could be in {names}. {', or '.join(remedies)}."
