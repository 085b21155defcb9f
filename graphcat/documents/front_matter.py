"""The YAML or TOML with which a Markdown file may begin."""

import re
import tomllib
from datetime import date, time
from typing import Any

from graphcat.documents.record import Content, property_name
from graphcat.documents.values import ColumnType
from graphcat.files.file import one_line

_BLOCK = re.compile(r"(---|\+\+\+) *\n(.{0,50000}?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_LINE = re.compile(r"([\w-]+): (.*)")


def split_front_matter(text: str) -> Content:
    """Its title and columns, and the text after it. Prose between two rules is part of the text."""
    block = _BLOCK.match(text)
    found = block and (_toml if block[1] == "+++" else _yaml)(block[2])
    if not block or not isinstance(found, dict) or not _has_field_names(found):
        return Content("", text)
    title = next((found.pop(key) for key in list(found) if key.lower() == "title"), "")
    fields = {property_name(one_line(k)): _typed(k, v) for k, v in found.items() if k and v != ""}
    return Content(str(title), text[block.end() :], fields)


def _has_field_names(found: dict[str, Any]) -> bool:
    """To YAML, a sentence with a colon in it is a mapping too."""
    is_name = [bool(re.fullmatch(r"[a-z_][\w.-]*|(?i:title|date|author|tags)", k)) for k in found]
    return any(is_name) or (len(found) > 1 and all(len(k.split()) <= 2 for k in found))


def _toml(source: str) -> Any:
    try:
        return tomllib.loads(source)
    except (ValueError, RecursionError):
        return None


def _yaml(source: str) -> Any:
    import yaml

    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source)):
            return None  # aliases can multiply without end
        return yaml.load(source, yaml.BaseLoader)  # all as text, so that "no" and 007 stay so
    except (yaml.YAMLError, RecursionError):
        # People leave out the quotes in "title: Roses: a guide".
        lines = [_LINE.fullmatch(line) for line in source.splitlines() if line.strip()]
        return {line[1]: line[2].strip(" \"'") for line in lines if line} if all(lines) else None


def _typed(name: str, value: Any) -> Any:
    kind, value = ColumnType(name, False), _as_json(value)
    kind.observe(value)
    return kind.convert(value)


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    return {"true": True, "false": False}.get(value, value)
