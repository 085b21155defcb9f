"""Makes a column of each nested field, named by its path, such as `fields.status.name`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from graphcat import limits
from graphcat.files.file import one_line, tidy
from graphcat.files.json_layouts import IsHeading, are_languages
from graphcat.files.profiles import kind_of, word_count
from graphcat.files.rich_text import rich_text
from graphcat.files.tables import column_key

Path = tuple[str, ...]

_NESTED_COLUMNS = limits.COLUMNS // 2  # later fields stay in their objects
_FEW_KEYS = 30  # an object with more, most of which do not recur, is keyed by data
_TEXT = ("text", "body", "content", "abstract", "description", "message")


class Fields:
    """Learns the objects' layout from a sample of the records, and flattens all of them alike."""

    def __init__(
        self, sample: Sequence[dict[str, Any]], is_heading: IsHeading, stated: Collection[str]
    ) -> None:
        """`stated` holds the keys of the columns that the user has named."""
        self._stated = stated
        self._key = cache(lambda path: column_key(".".join(path)))
        self._names: dict[Path, str] = {}
        self._paths: dict[str, Path] = {}
        self._outer = {one_line(key) for record in sample for key in record}
        objects: dict[Path, list[dict[str, Any]]] = defaultdict(list)
        for record in sample:
            for path, item in _objects(record, ()):
                objects[path].append(item)
        self._whole = {path for path, found in objects.items() if _is_keyed_by_data(found)}
        self._whole |= {(key,) for (key, *_) in objects if column_key(key) == "id"}
        self._joined = {
            path
            for path, found in objects.items()
            if self._key(path) in stated or (is_heading(path[-1]) and all(map(_is_one_text, found)))
        }
        self._role_names = _role_names(self._words(sample), self._paths, is_heading)

    def flat(self, record: dict[str, Any]) -> dict[str, Any]:
        row: dict[str, Any] = {}
        self._add(row, (), record)
        return row

    def role_name(self, column: str) -> str | None:
        """The name that suggests the column's role. None for a detail, such as `user.id`."""
        return column if len(self._paths.get(column, ())) < 2 else self._role_names.get(column)

    def _add(self, row: dict[str, Any], above: Path, fields: dict[str, Any]) -> None:
        for key, given in fields.items():
            path, value = (*above, key), _plain(given)
            if not (name := self._name(path)):
                row.setdefault(self._names[above], {})[key] = given
            elif not isinstance(value, dict) or path in self._whole:
                row[name] = value
                if isinstance(value, list) and value and isinstance(value[0], dict):
                    row |= self._from_items(path, value)
            elif path in self._joined:
                row[name] = "\n".join(filter(None, map(tidy, _strings(value))))
                self._add(row, path, {k: v for k, v in value.items() if not any(_strings(v))})
            else:
                self._add(row, path, value)

    def _name(self, path: Path) -> str | None:
        if path not in self._names:
            if path[1:] and len(self._names) >= _NESTED_COLUMNS:
                return None
            name = one_line(".".join(path)) or "column"
            while path[1:] and (name in self._outer or name in self._paths):
                name += " (nested)"
            self._names[path], self._paths[name] = name, path
        return self._names[path]

    def _from_items(self, above: Path, items: list[Any]) -> dict[str, list[Any]]:
        """A list of objects also gives their names, and any field that the user has named."""
        found = defaultdict(list)
        if all(isinstance(item, dict) and isinstance(item.get("name"), str) for item in items):
            found[*above, "name"] = [item["name"] for item in items]
        if any(key.startswith(self._key(above)) for key in self._stated):
            for path, value in _leaves(items, above):
                if path != (*above, "name") and self._key(path) in self._stated:
                    found[path].append(value)
        return {name: values for path, values in found.items() if (name := self._name(path))}

    def _words(self, sample: Sequence[dict[str, Any]]) -> dict[str, int]:
        """Of each column's different texts, so that one which recurs counts once."""
        texts: dict[str, set[str]] = defaultdict(set)
        for row in map(self.flat, sample):
            for name, value in row.items():
                if not isinstance(value, int | float | list | dict):
                    texts[name].add(value or "")
        return {
            name: sum(word_count(text) for text in found if kind_of(text) in ("phrase", "prose"))
            for name, found in texts.items()
        }


def _role_names(
    words: dict[str, int], paths: dict[str, Path], is_heading: IsHeading
) -> dict[str, str]:
    """The object that holds the prose is the record proper, so its fields go by their own keys."""
    outer = {column_key(name) for name, path in paths.items() if not path[1:] and name in words}
    ranked = sorted(words, key=lambda name: -words[name])
    body = paths[ranked[0]][:-1] if ranked and outer.isdisjoint(_TEXT) else ()
    names = {}
    wordiest = {paths[column][:-1]: column for column in reversed(ranked) if words[column]}
    for above, column in wordiest.items():  # an object such as a title stands for its text
        is_own = above and above[:-1] == body[: len(above) - 1] and is_heading(above[-1])
        is_record = above == body and is_heading(paths[column][-1])
        if is_own and not is_record and column_key(above[-1]) not in outer:
            outer.add(column_key(above[-1]))
            names[column] = above[-1]
    taken = outer | {column_key(name) for name, path in paths.items() if not path[1:]}
    for column, path in sorted(paths.items(), key=lambda item: len(item[1])):
        if path[1:] and path[:-1] == body[: len(path) - 1] and column not in names:
            is_taken = column_key(path[-1]) in taken
            names[column] = column if is_taken else path[-1]
            taken.add(column_key(path[-1]))
    return names


def _plain(value: Any) -> Any:
    """Rich text is its text, and MongoDB's Extended JSON, as in {"$oid": "..."}, its value."""
    if isinstance(value, str):
        return tidy(value)
    if not isinstance(value, dict | list):
        return value
    if isinstance(value, dict) and len(value) == 1:
        ((key, inner),) = value.items()
        if key in ("$oid", "$uuid", "$date") or key.startswith("$number"):
            inner = _plain(inner)
            if key.startswith("$number") and re.fullmatch(r"-?\d{1,19}(\.\d+)?", str(inner)):
                return float(inner) if "." in str(inner) else int(inner)
            if key == "$date" and isinstance(inner, int) and abs(inner) < 10**13:
                return (datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=inner)).isoformat()
            return inner
    text = rich_text(value)
    return value if text is None else tidy(text)


def _objects(fields: dict[str, Any], above: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    for key, value in fields.items():
        if isinstance(value, dict) and isinstance(_plain(value), dict):
            yield (*above, key), value
            yield from _objects(value, (*above, key))


def _leaves(given: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value := _plain(given), dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif value is not None:
        yield path, value


def _strings(value: Any) -> Iterator[str]:
    return (leaf for _, leaf in _leaves(value) if isinstance(leaf, str))


def _is_keyed_by_data(objects: list[dict[str, Any]]) -> bool:
    """As an index of a text's words is. Such keys would make columns without end."""
    keys = Counter(key for item in objects for key in item)
    is_sparse = len(keys) > _FEW_KEYS and 5 * keys.total() < len(objects) * len(keys)
    return is_sparse or len(keys) > _NESTED_COLUMNS // 2


def _is_one_text(parts: dict[str, Any]) -> bool:
    """A text in sections or in several languages, with nothing beside it."""
    texts = [leaf for _, leaf in _leaves(parts)]
    if not all(isinstance(text, str) for text in texts):
        return False
    return are_languages(parts) or all(not text or word_count(text) > 1 for text in texts)
