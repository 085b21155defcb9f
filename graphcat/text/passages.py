"""Choosing the passages of a text that the embedding model reads."""

import math
import string

PASSAGE_BYTES = 1000  # about 100 tokens once condensed, in any script
AS_WRITTEN_BYTES = 700  # in a passage this short, "not" and "how" may be what it is about
MOST_PASSAGES = 12  # bounds the cost of a book
_PUNCTUATION = string.punctuation.replace("+", "").replace("#", "") + "“”‘’„«»…–—"


def passages(text: str) -> list[str]:
    """Evenly spaced passages from the whole text. Their number grows as its length's root."""
    text = " ".join(text.split())
    windows = max(1, math.ceil(len(text.encode(errors="replace")) / PASSAGE_BYTES - 0.4))
    taken = min(MOST_PASSAGES, math.ceil(math.sqrt(windows)))
    size = math.ceil(len(text) / windows)
    # The opening always counts; the others sit in the middle of equal stretches of the rest.
    stretch = (len(text) - size) / max(1, taken - 1)
    starts = [0] + [int(size + stretch * (i + 0.5) - size / 2) for i in range(taken - 1)]
    return [text[_word_edge(text, at) : _word_edge(text, at + size)].strip() for at in starts]


def _word_edge(text: str, at: int) -> int:
    space = text.find(" ", at, at + 30) if at else 0
    return at if space < 0 else space


def condensed(passage: str, stop_words: frozenset[str]) -> str:
    """The passage less stop words, numbers and repeats: the same topic in half the tokens."""
    kept: dict[str, str] = {}
    for chunk in passage.split():
        word = chunk.strip(_PUNCTUATION)
        lower = word.lower()
        is_acronym = word.isupper() and 1 < len(word) < 4 and not passage[:80].isupper()
        if (lower not in stop_words or is_acronym) and any(map(str.isalpha, word)):
            kept.setdefault(lower, word)
    return " ".join(kept.values()) or passage
