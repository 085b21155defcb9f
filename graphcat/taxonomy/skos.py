"""SKOS concept schemes. Nothing that a file refers to is ever fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from graphcat import limits
from graphcat.taxonomy.draft import Draft

FORMATS = {".ttl": "ttl", ".n3": "n3", ".nt": "nt", ".rdf": "rdf", ".xml": "rdf", ".owl": "rdf"}

Value = tuple[str, str]  # a language tag or "", and a text or an address
Nodes = dict[str, dict[str, list[Value]]]  # subject, then the predicate's local name

_BASE = "file:///"  # resolves relative addresses the same wherever the file lies
_NOT_CONCEPTS = {"ConceptScheme", "Collection", "OrderedCollection", "Ontology"}


def read_rdf(draft: Draft, language: str) -> None:
    text = re.sub(r"^\s*<\?xml[^>]*\?>", "", draft.file.text())  # it is decoded already
    if re.search(r"""<!ENTITY\s+\S+\s+("[^"]*&[^"]*&|'[^']*&[^']*&)""", text):
        raise draft.file.error("its XML entities multiply. Save it as Turtle, or without them.")
    try:
        nodes = _triples(text, FORMATS[draft.file.suffix])
    except (SyntaxError, ValueError) as error:
        cause = f"not valid RDF ({getattr(error, 'msg', error)}). Mend it there."
        raise draft.file.error(cause, getattr(error, "lineno", None)) from error
    if not _add_concepts(draft, nodes, language):
        raise draft.file.error("no SKOS concept with a label was found. Is this the right file?")


def read_json(draft: Draft, text: str, data: Any, language: str) -> bool:
    """Read JSON-LD. Without its context, which may be remote, keys are taken at their word."""
    try:
        if _add_concepts(draft, _triples(text, "jsonld"), language):
            return True
    except (SyntaxError, ValueError):
        pass
    nodes: Nodes = {}
    _collect(draft, data, nodes, 0)
    return _add_concepts(draft, nodes, language)


def in_language(values: list[Value], language: str, *, or_any: bool = False) -> list[str]:
    """Texts in the language, its regional forms or no language, in that order."""
    ranked = sorted(values, key=lambda v: (v[0].lower() != language, not v[0], v))
    found = [text for tag, text in ranked if tag.lower().split("-")[0] in (language, "")]
    if found or not or_any:
        return found
    return in_language(values, "en") or [text for _, text in ranked]


def _local(name: str) -> str:
    return re.split(r"[#/:@]", name)[-1]


def _triples(text: str, extension: str) -> Nodes:
    from pyoxigraph import RdfFormat, parse

    nodes: Nodes = defaultdict(lambda: defaultdict(list))
    for quad in parse(text, RdfFormat.from_extension(extension), base_iri=_BASE, lenient=True):
        subject, value = (getattr(term, "value", "") for term in (quad.subject, quad.object))
        tag = getattr(quad.object, "language", None) or ""
        nodes[subject][_local(quad.predicate.value)].append((tag, value))
    return nodes


def _collect(draft: Draft, value: Any, nodes: Nodes, depth: int) -> None:
    if depth > 2 * limits.NESTING:
        raise draft.file.error(f"more than {limits.NESTING} levels deep.")
    if isinstance(value, dict):
        fields = {_local(key): item for key, item in value.items() if key != "@context"}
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
        fields = {_local(key): value for key, value in item.items()}
        if "value" in fields:
            yield str(fields.get("language") or fields.get("lang") or ""), str(fields["value"])
        elif _address(fields):
            yield "", _address(fields)
        else:
            for language, part in item.items():
                yield from _values(part, language)
    elif item is not None:
        yield tag, str(item)


def _add_concepts(draft: Draft, nodes: Nodes, language: str) -> bool:
    def texts(id: str, *keys: str, or_any: bool = False) -> list[str]:
        values = [
            label
            for key in keys
            for value in nodes[id].get(key, [])
            for label in nodes.get(value[1], {}).get("literalForm") or [value]  # SKOS-XL
        ]
        return [text for text in in_language(values, language, or_any=or_any) if text.strip()]

    concepts = [id for id, node in nodes.items() if _is_concept(node)]
    labels = {id: texts(id, "prefLabel", or_any=True) or texts(id, "label") for id in concepts}
    live = {id for id in concepts if labels[id] and not _is_retired(nodes[id])}
    parents = _parents(nodes, concepts)
    for id in sorted(live):
        entry = draft.with_id(id.removeprefix(_BASE), labels[id][0])
        notes = texts(id, "definition") or texts(id, "scopeNote")
        entry.describe(
            " ".join(notes[:1]), texts(id, "altLabel", "hiddenLabel"), texts(id, "example")
        )
        # A retired concept's children pass to its nearest live ancestors.
        above, seen = set(parents[id]), {id}
        while retired := above - live - seen:
            seen |= retired
            above |= {parent for gone in retired for parent in parents[gone]}
        entry.references = {p.removeprefix(_BASE): None for p in above & live - {id}}
    return bool(live)


def _is_concept(node: dict[str, list[Value]]) -> bool:
    types = {_local(value) for _, value in node.get("type", [])}
    labelled = "prefLabel" in node and "hasTopConcept" not in node
    return "Concept" in types or (labelled and not types & _NOT_CONCEPTS)


def _is_retired(node: dict[str, list[Value]]) -> bool:
    flags = [value.lower() for key in ("deprecated", "retired") for _, value in node.get(key, [])]
    states = [_local(value).lower() for _, value in node.get("status", [])]
    return bool(set(flags) - {"false", "0", ""} or {"deprecated", "retired"} & set(states))


def _parents(nodes: Nodes, concepts: list[str]) -> dict[str, set[str]]:
    parents: dict[str, set[str]] = {id: set() for id in concepts}
    by_ending = defaultdict(list)
    for id in concepts:
        by_ending[_local(id)].append(id)

    def targets(id: str, key: str) -> Iterator[str]:
        for _, value in nodes[id].get(key, []):
            if value in parents:
                yield value
            elif "/" not in value and len(by_ending[_local(value)]) == 1:
                yield by_ending[_local(value)][0]  # a prefix that only the remote context defines

    for id in concepts:
        parents[id].update(targets(id, "broader"))
        for child in targets(id, "narrower"):
            parents[child].add(id)
    return parents
