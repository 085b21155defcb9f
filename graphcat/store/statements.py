"""Loads the Cypher that lives in `cypher/`.

Statements name the index for each look-up. A plan is made while the store is nearly empty and
then reused, and without the hint it may scan every document for each row.
"""

import json
import os
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from graphcat.store.names import prefixed


@cache
def statement(name: str, folder: str = "store") -> str:
    return files("graphcat.cypher").joinpath(folder, f"{name}.cypher").read_text("utf-8")


def is_cypher(text: object) -> bool:
    """Tells a query from a label or a file's name."""
    clause = (
        r"(?is)\s*(?://|(?:cypher|match|optional|call|unwind|with|create|merge)\b).*\breturn[\s(*]"
    )
    return isinstance(text, str) and bool(re.match(clause, text)) and not os.path.exists(text)


def names_in(folder: str) -> list[str]:
    found = (file.name for file in files("graphcat.cypher").joinpath(folder).iterdir())
    return sorted(name.removesuffix(".cypher") for name in found if name.endswith(".cypher"))


@dataclass(frozen=True)
class ReadyQuery:
    name: str
    purpose: str
    parameters: dict[str, Any]  # a text is an example to replace; anything else is a default
    cypher: str


def ready_queries() -> dict[str, ReadyQuery]:
    """Each file opens with its purpose, then the `:param` line that Browser needs."""
    queries = {}
    for name in names_in("queries"):
        cypher = statement(name, "queries")
        purpose, parameters, _ = cypher.split("\n", 2)
        as_json = re.sub(r"(\w+): ", r'"\1": ', parameters.removeprefix("// :param "))
        queries[name] = ReadyQuery(name, purpose.removeprefix("// "), json.loads(as_json), cypher)
    return queries


def view(name: str, prefix: str, **values: str) -> str:
    """A query for Browser's editor, with its values written in."""

    def literal(parameter: re.Match[str]) -> str:
        # Cypher expands \u escapes before it parses. Browser cuts its link at an ampersand.
        escaped = json.dumps(values[parameter[1]], ensure_ascii=False)
        return escaped.replace("&", "\\u0026")

    return re.sub(r"\$(\w+)", literal, prefixed(statement(name, "views"), prefix)).strip()
