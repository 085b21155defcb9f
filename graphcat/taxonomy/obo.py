"""Ontologies in the OBO format. Imports are never fetched."""

import re
from collections.abc import Iterator

from graphcat.taxonomy.concepts import Nodes, add_concepts
from graphcat.taxonomy.draft import Draft

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')


def read(draft: Draft, text: str, language: str) -> None:
    from obonet.read import get_sections

    try:
        relations, terms, instances, _ = get_sections(_stanzas(text))
    except ValueError as error:
        line = str(error).split("\n")[-1][:60]
        raise draft.file.error(f"not valid OBO: '{line}' is no `tag: value`. Mend it.") from error
    nodes: Nodes = {}
    for term in terms:
        if "id" not in term:
            raise draft.file.error(f"the term '{term.get('name', '')}' has no id. Give it one.")
        synonyms = filter(None, map(_QUOTED.match, term.get("synonym", [])))
        statements = {
            "type": ["Concept"],
            "prefLabel": [term.get("name", "")],
            "definition": [text for text, _ in _QUOTED.findall(term.get("def", ""))[:1]],
            "altLabel": [match[1] for match in synonyms if match[2] == "EXACT"],
            "broader": term.get("is_a", []),
            "deprecated": [term.get("is_obsolete", "")],
        }
        node = nodes.setdefault(term["id"], {})
        for key, values in statements.items():
            node.setdefault(key, []).extend(("", _unescaped(value)) for value in values)
        links = (link.split(" ")[0] for link in term.get("relationship", []))
        draft.leave_out("relation", *links, why="only is_a makes a parent")
    draft.leave_out("relation", *(r.get("id") for r in relations), why="only is_a makes a parent")
    draft.leave_out("instance", *(i.get("name") or i.get("id") for i in instances))
    if not add_concepts(draft, nodes, language):
        raise draft.file.error("no [Term] with a name was found. Is this the right file?")


def _stanzas(text: str) -> Iterator[str]:
    """The parser needs a header, and a blank line before each stanza and nowhere else."""
    yield "remark: header"
    for line in text.split("\n"):
        if line := " ".join(line.split()):
            yield from ("", line) if line.startswith("[") else (line,)


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "ntW" else match[1], value)
