"""Cuts a text into segments, some of them marked. Unlike offsets, they suit any language."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import Literal

from typing_extensions import TypedDict

from graphcat.text.normal import normalised
from graphcat.text.words import Analyzer, placed_words

Mark = Literal["match", "deciding", "both"]
Span = tuple[int, int, Mark]

_SNIPPET, _BEFORE = 240, 60  # characters in all, and before the first match


class Segment(TypedDict):
    text: str
    mark: Mark | None


def matches(text: str, pattern: re.Pattern[str] | None) -> list[Span]:
    return [(*found.span(), "match") for found in pattern.finditer(text)] if pattern else []


def deciding(text: str, terms: Collection[str], analyzer: Analyzer) -> Iterator[Span]:
    """Every word that counts as one of these terms."""

    @cache
    def counts(word: str) -> bool:
        return analyzer.term(normalised("NFKC", word)) in terms

    for word, start, end in placed_words(text) if terms else ():
        if counts(word):
            yield start, end - word.endswith("-"), "deciding"


def segments(text: str, spans: Iterable[Span]) -> list[Segment]:
    """They add up to the text. A deciding word that starts with a match makes that "both"."""
    found, begun, done = list[Segment](), -1, 0
    for start, end, mark in sorted(spans, key=lambda span: (span[0], span[2] != "match")):
        if start == begun:
            found[-1]["mark"] = "both"
        if end <= done:
            continue
        if start > done:
            found.append({"text": text[done:start], "mark": None})
        found.append({"text": text[max(start, done) : end], "mark": mark})
        begun, done = start, end
    if done < len(text):
        found.append({"text": text[done:], "mark": None})
    return found


def snippet(text: str, pattern: re.Pattern[str] | None) -> list[Segment]:
    """A line or two around the first match, or else the opening."""
    first = pattern.search(text) if pattern else None
    start = 0
    if first and first.start() > _BEFORE:
        space = text.find(" ", first.start() - _BEFORE, first.start())
        start = space + 1 if space >= 0 else first.start() - _BEFORE
    line = " ".join(text[start : start + 10 * _SNIPPET].split())
    if len(line) > _SNIPPET or len(text) > start + 10 * _SNIPPET:
        space = line.rfind(" ", _SNIPPET - 30, _SNIPPET)
        line = line[: space if space > 0 else _SNIPPET] + "…"
    line = "…" * (start > 0) + line
    return segments(line, matches(line, pattern))
