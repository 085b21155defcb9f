"""Taxonomies as nested JSON or YAML: names as keys and list items, or records."""

import re
from collections.abc import Iterator
from typing import Any

from graphcat import limits
from graphcat.files.profiles import kind_of, profile_columns
from graphcat.files.tables import Record, column_key, named
from graphcat.taxonomy import headings, table
from graphcat.taxonomy.concepts import in_language
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import split_path

_CHILDREN = (
    *("children", "subcategories", "subtopics", "categories", "topics", "taxonomy"),
    *("items", "nodes", "narrower", "terms", "labels"),
)
_TEXTS = (headings.ID, headings.DESCRIPTION, headings.SYNONYMS, headings.EXAMPLES)
_ATTRIBUTES = (*(key for keys in _TEXTS for key in keys), *_CHILDREN)
_NAMES = ("name", "label", "preflabel", "title", "category", "topic")


def read_nested(draft: Draft, data: Any, language: str) -> None:
    data = _as_records(_unwrapped(draft, data))
    if isinstance(data, list) and _is_table(data):
        table.read_records(draft, list(_flat_records(draft, data, language)), language)
    else:
        _Walk(draft, language).children(data, [])


def _unwrapped(draft: Draft, data: Any) -> Any:
    """The file's own name and version wrap the categories; they are not categories themselves."""
    while True:
        if isinstance(data, list) and len(data) > 0 and all(_linked_lists(d) for d in data):
            draft.leave_out("key", *(k for d in data for k in d if k not in _linked_lists(d)))
            return [record for d in data for key in _linked_lists(d) for record in d[key]]
        if not isinstance(data, dict):
            return data
        inner = [key for key in data if key in _CHILDREN]
        others = [value for key, value in data.items() if key not in inner[:1]]
        if not inner or any(isinstance(value, list) or not value for value in others):
            inner = [k for k, v in data.items() if k[:1].islower() and _holds_records(v)]
            rest = [v for k, v in data.items() if k not in inner]
            if len(inner) != 1 or (
                rest and not any(v and not isinstance(v, list | dict) for v in rest)
            ):
                return data
        around = (
            f"{k} ({v})" if isinstance(v, str) else k for k, v in data.items() if k != inner[0]
        )
        draft.leave_out("key", *around, why="around the categories")
        data = data[inner[0]]


def _linked_lists(group: Any) -> list[str]:
    """The keys of lists whose records name their parents among themselves, so need no group."""
    return [
        key
        for key, items in (group.items() if isinstance(group, dict) else ())
        if isinstance(items, list)
        and all(isinstance(item, dict) for item in items)
        and not headings.parents_among(group)
        and (links := [item[k] for item in items for k in headings.parents_among(item)[:1]])
        and any(map(_is_empty, links))
        and not all(map(_is_empty, links))
    ]


def _holds_records(value: Any) -> bool:
    items = _as_records(value)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return False
    return bool(items) and all(named(item, _NAMES) or len(item) > 1 for item in items)


def _as_records(value: Any) -> Any:
    """A mapping from ids to names, or to records with names, as a list of records."""
    if not isinstance(value, dict) or not value or named(value, _NAMES):
        return value
    if all(isinstance(v, dict) and set(v) & {"name", "label", "title"} for v in value.values()):
        return [
            record if named(record, ["id"]) else {"id": id} | record for id, record in value.items()
        ]
    is_coded = all(
        kind_of(k) in ("number", "code", "address") and not re.search("[a-z]{3}$", k) for k in value
    )
    is_coded = is_coded and all(isinstance(v, str) and not _is_empty(v) for v in value.values())
    if is_coded and 2 * sum(kind_of(name) == "prose" for name in value.values()) <= len(value):
        return [{"id": id, "name": name} for id, name in value.items()]
    return value


