"""The text of HTML: of whole pages, and of texts that merely hold some tags."""

import html
import re
from collections.abc import Mapping
from typing import Any

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd details div dl dt fieldset figcaption "  # noqa: SIM905
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav option p pre section "
    "summary table tr".split()
)
_UNSEEN = frozenset(("script", "style", "title", "template", "xml", "rt", "rp"))
# A parser takes all that follows one of these for its content, until it is closed.
_RAW = _UNSEEN | {"textarea", "xmp", "plaintext", "iframe", "noembed", "noframes"}
_OFTEN_UNCLOSED = frozenset(("br", "hr", "p", "li", "tr", "td", "th", "dd", "dt", "wbr"))
_USUAL = BLOCKS | _OFTEN_UNCLOSED | {"html", "body", "tbody", "ul", "ol", "span", "font", "b", "i"}
_TAG = re.compile(
    r"""<(?P<end>/?)(?P<name>[a-z][\w:-]{0,40})(?P<rest>/|\s(?:="[^"<]*"|[^<>])*+)?>"""
    r"|<!--(?:(?!<!--|-->).)*+-->|<(?:!doctype|!\[|\?xml)[^<>]*>|<",
    re.IGNORECASE | re.DOTALL,
)
_LONG_REFERENCE = re.compile(r"&#([0-9]{9,})")


def parse(source: str, target: Any) -> Any:
    """Gives the target each tag and text in turn. No tree is built, so depth has no limit."""
    from lxml import etree

    parser = etree.HTMLParser(target=target, huge_tree=True, encoding="utf-8")
    parser.feed(source.encode(errors="ignore") or b" ")
    return parser.close()


def html_text(source: str, *, mark_quotes: bool = False) -> str:
    """All the text that a browser shows. A quotation inside another gets no second mark."""
    return parse(source, _Text(mark_quotes))


class _Text:
    def __init__(self, mark_quotes: bool) -> None:
        self._mark_quotes = mark_quotes
        self._parts: list[str] = []
        self._unseen = self._quotes = self._quote_start = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._unseen += tag in _UNSEEN
        if tag in BLOCKS and tag != "br" and self._parts and not self._parts[-1].endswith("\n"):
            self.data("\n")
        if tag == "blockquote" and self._mark_quotes:
            self._quote_start = self._quote_start if self._quotes else len(self._parts)
            self._quotes += 1

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        if tag == "blockquote" and self._mark_quotes:
            self._quotes -= 1
            if not self._quotes:
                lines = _joined(self._parts[self._quote_start :]).splitlines()
                self._parts[self._quote_start :] = ["\n", *(f"> {line}\n" for line in lines)]
        elif tag in BLOCKS:
            self.data("\n")
        elif tag in ("td", "th"):
            self.data(" ")

    def data(self, text: str) -> None:
        if not self._unseen:
            self._parts.append(text)

    def close(self) -> str:
        return _joined(self._parts)


def _joined(parts: list[str]) -> str:
    return re.sub(r"\n\s*\n", "\n\n", "".join(parts)).strip()


def readable(text: str) -> str:
    """A text less any tags, comments and style sheets that it holds, even escaped ones."""
    if shown := _without_markup(text):
        return shown
    plain = _unescaped(text)
    return (plain != text and _without_markup(plain)) or plain


def _without_markup(text: str) -> str:
    escaped = escape_mentions(text)
    return html_text(escaped) if "<" in escaped else ""


def escape_mentions(text: str) -> str:
    """Escapes each "<" that is no markup, as in "x<y", "List<String>" and "the <script> tag"."""
    if "<" not in text:
        return text
    unclosed: dict[str, list[int]] = {}
    paired = set()
    for tag in _TAG.finditer(text):
        starts = unclosed.setdefault((tag["name"] or "").lower(), [])
        if not tag["end"]:
            starts.append(tag.start())
        elif starts:
            paired.add(starts.pop())
    usual = _USUAL if paired else _OFTEN_UNCLOSED  # among other markup, it was more likely cut off
    return _TAG.sub(
        lambda t: t[0] if t.start() in paired or _is_markup(t, usual) else f"&lt;{t[0][1:]}", text
    )


def _is_markup(tag: re.Match[str], usual: frozenset[str]) -> bool:
    """Of a tag that is never closed."""
    name, rest = (tag["name"] or "").lower(), (tag["rest"] or "").strip()
    if not name or tag["end"]:
        return tag[0] != "<"
    has_attributes = bool(re.match(r"""(?:[\w:-]+\s+){0,3}[\w:-]+=["'#\w]""", rest))
    return name not in _RAW and (has_attributes or rest == "/" or name in usual)


def _unescaped(text: str) -> str:
    """Python refuses to parse very long numbers. Eight digits are already past all of Unicode."""
    return html.unescape(_LONG_REFERENCE.sub(lambda n: f"&#0{n[1].lstrip('0')[:8]}", text))
