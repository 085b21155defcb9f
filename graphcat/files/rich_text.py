"""The text of the trees in which editors save formatted text as JSON."""

from typing import Any

_TYPES = ("type", "_type", "nodeType")
_CHILDREN = ("content", "children", "elements")
_TEXTS = ("plain_text", "text", "value")
_RUNS = ("text", "span")  # the types of a node that holds a run of text
_WHOLES = ("doc", "root")  # and of one that holds a whole text, which may be empty


def rich_text(value: Any) -> str | None:
    """None if the value is no such tree."""
    if _type(value) and isinstance(inner := value.get(_type(value)), list):
        value = inner  # as in {"type": "title", "title": [...]}
    nodes = value if isinstance(value, list) else [value]
    if all(map(_is_node, nodes)) and any(_type(n) in _WHOLES or _has_run(n) for n in nodes):
        return _joined(nodes).strip()
    return None


def _type(node: Any) -> str:
    types = (node.get(key) for key in _TYPES) if isinstance(node, dict) else ()
    return next((name for name in types if isinstance(name, str)), "")


def _children(node: Any) -> list[Any] | None:
    lists = (node.get(key) for key in _CHILDREN) if isinstance(node, dict) else ()
    return next((items for items in lists if isinstance(items, list)), None)


def _is_node(value: Any) -> bool:
    """A record that merely has a type, such as a message or an attachment, is none."""
    if _type(value) in _WHOLES:
        return _children(value) is not None
    return isinstance(value, str) or bool(_type(value))


def _has_run(node: Any, inside: bool = False) -> bool:
    if not isinstance(node, dict):
        return False
    if (children := _children(node)) is not None:
        return any(_has_run(child, inside=True) for child in children)
    is_run = _type(node) in _RUNS or (inside and not _type(node))
    return is_run and "id" not in node and bool(_own_text(node))


def _own_text(node: Any) -> str:
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    attributes = node["attrs"] if isinstance(node.get("attrs"), dict) else {}
    texts = (*(node.get(key) for key in _TEXTS), attributes.get("text"), attributes.get("url"))
    own = next((text for text in texts if isinstance(text, str)), "")
    return own or "\n" * ("break" in _type(node).lower())


def _joined(nodes: list[Any]) -> str:
    """Runs of text follow one another, and blocks stand apart."""
    inner = [_children(node) for node in nodes]
    texts = [_joined(i) if i else _own_text(n) for n, i in zip(nodes, inner, strict=True)]
    inline = any(text and not i for text, i in zip(texts, inner, strict=True))
    return ("" if inline else "\n\n").join(filter(None, texts))
