"""Categories from the statements of a SKOS scheme or an ontology, whatever their syntax."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from graphcat.taxonomy.draft import Draft

Value = tuple[str, str]  # a language tag or "", and a text or an address
Node = dict[str, list[Value]]  # by the predicate's local name
Nodes = dict[str, Node]  # by subject

BASE = "file:///"  # resolves relative addresses the same wherever the file lies
BLANK = "_:"
_NOT_CONCEPTS = re.compile(r"ConceptScheme|(?:Ordered)?Collection|Ontology|Class|\w*Property")
_ADDRESS = re.compile(r"(?:_:|\w+://|urn:)\S+")
_DEFINITIONS = ("definition", "IAO_0000115", "scopeNote")  # the second is OBO's, in OWL
_SYNONYMS = ("altLabel", "hiddenLabel", "hasExactSynonym")


def in_language(values: list[Value], language: str, *, or_any: bool = False) -> list[str]:
    """Texts in the language, its regional forms or no language, in that order."""
    ranked = sorted(values, key=lambda v: (v[0].lower() != language, not v[0], v))
    found = [text for tag, text in ranked if tag.lower().split("-")[0] in (language, "")]
    if found or not or_any:
        return found
    return in_language(values, "en") or [text for _, text in ranked]


def local(name: str) -> str:
    return re.split(r"[#/:@]", name)[-1]


def add_concepts(draft: Draft, nodes: Nodes, language: str) -> bool:
    """Says whether there were any."""

    def texts(id: str, *keys: str, or_any: bool = False) -> list[str]:
        values = [
            text
            for key in keys
            for value in nodes[id].get(key, [])
            for text in _literals(nodes, value)
        ]
        return [text for text in in_language(values, language, or_any=or_any) if text.strip()]

    concepts, are_classes = _concepts(nodes)
    labels = {
        id: texts(id, "prefLabel", or_any=True)
        or texts(id, "label", or_any=True)
        or [re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", local(id))] * (are_classes and bool(local(id)))
        for id in concepts
    }
    live = {id for id in concepts if labels[id] and not _is_retired(nodes[id])}
    if not live:
        return False
    parents = _parents(nodes, concepts)
    for id in sorted(live):
        entry = draft.with_id(id.removeprefix(BASE), labels[id][0])
        keys = (*_DEFINITIONS, "comment") if are_classes else _DEFINITIONS
        notes = (text for key in keys for text in texts(id, key) if not _ADDRESS.fullmatch(text))
        entry.describe(next(notes, ""), texts(id, *_SYNONYMS), texts(id, "example"))
        # A retired concept's children pass to its nearest live ancestors.
        above, seen = set(parents[id]), {id}
        while retired := above - live - seen:
            seen |= retired
            above |= {parent for gone in retired for parent in parents[gone]}
        entry.references = {p.removeprefix(BASE): None for p in (above & live) - {id}}
    for id in (id for id in concepts if id not in live):
        why = "retired" if labels[id] else "no label"
        draft.leave_out("concept", f"{''.join(labels[id][:1])} <{local(id)}>", why=why)
    others = Counter(
        "retired" if _is_retired(node) else min(_types(node))
        for id, node in nodes.items()
        if id not in parents and _is_thing(id, node)
    )
    kinds = (f"{kind} ({count:,})" for kind, count in others.most_common())
    draft.leave_out("kind", *kinds, why="resources that are no categories")
    return True


def _literals(nodes: Nodes, value: Value) -> list[Value]:
    """A label or definition can be a resource of its own, which holds the text."""
    node = nodes.get(value[1], {})
    return node.get("literalForm") or node.get("value") or [value]


def _types(node: Node) -> set[str]:
    return {local(value) for _, value in node.get("type", [])}


def _is_thing(id: str, node: Node) -> bool:
    is_text = "literalForm" in node or "value" in node
    kinds = _types(node) - {"ConceptScheme", "Ontology"}
    return bool(kinds) and not is_text and not id.startswith(BLANK)


def _concepts(nodes: Nodes) -> tuple[list[str], bool]:
    """SKOS concepts, or else classes; and whether they are classes."""
    concepts = [id for id, node in nodes.items() if _is_concept(node)]
    marked = [
        id
        for id in concepts
        if "Concept" in _types(nodes[id]) or {"broader", "narrower"} & set(nodes[id])
    ]
    schema = {kind for id in marked for _, kind in nodes[id].get("type", [])}
    above = [value for node in nodes.values() for _, value in node.get("subClassOf", [])]
    declared = [id for id, node in nodes.items() if "Class" in _types(node) or "subClassOf" in node]
    classes = [
        id
        for id in dict.fromkeys(declared + [id for id in above if "label" in nodes.get(id, ())])
        if id not in schema and not id.startswith((BLANK, "http://www.w3.org/"))
    ]
    return (classes, True) if len(classes) > 2 * len(marked) else (concepts, False)


def _is_concept(node: Node) -> bool:
    types = _types(node)
    labelled = "prefLabel" in node and "hasTopConcept" not in node
    return "Concept" in types or (labelled and not any(map(_NOT_CONCEPTS.fullmatch, types)))


def _is_retired(node: Node) -> bool:
    flags = [value.lower() for key in ("deprecated", "retired") for _, value in node.get(key, [])]
    states = [local(value).lower() for _, value in node.get("status", [])]
    return bool(set(flags) - {"false", "0", ""} or {"deprecated", "retired"} & set(states))


def _parents(nodes: Nodes, concepts: list[str]) -> dict[str, set[str]]:
    by_ending = defaultdict(list)
    for id in concepts:
        by_ending[local(id)].append(id)

    def links(up: tuple[str, ...], down: str) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {id: set() for id in concepts}

        def targets(id: str, key: str) -> Iterator[str]:
            for _, value in nodes[id].get(key, []):
                if value in found:
                    yield value
                elif "/" not in value and len(by_ending[local(value)]) == 1:
                    yield by_ending[local(value)][0]  # a prefix that only a remote context defines

        for id in concepts:
            found[id].update(parent for key in up for parent in targets(id, key))
            for child in targets(id, down):
                found[child].add(id)
        return found

    parents = links(("broader", "subClassOf"), "narrower")
    ancestors = links(("broaderTransitive",), "narrowerTransitive")
    for id in concepts:
        parents[id].update(member for member in _conjuncts(nodes, id) if member in parents)
        if not parents[id]:
            above = ancestors[id] - {id}
            parents[id] = above.difference(*(ancestors[other] - {other} for other in above))
    return parents


def _conjuncts(nodes: Nodes, id: str) -> Iterator[str]:
    """A class that is defined as "a pizza that has cheese" lies below Pizza."""

    def values(subject: str, *keys: str) -> list[str]:
        return [value for key in keys for _, value in nodes.get(subject, {}).get(key, [])]

    for definition in (id, *values(id, "equivalentClass", "subClassOf")):
        if definition == id or definition.startswith(BLANK):
            cells, seen = values(definition, "intersectionOf"), set()
            while cells and cells[0] not in seen:
                seen.add(cells[0])
                yield from values(cells[0], "first")
                cells = values(cells[0], "rest")