def _is_table(items: list[Any]) -> bool:
    """Whether the records hold no categories of their own."""
    records = [item for item in items if isinstance(item, dict)]
    keys = dict.fromkeys(key for record in records for key in record)
    inner = [(k, v) for r in records for k, v in r.items() if v and isinstance(v, list | dict)]
    if headings.parents_among(key for key in keys if key[:1].islower() or named(keys, _NAMES)):
        # Children may be listed as well, but then each has a record too.
        own = {
            str(value)
            for record in records
            for value in record.values()
            if not isinstance(value, list | dict)
        }
        below = [
            item
            for k, v in inner
            if column_key(k) in _CHILDREN and isinstance(v, list)
            for item in v
        ]
        return all(
            not isinstance(d, dict) or all(str(d[k]) in own for k in named(d, _NAMES))
            for d in below
        )
    listed = named(keys, headings.SYNONYMS + headings.EXAMPLES)
    if len(records) < len(items) or any(key not in listed for key, _ in inner):
        return False
    shared = [key for key in keys if all(key in record for record in records)]
    return bool(named(shared, _NAMES) or (shared and records[1:]))


def _flat_records(draft: Draft, items: list[Any], language: str) -> Iterator[Record]:
    records = [item if isinstance(item, dict) else {"name": item} for item in items]
    columns = dict.fromkeys((key for record in records for key in record), "")
    if len(columns) > limits.COLUMNS:
        raise draft.file.error(f"more than {limits.COLUMNS:,} different keys. Remove some.")
    parent = next(iter(headings.parents_among(columns)), "")
    examples = named(columns, headings.EXAMPLES)
    synonyms = named(columns, headings.SYNONYMS)
    for record in records:
        row = dict(columns)
        for key, value in record.items():
            texts = _localised(value, language)
            if isinstance(value, list) and key in examples + synonyms:
                row[key] = table.joined_examples([*texts, ""]) if texts else ""
            else:
                row[key] = "|".join(texts if isinstance(value, list) else texts[:1])
            if value and not texts and not _is_empty(value) and key != parent:
                draft.leave_out("key", key)
        above = record.get(parent)
        if isinstance(above, dict):
            above = [above[key] for key in named(above, headings.ID + _NAMES)[:1]]
        for reference in _texts(above) or [""]:
            yield 0, row | ({parent: reference} if parent else {})


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(v).strip() for v in values if not isinstance(v, dict | list) and not _is_empty(v)]


def _is_empty(value: Any) -> bool:
    return value in (None, "", "~", "null")


def _localised(value: Any, language: str) -> list[str]:
    if isinstance(value, dict) and all(re.fullmatch(r"[a-z]{2}(-\w+)?", k) for k in value):
        labels = [(tag, text) for tag, texts in value.items() for text in _texts(texts)]
        return in_language(labels, language, or_any=True)
    return _texts(value)


