"""Reads a search as people type it: words in any of their forms, and phrases in quotes."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from graphcat.errors import InputError
from graphcat.text.forms import forms_of
from graphcat.text.normal import normalised
from graphcat.text.words import stop_words

LONGEST = 500  # characters
MOST_PARTS = 40
_LONGEST_WORD = 40  # a longer one is looked for only as it is written

_QUOTES = '"“”„«»「」『』'
_PART = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+)")
_SINGLE = "\u3040-\u309f\u3400-\u9fff"  # Lucene makes a word of each of these characters
# Thai, Lao, Burmese, Khmer, katakana and Hangul, where its words hold several of a reader's.
_JOINED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u30a1-\u30fa\u30fc\uac00-\ud7af"
_SPACED = rf"[^\W{_SINGLE}{_JOINED}]"


class _Part(NamedTuple):
    lucene: str
    pattern: str  # finds the same in a text


@dataclass(frozen=True)
class Search:
    """Every part is required. Nothing that was typed is read as an operator."""

    lucene: str
    pattern: re.Pattern[str]

    @classmethod
    def of(cls, typed: str, language: str, *, unfinished: bool = False) -> "Search":
        """In an `unfinished` one, the last word may be only the start of a word."""
        found = list(_PART.finditer(text := normalised("NFC", typed)))
        if len(text) > LONGEST or len(found) > MOST_PARTS:
            raise InputError(f"Search for at most {MOST_PARTS} words, or {LONGEST} characters.")
        parts = [
            _word(part[2], language, unfinished and part.end() == len(text))
            if part[2]
            else _phrase(part[1])
            for part in found
        ]
        patterns = sorted(filter(None, (part.pattern for part in parts)), key=len, reverse=True)
        return cls(
            " ".join(['""', *(f"+{part.lucene}" for part in parts)]),
            re.compile("|".join(patterns) or "(?!)", re.IGNORECASE),
        )


def as_written(typed: str, language: str) -> str:
    """Lucene's query for just these words, less stop words. It is many times quicker to run."""
    parts = [part[1] or part[2] or "" for part in _PART.finditer(normalised("NFC", typed))]
    telling = [part for part in parts if part.lower() not in stop_words(language)] or parts
    return " ".join(['""', *(f"+{_phrase(part).lucene}" for part in telling)])


def _phrase(text: str) -> _Part:
    escaped = text.replace("\\", " ")
    words = re.findall(rf"{_SPACED}+|[\w{_JOINED}]", text)
    pattern = r"\W*".join(map(re.escape, words))
    if words and re.match(_SPACED, words[0]):
        pattern = f"(?<!{_SPACED}){pattern}"
    if words and re.match(_SPACED, words[-1]):
        pattern += f"(?!{_SPACED})"
    return _Part(f'"{escaped}"', pattern)


def _word(typed: str, language: str, is_start: bool) -> _Part:
    word = re.sub(r"^[!-/:-@\[-`{-~¿¡‘]+|(?:['’]s)?[!-/:-@\[-`{-~’…]*$", "", typed.lower())
    if len(word) > _LONGEST_WORD:
        return _phrase(typed)
    if re.fullmatch(f"[{_JOINED}]+", word):
        return _Part(f'("{word}" /.*{word}.*/)', word)
    is_plain = all(unicodedata.category(c)[0] in "LM" or c.isdecimal() for c in word)
    if not word or not is_plain or re.search(f"[{_SINGLE}{_JOINED}]", word):
        return _phrase(typed)
    # This much of the syntax of regular expressions is the same in Lucene and in Python.
    forms = sorted({_unaccented(form) for form in forms_of(word, language)}, key=_longest_first)
    start = _unaccented(word) if is_start else commonprefix(forms)  # noqa: RUF071 (no paths)
    endings = [_any_accents(form.removeprefix(start)) for form in forms if form != start]
    rest = "" if is_start or not endings else f"({'|'.join(endings)}){'?' * (start in forms)}"
    body = _any_accents(start) + rest
    elided = "([a-z]{1,4}['’])?" * (language in ("fr", "it", "ca"))
    # Only the word as it was typed has a score that depends on the text, so that comes first.
    return _Part(
        f'("{word}" /{elided}{body}' + (".*/)" if is_start else "(['’]s)?/)"),
        f"(?<!{_SPACED}){body}" + (f"{_SPACED}*" if is_start else f"(?!{_SPACED})"),
    )


def _longest_first(form: str) -> tuple[int, str]:
    return -len(form), form


@cache
def _plain_letters() -> dict[str, str]:
    """Each Latin letter with an accent, and the same without."""
    apart = {c: unicodedata.normalize("NFD", c) for c in map(chr, range(0xE0, 0x180))}
    return {c: parts[0] for c, parts in apart.items() if c.islower() and len(parts) > 1}


def _unaccented(word: str) -> str:
    return "".join(_plain_letters().get(c, c) for c in word)


def _any_accents(word: str) -> str:
    return "".join(map(_letter_class, word))


@cache
def _letter_class(letter: str) -> str:
    others = "".join(c for c, plain in _plain_letters().items() if plain == letter)
    return f"[{letter}{others}]" if others else letter
