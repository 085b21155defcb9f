"""Records from JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from graphcat import limits
from graphcat.files.file import File, Problem, one_line, tidy
from graphcat.files.tables import Record, named


def parse_json(file: File, text: str, **options: Any) -> Any:
    try:
        return json.loads(text, strict=False, **options)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg}, column {error.colno}). Mend it there."
        raise file.error(cause, error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise file.error("nested too deeply, or a number is too long.") from error


def json_records(file: File) -> Iterator[Record | Problem]:
    lines = (
        (number, line)
        for number, line in enumerate(file.lines(), 1)
        if line.strip() and not line.startswith(("```", "//"))
    )
    head = list(islice(lines, 2))
    if not head:
        raise file.error("the file is empty. Save it again with its content.")
    first = head[0][1].strip()
    one_a_line = first.startswith("{") and first.endswith("}") and len(head) == 2
    if first.startswith("[") or first == "{" or (file.suffix == ".json" and not one_a_line):
        yield from _listed_records(file, parse_json(file, file.text()))
        return
    for number, line in chain(head, lines):
        try:
            yield _record(file, number, json.loads(line.rstrip().removesuffix(","), strict=False))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply, or a number is too long")
            yield Problem(file.place(number), f"not valid JSON ({cause}). Mend or remove the line.")


def _listed_records(file: File, value: Any) -> Iterator[Record | Problem]:
    """A list of records, a wrapper such as {"count": 2, "tickets": [...]}, or one record."""
    if isinstance(value, dict) and not named(value, ("text", "body", "content")):
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        value = max(lists, key=len, default=value)
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _record(File(file.path, f"{file.name} (counting records as lines)"), number, item)


def _record(file: File, line: int, value: Any) -> Record | Problem:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return Problem(file.place(line), 'expected an object, such as {"id": 1, "text": "..."}.')
    if _depth(value) > limits.NESTING:
        return Problem(file.place(line), f"nested more than {limits.NESTING} levels deep.")
    return line, {
        one_line(key) or "column": tidy(item) if isinstance(item, str) else item
        for key, item in value.items()
    }


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [i for item in level for i in (item.values() if isinstance(item, dict) else item)]
    return depth
