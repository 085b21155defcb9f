"""Parses JSON and YAML, and passes the data to the reader that fits."""

import re
from collections import defaultdict
from typing import Any

import yaml

from graphcat import limits
from graphcat.files.file import File
from graphcat.files.json_records import parse_json
from graphcat.taxonomy import rdf
from graphcat.taxonomy.aliases import check_aliases
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.nested import read_nested

_FENCED = re.compile(r"^```\w* *\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(draft: Draft, language: str) -> None:
    try:
        _read(draft, language)
    except RecursionError as error:
        raise draft.file.error(f"more than {limits.NESTING} levels deep. Flatten it.") from error


def _read(draft: Draft, language: str) -> None:
    file, text = draft.file, draft.file.text()
    if text.count("```") == 2 and (fenced := _FENCED.search(text)):
        around = (text[: fenced.start()], text[fenced.end() :])
        draft.leave_out("remark", *filter(str.strip, around), why="around the fenced block")
        text = "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1]
    if file.suffix in (".yaml", ".yml"):
        data = _parse_yaml(file, text)
    else:
        data = parse_json(file, text, object_pairs_hook=_mapping)
        if re.search(r'"@context"|prefLabel"|"@id"', text) and rdf.read_json(
            draft, text, data, language
        ):
            return
    read_nested(draft, data, language)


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
