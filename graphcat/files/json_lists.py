"""Finds which part of a JSON file holds its records, by where the prose is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from graphcat.files.file import File, Unreadable, one_line
from graphcat.files.json_layouts import SAMPLE, IsHeading, rows_in
from graphcat.files.profiles import kind_of, word_count
from graphcat.files.rich_text import rich_text
from graphcat.files.tables import column_key, named
from graphcat.progress import counted, some

WHOLE = "."  # the path of the file's own value
_TEXT = ("text", "body", "content")
_SENTENCE = 4  # words; records whose longest value is shorter are no documents
_CLEAR = 20  # a list with this many times the words of each other one is taken unasked


class OneOrMany(Unreadable):
    """The file may be one record, or only the wrapper of a list of them."""


@dataclass
class _List:
    path: str
    rows: list[Any]

    @cached_property
    def mean_words(self) -> float:
        sample = self.rows[:: len(self.rows) // SAMPLE + 1]
        return sum(map(_longest_text, sample)) / len(sample)

    @property
    def words(self) -> float:
        return self.mean_words * len(self.rows)

    def __str__(self) -> str:
        return f"'{one_line(self.path)}' ({counted(len(self.rows), 'record')})"


def find_records(file: File, value: Any, is_heading: IsHeading) -> tuple[list[Any], list[str]]:
    """The records, and notes on what is left out."""
    if isinstance(value, list) and value and all(_is_page(item, is_heading) for item in value):
        pages = [find_records(file, page, is_heading) for page in value]
        return [record for records, _ in pages for record in records], pages[0][1]
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value], []
    if (text := rich_text(value)) is not None:
        return [text], []
    if rows := rows_in(value, is_heading):
        return rows, []
    if _has_text(value):
        return [value], []
    lists, own = _divided(value, is_heading)
    if (
        not lists
        and not _longest_text([*own.values()])
        and not _has_id(own)
        and [] in value.values()
    ):
        return [], []  # a reply with no results
    if not lists or not (chosen := _choose(file, lists, own, is_heading)):
        return [value], []
    others = [f"'{one_line(path)}'" for path in own] + [str(f) for f in lists if f is not chosen]
    left_out = f"; left out {some(others)}" * bool(others)
    left_out += ". --records chooses another list" * bool(lists[1:])
    return chosen.rows, [f"records from '{one_line(chosen.path)}'{left_out}."]


def records_at(value: Any, path: str, is_heading: IsHeading) -> list[Any]:
    """The records at a path that the user gives. Each list on the way is followed throughout."""
    found = [value] if path == WHOLE else values_at(value, path)
    records = []
    for item in found:
        rows = rows_in(item, is_heading) if path != WHOLE else None
        records += rows or (item if isinstance(item, list) else [item])
    return records


def values_at(value: Any, path: str) -> list[Any]:
    """A key may itself hold dots, and `*` stands for any key."""
    if isinstance(value, list):
        return [found for item in value for found in values_at(item, path)]
    if not isinstance(value, dict):
        return []
    found = []
    for key, item in value.items():
        for step in (key.casefold(), "*"):
            if path.casefold() == step and item is not None:
                found.append(item)
            elif path.casefold().startswith(f"{step}."):
                found += values_at(item, path.casefold()[len(step) + 1 :])
    return found


def known_lists(value: Any, is_heading: IsHeading) -> str:
    """A sentence that names the value's lists of records."""
    lists = list(map(str, _lists(value, is_heading)))
    return f"Its lists are {some(lists)}." if lists else "Leave out --records."


def list_paths(value: Any, is_heading: IsHeading) -> list[str]:
    return [found.path for found in _lists(value, is_heading)]


def _lists(value: Any, is_heading: IsHeading) -> list[_List]:
    first = value[0] if isinstance(value, list) and value else value
    return _divided(first, is_heading)[0] if isinstance(first, dict) else []


def _has_text(value: dict[str, Any]) -> bool:
    """A page of records may come under "content" too, but a page has no id or title."""
    is_named = bool(named(value, ("id", "title")))
    return any(
        is_named or isinstance(value[key], str) or rich_text(value[key]) is not None
        for key in named(value, _TEXT)
    )


