"""What a table's columns hold, judged by their cells and never by their names.

Documents, taxonomies and labels all take their columns' roles from these profiles.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Kind = Literal[
    "empty",  # also "n/a" and the like
    "number",
    "date",  # or a time
    "truth",  # yes or no
    "address",  # of a web page or a mailbox
    "code",  # one word with a digit in it, such as "INC001" or "1.2.3"
    "structure",  # JSON
    "phrase",  # a label, a name or a short title
    "prose",
]

MISSING = {"n/a", "na", "#n/a", "nan", "null", "none", "-", "?", "#value!", "#div/0!", "#ref!"}
PROSE_WORDS = 8  # a text this long is prose, whatever its punctuation
_SENTENCE_WORDS = 4  # a shorter one is prose from this length, if it ends as a sentence does
_OPENING = 600  # characters of a cell that are looked at
_JUDGED = 300  # cells of a column that decide its kind

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|[a-z]{3,4})?(?:[-+][\d:]{1,5})?)"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
    r"|\d\d?[-/. ]+[^\W\d]{3,9}[-/., ]+\d{2,4}|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "number": re.compile(r"[-+]?[$€£]?\d+(?:[ ,.]\d{3})*(?:[.,]\d+)?(?:e[-+]?\d+)? ?[%€]?"),
    "date": re.compile(rf"(?:[^\W\d]{{3,9}},? )?(?:{_DAY})(?:(?:t|,? | at ){_CLOCK})?|{_CLOCK}"),
    "truth": re.compile(r"true|false|yes|no"),
    "address": re.compile(r"<?(?:https?://|www\.)\S+|[^\s@]+@[^\s@]+"),
    "structure": re.compile(r'\{\s*".*|\[\s*[{"].*', re.DOTALL),
    "code": re.compile(r"(?=.*\d)[!-~]+"),
}
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’)]*$")


def word_count(cell: str) -> int:
    """Of the cell's opening. Two Chinese or Japanese characters count as a word."""
    return len(_WORD.findall(cell[:_OPENING]))


def ends_sentence(cell: str) -> bool:
    return bool(_SENTENCE_END.search(cell[-10:]))


def kind_of(cell: str) -> Kind:
    opening = cell[:_OPENING].strip().lower()
    if not opening or opening in MISSING:
        return "empty"
    for kind, pattern in _PATTERNS.items():
        if pattern.fullmatch(opening):
            return kind
    enough = _SENTENCE_WORDS if ends_sentence(cell.rstrip()) else PROSE_WORDS
    return "prose" if word_count(opening) >= enough else "phrase"


def plain(cell: str) -> str:
    """One spelling for a value that is compared with others: `1.0` is `1`, and case is ignored."""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell.strip()).casefold()


@dataclass(frozen=True)
class Profile:
    """One column. Each measure is computed when it is first asked for."""

    name: str
    cells: Sequence[str]  # in the order of the rows, blank ones included

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def values(self) -> frozenset[str]:
        return frozenset(map(plain, self.filled))

    @cached_property
    def _judged(self) -> list[str]:
        return self.filled[:: len(self.filled) // _JUDGED + 1]

    @cached_property
    def _kinds(self) -> Counter[Kind]:
        return Counter(kind for kind in map(kind_of, reversed(self._judged)) if kind != "empty")

    @property
    def kind(self) -> Kind:
        """The commonest. In a tie the lower rows win, as the upper ones may be headings."""
        return self._kinds.most_common(1)[0][0] if self._kinds else "empty"

    def share(self, *kinds: Kind) -> float:
        """Of the cells that hold something, those of these kinds."""
        return sum(self._kinds[kind] for kind in kinds) / max(1, self._kinds.total())

    @cached_property
    def mean_words(self) -> float:
        return sum(map(word_count, self._judged)) / max(1, len(self._judged))

    @property
    def fullness(self) -> float:
        return len(self.filled) / max(1, len(self.cells))

    @property
    def variety(self) -> float:
        """1 where no value recurs, and near 0 where a few labels do."""
        return len(self.values) / max(1, len(self.filled))

    @property
    def is_unique(self) -> bool:
        """Whether every row has a value of its own."""
        return len(self.values) == len(self.cells) > 0

    @cached_property
    def sentences(self) -> float:
        """The share of cells that read as running text, and not as a list or a reference."""
        return sum(map(_is_running_text, self._judged)) / max(1, len(self._judged))

    def refers_to(self, other: "Profile") -> float:
        """The share of filled cells that hold a value of the other column, as a parent's id does.

        A copy of the other column refers to nothing.
        """
        pairs = zip(self.cells, other.cells, strict=True)
        if all(plain(own) == plain(theirs) for own, theirs in pairs if own):
            return 0
        return sum(plain(cell) in other.values for cell in self.filled) / len(self.filled)

    def determines(self, other: "Profile") -> bool:
        """Whether each value goes with one value of the other, as a subtopic does with a topic."""
        pairs = {pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)}
        return len(pairs) == len(dict(pairs))


def _is_running_text(cell: str) -> bool:
    """Lists of names or keywords, and citations, are dense with separators and digits."""
    opening = cell[:_OPENING]
    words = word_count(opening)
    breaks = len(re.findall(r"[;|]|, (?=[A-Z])|(?<!\S)[^\s\d]*+\d\S*", opening))
    if "," in opening and opening.istitle():
        return False
    return words > 1 and 3 * breaks < words and kind_of(cell) in ("phrase", "prose")


def profile_columns(records: Iterable[Mapping[str, str]]) -> dict[str, Profile]:
    """By name, in the table's order. Give a sample of a table that may be large."""
    rows = list(records)
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: Profile(name, [row.get(name, "") for row in rows]) for name in names}
