"""Finds which part of a JSON file holds its records, by where the prose is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from graphcat.files.file import File, one_line
from graphcat.files.json_layouts import SAMPLE, IsHeading, rows_in
from graphcat.files.profiles import kind_of, word_count
from graphcat.files.rich_text import rich_text
from graphcat.files.tables import column_key, named
from graphcat.progress import counted, some

WHOLE = "."  # the path of the file's own value
_TEXT = ("text", "body", "content")
_SENTENCE = 4  # words; records whose longest value is shorter are no documents
_CLEAR = 20  # a list with this many times the words of each other one is taken unasked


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
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value], []
    if (text := rich_text(value)) is not None:
        return [text], []
    if rows := rows_in(value, is_heading):
        return rows, []
    if _has_text(value):
        return [value], []
    parts = dict(_parts(value, "", is_heading))
    lists = [part for part in parts.values() if isinstance(part, _List)]
    own = {path: part for path, part in parts.items() if not isinstance(part, _List)}
    if not lists or not (chosen := _choose(file, lists, own, is_heading)):
        return [value], []
    others = [str(part) if isinstance(part, _List) else f"'{one_line(path)}'"
              for path, part in parts.items() if part is not chosen]  # fmt: skip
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
    first = value[0] if isinstance(value, list) and value else value
    parts = _parts(first, "", is_heading) if isinstance(first, dict) else ()
    lists = [str(part) for _, part in parts if isinstance(part, _List)]
    return f"Its lists are {some(lists)}." if lists else "Leave out --records."


def _has_text(value: dict[str, Any]) -> bool:
    """A page of records may come under "content" too, but a page has no id or title."""
    is_named = bool(named(value, ("id", "title")))
    return any(
        is_named or isinstance(value[key], str) or rich_text(value[key]) is not None
        for key in named(value, _TEXT)
    )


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
    has_id = any(_is_id(path.rpartition(".")[2]) for path in own)
    ranked = sorted(lists, key=lambda found: -found.words)
    wordy = [found for found in ranked if found.mean_words >= _SENTENCE]
    if not wordy:
        titled = [found for found in ranked if _has_heading(found, is_heading)]
        if own_words and (has_id or own_words > ranked[0].words) and (has_id or not titled):
            return None
        if own_words >= 2 * _SENTENCE and own_words > 2 * ranked[0].words:
            return None
        return (titled or ranked)[0]
    best = wordy[0]
    rivals = [found for found in wordy if _CLEAR * found.words > best.words]
    could_be_one = own_words >= _SENTENCE and (has_id or own_words > 2 * best.mean_words)
    if could_be_one and own_words >= best.words:
        return None
    if could_be_one or rivals[1:]:
        whole = f", or read the file as one with --records {WHOLE}" * could_be_one
        cause = f"the documents could be in {some(list(map(str, rivals)))}."
        raise file.error(f"{cause} Choose with --records PATH{whole}.")
    return best


def _is_id(key: str) -> bool:
    return column_key(key) in ("id", "key", "uuid", "number", "doi")


def _has_heading(found: _List, is_heading: IsHeading) -> bool:
    first = found.rows[0] if isinstance(found.rows[0], dict) else {}
    return any(is_heading(k) and isinstance(v, str) and not _is_id(k) for k, v in first.items())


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
