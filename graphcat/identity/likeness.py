"""Tells an edited text from a different one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from graphcat.text.words import stop_words

OPENING = 5000  # characters of each text that are compared
_SAMPLE = 300  # texts a side, from which boilerplate is told
_RARE = 20  # a word in more texts than this is no clue to which text is which
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORDS = re.compile(rf"[^\W{_IDEOGRAPHS}]+")
_PAIRS = re.compile(rf"(?=([{_IDEOGRAPHS}]{{2}}))")


def _words(text: str) -> frozenset[str]:
    """Function words are left out where there are others, as any two texts share those."""
    text = text[:OPENING].lower()
    words = (w for w in _WORDS.findall(text) if len(w) > 2 or not (w.isascii() and w.isalpha()))
    telling = frozenset([*words, *_PAIRS.findall(text)]) - stop_words("en")
    return telling or frozenset(text.split())


class Likeness:
    """Weighs words by their rarity, so that a form's boilerplate makes no two texts alike."""

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        samples = [side[:: len(side) // _SAMPLE + 1] for side in (before, after)]
        old, new = (Counter(w for text in side for w in _words(text)) for side in samples)
        self._holding, self._size = old | new, max(1, *map(len, samples))

    def _weight(self, words: frozenset[str]) -> float:
        size, holding = self._size, self._holding
        return sum(math.log((size + 1) / (max(holding[word], 1) + 0.5)) for word in words)

    def _shares(self, one: frozenset[str], other: frozenset[str]) -> tuple[float, float]:
        """What the two have in common, as a share of the larger and of the smaller."""
        shared = self._weight(one & other)
        smaller, larger = sorted((self._weight(one), self._weight(other)))
        return (shared / larger, shared / smaller) if shared else (0, 0)

    def is_edit(self, old: str, new: str) -> bool:
        """For two texts that have the same id or path."""
        before, after = _words(old), _words(new)
        of_larger, of_smaller = self._shares(before, after)
        enough = 0.3 if len(before & after) > 2 else 0.6  # a word or two may be shared by chance
        return old == new or of_smaller >= 0.8 or math.sqrt(of_larger * of_smaller) >= enough

    def edits(self, old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Pairs of positions, likest first, where only the words say that two texts are one."""
        before = list(map(_words, old))
        holders = defaultdict(list)
        for position, words in enumerate(before):
            for word in words:
                holders[word].append(position)
        found = []
        for position, words in enumerate(map(_words, new)):
            rare = (holders[w] for w in sorted(words) if len(holders[w]) <= _RARE)
            for other, _ in Counter(p for positions in rare for p in positions).most_common(3):
                of_larger, of_smaller = self._shares(before[other], words)
                if of_larger >= 0.5 and of_smaller >= 0.7:
                    found.append((-of_larger, other, position))
        return ((other, position) for _, other, position in sorted(found))
