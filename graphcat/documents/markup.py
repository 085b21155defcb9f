"""Plain text, Markdown and HTML."""

import warnings
from collections.abc import Mapping
from html import escape

from graphcat import limits
from graphcat.documents.front_matter import split_front_matter
from graphcat.documents.record import Content
from graphcat.files.file import File, tidy
from graphcat.text.html import BLOCKS, escape_mentions, html_text, parse

_DEPTH = 100  # parsers that build a tree drop or refuse what lies much deeper
_FURNITURE = ("nav", "footer", "aside", "script", "style")
_EMPTY = ("br", "hr", "img", "input", "link", "meta")

# Importing trafilatura warns of SOCKS proxies, which it never uses here.
warnings.filterwarnings("ignore", "SOCKS support", module="urllib3")


def _text(file: File) -> str:
    """Checks the length before parsing, which would be slow."""
    text = file.text()
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise file.error(f"longer than {limits.DOCUMENT_CHARACTERS:,} characters. Split it.")
    return text


def read_text(file: File) -> Content:
    return Content("", _text(file))


def read_markdown(file: File) -> Content:
    from markdown_it import MarkdownIt

    stated = split_front_matter(_text(file))
    markdown = MarkdownIt(options_update={"maxNesting": _DEPTH}).enable("table")
    tokens = markdown.parse(stated.text)
    if any(token.level >= _DEPTH - 1 for token in tokens):  # it has skipped the rest
        tokens = markdown.disable(["list", "blockquote", "code"]).parse(stated.text)
    source = escape_mentions(markdown.renderer.render(tokens, markdown.options, {}))
    title = stated.title or parse(source, _Page()).first("h1")
    return Content(title, html_text(source), stated.fields)


def read_html(file: File) -> Content:
    return web_page(_text(file))


def web_page(html: str) -> Content:
    """The page's main text, without menus, banners and footers."""
    import lxml.html
    import trafilatura

    page = parse(html, _Page())
    source = tidy(f"<html>{''.join(page.parts)}")
    tree = lxml.html.document_fromstring(source, lxml.html.HTMLParser(huge_tree=True))
    # In a page whose tags are left open, their nesting says nothing of what is the main text.
    main = not page.is_too_deep and trafilatura.extract(tree, include_comments=False, fast=True)
    title = page.first("title") or page.first("h1")
    return Content(title, main or html_text(source) or html_text(html))


def mail_text(html: str) -> str:
    """An HTML message's text, with its quoted parts marked as a plain message's are."""
    return html_text(html, mark_quotes=True)


class _Page:
    """Writes a page again without its furniture, and no deeper than `_DEPTH`."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.is_too_deep = False
        self._headings: dict[str, list[str]] = {}
        self._heading: str | None = None  # the first <title> or <h1>, while it is open
        self._depth = self._furniture = 0

    def first(self, heading: str) -> str:
        return "".join(self._headings.get(heading, ())).strip()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._furniture += tag in _FURNITURE
        self._depth += tag != "font"
        if tag in ("title", "h1") and tag not in self._headings:
            self._heading, self._headings[tag] = tag, []
        # These are what trafilatura tells the main text by.
        names = ("id", "class", "role", "style", "itemprop", "href", "aria-hidden")
        kept = (f' {name}="{escape(attributes[name])}"' for name in names if name in attributes)
        self._write(tag, f"<{tag}{''.join(kept)}>")

    def end(self, tag: str) -> None:
        if tag not in _EMPTY:
            self._write(tag, f"</{tag}>")
        self._furniture -= tag in _FURNITURE
        self._depth -= tag != "font"
        if tag == self._heading:
            self._heading = None

    def _write(self, tag: str, markup: str) -> None:
        if self._furniture or tag == "font":  # old pages open it by the hundred, and never close it
            return
        if self._depth <= _DEPTH:
            self.parts.append(markup)
        elif tag in BLOCKS or tag in ("td", "th"):
            self.is_too_deep = True
            self.parts.append("\n")

    def data(self, text: str) -> None:
        if self._heading:
            self._headings[self._heading].append(text)
        if not self._furniture:
            self.parts.append(escape(text, quote=False))

    def close(self) -> "_Page":
        return self
