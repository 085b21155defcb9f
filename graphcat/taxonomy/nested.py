"""Taxonomies as nested JSON or YAML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import yaml

from graphcat import limits
from graphcat.files.file import File
from graphcat.files.json_records import parse_json
from graphcat.files.tables import Record, column_key, named
from graphcat.taxonomy import skos, table
from graphcat.taxonomy.aliases import check_aliases
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import split_path

_CHILDREN = (
    *("children", "subcategories", "subtopics", "categories", "topics", "taxonomy"),
    *("items", "nodes", "narrower", "terms", "labels"),
)
_ATTRIBUTES = table.ID + table.DESCRIPTION + table.SYNONYMS + table.EXAMPLES + _CHILDREN


def read(draft: Draft, language: str) -> None:
    try:
        _read(draft, language)
    except RecursionError as error:
        raise draft.file.error(f"more than {limits.NESTING} levels deep. Flatten it.") from error


def _read(draft: Draft, language: str) -> None:
    file, text = draft.file, draft.file.text()
    if file.suffix in (".yaml", ".yml"):
        data = _parse_yaml(file, text)
    else:
        data = parse_json(file, text, object_pairs_hook=_mapping)
        if re.search(r'"@context"|prefLabel"', text) and skos.read_json(
            draft, text, data, language
        ):
            return
    read_nested(draft, data, language)


def read_nested(draft: Draft, data: Any, language: str) -> None:
    file = draft.file
    # The file's own name and version wrap the categories; they are not categories themselves.
    while isinstance(data, dict) and (inner := [k for k in data if k in _CHILDREN]):
        others = [value for key, value in data.items() if key != inner[0]]
        if any(isinstance(value, list) or not value for value in others):
            break
        data = data[inner[0]]
    if isinstance(data, list) and any(isinstance(d, dict) and named(d, table.PARENT) for d in data):
        table.read_records(draft, _flat_records(file, data), language)
    else:
        _Walk(draft, language).children(data, [])


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given twice keeps both of its values."""
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    return {key: given if given[1:] else given[0] for key, given in values.items()}


def _parse_yaml(file: File, text: str) -> Any:
    class Loader(yaml.BaseLoader):
        """Reads every value as text, so that a category named "No" or "1.10" stays so."""

        def construct_document(self, node: yaml.Node) -> Any:
            check_aliases(file, node)
            return super().construct_document(node)

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            pairs = [(str(key), value) for key, value in self.construct_pairs(node, deep)]
            return _mapping(pairs)

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"not valid YAML ({getattr(error, 'problem', error)}). Mend it there."
        raise file.error(cause, mark.line + 1 if mark else None) from error
    except (ValueError, OverflowError) as error:
        raise file.error("not valid YAML (a number or escape is too large). Mend it.") from error


def _flat_records(file: File, items: list[Any]) -> Iterator[Record]:
    records = [item if isinstance(item, dict) else {"name": item} for item in items]
    columns = dict.fromkeys(key for record in records for key in record)
    if len(columns) > limits.COLUMNS:
        raise file.error(f"more than {limits.COLUMNS:,} different keys. Remove some.")
    parent, blank = named(columns, table.PARENT)[0], dict.fromkeys(columns, "")
    for record in records:
        row = blank | {column: "|".join(_texts(value)) for column, value in record.items()}
        for reference in _texts(record.get(parent)) or [""]:
            yield 0, row | {parent: reference}


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(v) for v in values if not isinstance(v, dict | list) and not _is_empty(v)]


def _is_empty(value: Any) -> bool:
    return value in (None, "", "~", "null")


class _Walk:
    def __init__(self, draft: Draft, language: str) -> None:
        self.draft, self.language = draft, language
        self.visits = 0

    def children(self, value: Any, route: list[str]) -> None:
        self.visits += 1  # YAML aliases can repeat a few lines without end
        if self.visits > 5 * limits.CATEGORIES:
            raise self.draft.file.error(f"more than {limits.CATEGORIES:,} categories. Split it.")
        if isinstance(value, list):
            for item in value:
                self.children(item, route)
        elif isinstance(value, dict) and (name := self.own_name(value)):
            self.category([*route, name], value)
        elif isinstance(value, dict):
            for key, inner in value.items():
                self.entry([*route, *split_path(key)], inner)
        elif not _is_empty(value):
            self.draft.at_path([*route, *split_path(str(value))])

    def entry(self, route: list[str], value: Any) -> None:
        """A name, with its description, its attributes or its children."""
        if isinstance(value, dict):
            attributes = {
                k: v for k, v in value.items() if k.islower() and column_key(k) in _ATTRIBUTES
            }
            self.category(route, attributes)
            self.children({k: v for k, v in value.items() if k not in attributes}, route)
        elif isinstance(value, list):
            self.draft.at_path(route)
            self.children(value, route)
        else:
            self.draft.at_path(route).describe("".join(_texts(value)))

    def own_name(self, record: dict[str, Any]) -> str:
        keys = named(record, ("name", "label", "preflabel", "title", "category", "topic"))
        return next((text for key in keys for text in self.localised(record[key])), "")

    def localised(self, value: Any) -> list[str]:
        if isinstance(value, dict) and all(re.fullmatch(r"[a-z]{2}(-\w+)?", k) for k in value):
            labels = [(tag, text) for tag, texts in value.items() for text in _texts(texts)]
            return skos.in_language(labels, self.language, or_any=True)
        return _texts(value)

    def category(self, route: list[str], record: dict[str, Any]) -> None:
        if any(str(record[k]).lower() == "true" for k in named(record, ("retired", "deprecated"))):
            return
        ids, descriptions, synonyms, examples = (
            [text for key in named(record, keys) for text in self.localised(record[key])]
            for keys in (table.ID, table.DESCRIPTION, table.SYNONYMS, table.EXAMPLES)
        )
        if any(isinstance(record[key], str) for key in named(record, table.SYNONYMS)):
            synonyms = [part for text in synonyms for part in table.split_synonyms(text)]
        if any(isinstance(record[key], str) for key in named(record, table.EXAMPLES)):
            examples = [part for text in examples for part in table.split_examples(text)]
        entry = self.draft.at_path(route, id=next(iter(ids), ""))
        entry.describe(next(iter(descriptions), ""), synonyms, examples)
        for key in named(record, _CHILDREN):
            self.children(record[key], route)