class _Walk:
    def __init__(self, draft: Draft, language: str) -> None:
        self.draft, self.language = draft, language
        self.visits = 0
        self.name_keys = list(_NAMES)
        self.left_out: set[str] = set()

    def children(self, value: Any, route: list[str]) -> None:
        self.visits += 1  # YAML aliases can repeat a few lines without end
        if self.visits > 5 * limits.CATEGORIES:
            raise self.draft.file.error(f"more than {limits.CATEGORIES:,} categories. Split it.")
        value = _as_records(value)
        if isinstance(value, list):
            self.learn_name_key([item for item in value if isinstance(item, dict)])
            self.check_names([item for item in value if isinstance(item, dict)], route)
            for item in value:
                self.children(item, route)
        elif isinstance(value, dict) and (key := self.name_key(value)):
            name = _localised(value[key], self.language)[0]
            self.category([*route, name], {k: v for k, v in value.items() if k != key})
        elif isinstance(value, dict):
            for key, inner in value.items():
                self.entry([*route, *split_path(key)], inner)
        elif not _is_empty(value):
            self.draft.at_path([*route, *split_path(str(value))])

    def learn_name_key(self, records: list[dict[str, Any]]) -> None:
        """Records that share a key with a short text of their own are named by it."""
        if not records or any(map(self.name_key, records)):
            return
        if not records[1:] and not (records[0].keys() & set(_ATTRIBUTES)):
            return
        texts = (
            {k: v for k, v in record.items() if isinstance(v, str)} for record in records[:100]
        )
        columns = profile_columns(texts)
        fit = [
            k
            for k, c in columns.items()
            if c.kind == "phrase" and c.fullness == 1 and c.variety > 0.5
        ]
        fit.sort(
            key=lambda key: (column_key(key) in _ATTRIBUTES, not headings.mentioning([key], _NAMES))
        )
        if fit:
            self.name_keys.append(column_key(fit[0]))
            self.draft.notes.append(f"Took names from '{fit[0]}'.")

    def check_names(self, records: list[dict[str, Any]], route: list[str]) -> None:
        """Else the keys of a record that lacks its name would be taken for categories."""
        fields = {key for record in records if self.name_key(record) for key in record}
        if any(not self.name_key(record) and record.keys() & fields for record in records):
            where = f"below '{route[-1]}'" if route else "at the top"
            raise self.draft.file.error(f"a category {where} has no name. Name it, or remove it.")

    def name_key(self, record: dict[str, Any]) -> str:
        keys = named(record, self.name_keys)
        return next((key for key in keys if _localised(record[key], self.language)), "")

    def entry(self, route: list[str], value: Any) -> None:
        """A name, with its description, its attributes or its children."""
        if isinstance(value, dict):
            own = {k: v for k, v in value.items() if k.islower() and column_key(k) in _ATTRIBUTES}
            if own and not route[-1].islower():  # then its other keys in lower case are no names
                own = {k: v for k, v in value.items() if k[:1].islower()}
            self.category(route, own)
            self.children({k: v for k, v in value.items() if k not in own}, route)
        elif isinstance(value, list):
            self.draft.at_path(route)
            self.children(value, route)
        elif kind_of(text := "".join(_texts(value))) in ("number", "truth"):
            self.draft.at_path(route)
            self.draft.leave_out("value", f"{route[-1]}: {text}")
        else:
            self.draft.at_path(route).describe(text)

    def category(self, route: list[str], record: dict[str, Any]) -> None:
        if any(str(record[k]).lower() == "true" for k in named(record, headings.RETIRED)):
            self.draft.leave_out("category", route[-1], why="retired, with all below it")
            return
        ids, descriptions, synonyms, examples = (
            [text for key in named(record, keys) for text in _localised(record[key], self.language)]
            for keys in _TEXTS
        )
        if any(isinstance(record[key], str) for key in named(record, headings.SYNONYMS)):
            synonyms = [part for text in synonyms for part in table.split_synonyms(text)]
        if any(isinstance(record[key], str) for key in named(record, headings.EXAMPLES)):
            examples = [part for text in examples for part in table.split_examples(text)]
        entry = self.draft.at_path(route, id=next(iter(ids), ""))
        entry.describe(next(iter(descriptions), ""), synonyms, examples)
        others = [k for k, v in record.items() if v and column_key(k) not in _ATTRIBUTES]
        below = named(record, _CHILDREN) or [k for k in others if self.are_children(k, record[k])]
        spare = [k for keys in _TEXTS[:2] for k in named(record, keys)[1:] if record[k]]
        self.left_out.update(key for key in others if key not in below)
        self.draft.leave_out("key", *(k for k in others + spare if k not in below))
        for key in below:
            self.children(record[key], route)

    def are_children(self, key: str, value: Any) -> bool:
        """Whatever its key, a list of names or of records is. So is a mapping of such."""
        if key in self.left_out or headings.parents_among([key]):
            return False
        if isinstance(value, dict):
            return not any(k[:1].islower() for k in value) or isinstance(_as_records(value), list)
        items = value if isinstance(value, list) else []
        records = [item for item in items if isinstance(item, dict)]
        self.learn_name_key(records)
        if records:
            return all(self.name_key(r) or not any(k[:1].islower() for k in r) for r in records)
        return bool(items) and all(isinstance(i, str) and kind_of(i) == "phrase" for i in items)
