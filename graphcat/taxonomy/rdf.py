"""SKOS and OWL in the syntaxes of RDF. Nothing that a file refers to is ever fetched."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from graphcat import limits
from graphcat.taxonomy.concepts import BASE, BLANK, Nodes, Value, add_concepts, local
from graphcat.taxonomy.draft import Draft

NO_CONCEPTS = "no SKOS concept or OWL class was found. Is this the right file?"


def read(draft: Draft, text: str, extension: str, language: str) -> None:
    try:
        nodes = _triples(text, extension)
    except (SyntaxError, ValueError) as error:
        cause = f"not valid RDF ({getattr(error, 'msg', error)}). Mend it there."
        raise draft.file.error(cause, getattr(error, "lineno", None)) from error
    if not add_concepts(draft, nodes, language):
        raise draft.file.error(NO_CONCEPTS)


def read_json(draft: Draft, text: str, data: Any, language: str) -> bool:
    """Read JSON-LD. Without its context, which may be remote, keys are taken at their word."""
    try:
        if add_concepts(draft, _triples(text, "jsonld"), language):
            return True
    except (SyntaxError, ValueError):
        pass
    nodes: Nodes = {}
    _collect(draft, data, nodes, 0)
    return add_concepts(draft, nodes, language)


def _triples(text: str, extension: str) -> Nodes:
    from pyoxigraph import BlankNode, RdfFormat, parse

    nodes: Nodes = defaultdict(lambda: defaultdict(list))
    for quad in parse(text, RdfFormat.from_extension(extension), base_iri=BASE, lenient=True):
        subject, value = (
            BLANK * isinstance(term, BlankNode) + getattr(term, "value", "")
            for term in (quad.subject, quad.object)
        )
        tag = getattr(quad.object, "language", None) or ""
        nodes[subject][local(quad.predicate.value)].append((tag, value))
    return nodes


def _collect(draft: Draft, value: Any, nodes: Nodes, depth: int) -> None:
    if depth > 2 * limits.NESTING:
        raise draft.file.error(f"more than {limits.NESTING} levels deep.")
    if isinstance(value, dict):
        fields = {local(key): item for key, item in value.items() if key != "@context"}
        if id := _address(fields):
            for key, item in fields.items():
                nodes.setdefault(id, {}).setdefault(key, []).extend(_values(item))
        value = list(fields.values())
    for item in value if isinstance(value, list) else ():
        _collect(draft, item, nodes, depth + 1)


def _address(fields: dict[str, Any]) -> str:
    return str(fields.get("uri") or fields.get("id") or "")


def _values(item: Any, tag: str = "") -> Iterator[Value]:
    if isinstance(item, list):
        for part in item:
            yield from _values(part, tag)
    elif isinstance(item, dict):
        fields = {local(key): value for key, value in item.items()}
        if "value" in fields:
            yield str(fields.get("language") or fields.get("lang") or ""), str(fields["value"])
        elif _address(fields):
            yield "", _address(fields)
        else:
            for language, part in item.items():
                yield from _values(part, language)
    elif item is not None:
        yield tag, str(item)
