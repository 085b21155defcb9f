"""Taxonomies in XML: RDF/XML, OWL/XML, or one kind of element nested in itself."""

import re
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from graphcat import limits
from graphcat.taxonomy import nested, rdf
from graphcat.taxonomy.concepts import Nodes, add_concepts, local
from graphcat.taxonomy.draft import Draft

_XML = "{http://www.w3.org/XML/1998/namespace}"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["'](?!utf)""", re.IGNORECASE)


def read(draft: Draft, language: str) -> None:
    root = _parsed(draft)
    if _tag(root) == "Ontology" and any(_tag(child) in ("Prefix", "Declaration") for child in root):
        if not add_concepts(draft, _axioms(root), language):
            raise draft.file.error(rdf.NO_CONCEPTS)
    elif _RDF in root.nsmap.values():
        rdf.read(draft, etree.tostring(root, encoding="unicode"), "rdf", language)
    else:
        nested.read_nested(draft, _records(draft, root), language)


def _parsed(draft: Draft) -> Any:
    file = draft.file
    data = file.data(limits.TEXT_BYTES)
    if file.stated_encoding or not _DECLARED.match(data):
        # Editors keep "UTF-8" in the declaration, whichever encoding they save in.
        data = re.sub(r"^\s*<\?xml[^>]*\?>", "", file.text()).encode()
    if re.search(rb"""<!ENTITY\s+\S+\s+("[^"]*&[^"]*&|'[^']*&[^']*&)""", data):
        raise file.error("its XML entities multiply. Save it as Turtle, or without them.")
    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise file.error(f"not valid XML ({error.msg}). Mend it there.", error.lineno) from error


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _axioms(root: Any) -> Nodes:
    """The declarations, subclasses and annotations of OWL/XML, as the statements of RDF."""
    base = root.get(f"{_XML}base") or root.get("ontologyIRI") or ""
    prefixes = {prefix.get("name"): prefix.get("IRI") for prefix in root.iterfind("{*}Prefix")}

    def address(element: Any) -> str:
        text = (element.text or "").strip()
        if short := element.get("abbreviatedIRI") or text * (_tag(element) == "AbbreviatedIRI"):
            prefix, _, name = short.partition(":")
            return f"{prefixes.get(prefix) or prefix + ':'}{name}"
        given = element.get("IRI") or text
        return base.rstrip("#") + given if given.startswith("#") else urljoin(base, given)

    nodes: Nodes = defaultdict(lambda: defaultdict(list))
    for axiom in root:
        parts = [part for part in axiom if _tag(part) != "Annotation"]
        kind, kinds = _tag(axiom), list(map(_tag, parts))
        if kind == "Declaration" and parts:
            nodes[address(parts[0])]["type"].append(("", kinds[0]))
        elif kind in ("SubClassOf", "EquivalentClasses") and kinds[:1] == ["Class"] and parts[1:]:
            above = parts[1].findall("{*}Class") if kinds[1] == "ObjectIntersectionOf" else []
            above += parts[1:2] * (kind == "SubClassOf" and kinds[1] == "Class")
            nodes[address(parts[0])]["subClassOf"] += [("", address(part)) for part in above]
        elif kind == "AnnotationAssertion" and kinds[2:] == ["Literal"]:
            value = parts[2].get(f"{_XML}lang", ""), parts[2].text or ""
            nodes[address(parts[1])][local(address(parts[0]))].append(value)
    return nodes


def _records(draft: Draft, root: Any) -> list[dict[str, Any]]:
    """Elements that have fields, as records. One alone around all others is only their wrapper."""

    def fields(element: Any) -> dict[str, Any]:
        texts = [(_tag(child), child.text) for child in element if not len(child)]
        counts = Counter(tag for tag, _ in texts)
        found = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
        found |= {tag: text for tag, text in texts if text and text.strip() and counts[tag] == 1}
        if element.text and element.text.strip():
            found = {"name": element.text} | found
        return found

    def below(element: Any) -> list[dict[str, Any]]:
        own, records = fields(element), []
        for child in element:
            if _tag(child) in own and not len(child):
                continue
            if fields(child) and tags[_tag(child)] > 1:
                records.append(fields(child) | {"children": below(child)})
            else:
                draft.leave_out("element", *[_tag(child)] * bool(fields(child)))
                records += below(child)
        return records

    tags = Counter(map(_tag, root.iter()))
    return below(root)