def _is_page(value: Any, is_heading: IsHeading) -> bool:
    """A wrapper of records that have ids, with no id or words of its own."""
    if not isinstance(value, dict) or _has_text(value):
        return False
    lists, own = _divided(value, is_heading)
    wordy = (found.rows[0] for found in lists if found.mean_words >= _SENTENCE)
    has_records = any(isinstance(r, dict) and _has_id(_divided(r, is_heading)[1]) for r in wordy)
    return has_records and not _has_id(own) and _longest_text(list(own.values())) < 2


def _divided(value: dict[str, Any], is_heading: IsHeading) -> tuple[list[_List], dict[str, Any]]:
    """Its lists of records, and its other values by their paths."""
    parts = dict(_parts(value, "", is_heading))
    own = {path: part for path, part in parts.items() if not isinstance(part, _List)}
    texts = [path for path, part in own.items() if _longest_text(part)]
    # Beside a title or an id, a list of strings holds one document's paragraphs or keywords.
    if len(texts) == 1 and isinstance(own[texts[0]], list) and not _has_id(own):
        parts[texts[0]] = _List(texts[0], own.pop(texts[0]))
    return [part for part in parts.values() if isinstance(part, _List)], own


def _parts(value: dict[str, Any], above: str, is_heading: IsHeading) -> Iterator[tuple[str, Any]]:
    for key, item in value.items():
        path = above + key
        if isinstance(item, dict | list) and (rows := rows_in(item, is_heading)):
            yield path, _List(path, rows)
        elif isinstance(item, dict) and rich_text(item) is None:
            yield from _parts(item, f"{path}.", is_heading)
        elif item not in (None, "", []):
            yield path, item


def _choose(
    file: File, lists: list[_List], own: dict[str, Any], is_heading: IsHeading
) -> _List | None:
    """None where the file is itself one record, as a paper with its authors is."""
    own_words = _longest_text(list(own.values()))
    is_titled = any(_is_titled(path, value, is_heading) for path, value in own.items())
    has_id = _has_id(own)
    ranked = sorted(lists, key=lambda found: -found.words)
    wordy = [found for found in ranked if found.mean_words >= _SENTENCE]
    if not wordy:
        titled = [found for found in ranked if _has_heading(found, is_heading)]
        outweighs = own_words > ranked[0].words and (own_words >= 2 * _SENTENCE or not titled)
        is_one = outweighs or (has_id and (is_titled or (own_words and not titled)))
        return None if is_one else (titled or ranked)[0]
    best = wordy[0]
    rivals = [found for found in wordy if _CLEAR * found.words > best.words]
    is_wordy = own_words >= _SENTENCE and (has_id or own_words > 2 * best.mean_words)
    could_be_one = is_wordy or (has_id and is_titled)
    if could_be_one and own_words >= best.words:
        return None
    if could_be_one or rivals[1:]:
        whole = f", or give --records {WHOLE} to read the file as one" * could_be_one
        cause = f"the documents could be in {some(list(map(str, rivals)))}."
        error = OneOrMany if could_be_one else Unreadable
        raise error(file.name, f"{cause} Choose with --records PATH{whole}.")
    return best


def _has_id(fields: dict[str, Any]) -> bool:
    return any(_is_id(path.rpartition(".")[2]) for path in fields)


def _is_titled(path: str, value: Any, is_heading: IsHeading) -> bool:
    """Whether this is a title or a text, by its name."""
    key = path.rpartition(".")[2]
    return is_heading(key) and not _is_id(key) and _longest_text(value) > 0


def _is_id(key: str) -> bool:
    return column_key(key) in ("id", "key", "uuid", "number", "doi")


def _has_heading(found: _List, is_heading: IsHeading) -> bool:
    first = found.rows[0] if isinstance(found.rows[0], dict) else {}
    return any(_is_titled(key, value, is_heading) for key, value in first.items())


def _longest_text(value: Any) -> int:
    """In words."""
    if isinstance(value, str):
        return word_count(value) if kind_of(value) in ("phrase", "prose") else 0
    if not isinstance(value, dict | list):
        return 0
    if (text := rich_text(value)) is not None:
        return word_count(text)
    items = value.values() if isinstance(value, dict) else value
    return max(map(_longest_text, islice(items, 10 * SAMPLE)), default=0)
