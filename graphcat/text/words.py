"""Splitting text into words, and words into the terms that graphcat counts."""

import re
from collections.abc import Iterator
from functools import cache

import Stemmer

BREAK = ""  # the term of punctuation: no phrase crosses it
MINOR = "_"  # marks stop words and numbers: they can be searched for, but carry no weight

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = f"(?:[^\\W_{_IDEOGRAPHS}]+|[\u0300-\u036f\u0900-\u0963\u0970-\u0eff])"
_WORD = re.compile(
    # Trying a space and a plain word first finds the same words in a third of the time.
    r" ?+([A-Za-z]++(?=[ ,])"
    r"|(?i:and/or)\b|(?:[A-Z]\.){2,}|[A-Za-z]{1,2}&[A-Za-z]{1,2}\b|[A-Za-z](?:\+\+|#)(?!\w)"
    rf"|(?<!\S)\.NET\b|{_LETTER}++(?:['’]{_LETTER}++)?(?:-(?=\w))?|[{_IDEOGRAPHS}]"
    r"|\n[ \t]*\n|[^\w\s]+)"
)
_SHOUTING = re.compile(r"[A-Z](?<!\w.)[A-Z]+(?:[^\w\n]{1,3}[A-Z0-9]+\b){3,}")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|un)'")

# Function words only. The usual English lists also drop "interest", "system" and "computer",
# which are topics.
_ENGLISH = """a about above across after again against all almost along already also although
always am among an and another any anyone anything are aren't around as at be because been before
being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
don't done down during each either else etc even ever every few for from further get gets got had
hadn't has hasn't have haven't having he he'd he'll her here hers herself him himself his how
however i i'd i'll i'm i've if in into is isn't it its itself just least less let like many may
maybe me might more most much must my myself neither no nor not now of off often on once one only
onto or other others our ours ourselves out over own per perhaps quite rather really s said same say
says shall she she'd she'll should shouldn't since so some someone something still such t than that
the their theirs them themselves then there therefore these they they'd they'll they're they've this
those though through thus to too toward towards under until up upon us very via was wasn't we we'd
we'll we're we've well were weren't what when where whether which while who whom whose why will with
within without won't would wouldn't yes yet you you'd you'll you're you've your yours yourself"""


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(_ENGLISH.split()) if language == "en" else common_words(language)


@cache
def common_words(language: str) -> frozenset[str]:
    """A wide list of words that say little on their own."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def split(text: str) -> list[str]:
    """Words and punctuation as written. A word before a hyphen keeps the hyphen."""
    return _WORD.findall(_calmed(text))


def placed_words(text: str) -> Iterator[tuple[str, int, int]]:
    """The same, each with its start and its end in the text."""
    return ((found[1], *found.span(1)) for found in _WORD.finditer(_calmed(text)))


def _calmed(text: str) -> str:
    return _SHOUTING.sub(lambda run: run[0].lower(), text)


def spell(words: list[str]) -> str:
    """Join what `split` parted."""
    joined = "".join(w if w.endswith("-") or "\u3040" <= w <= "\u9fff" else w + " " for w in words)
    return re.sub("['’]s$", "", joined.rstrip(" -"))


def is_major(term: str) -> bool:
    return term != BREAK and not term.startswith(MINOR)


class Analyzer:
    """Turns one language's words into terms."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self._stop = stop_words(language)
        try:
            self._stem = Stemmer.Stemmer(language, 0).stemWord
        except KeyError:  # Snowball has no stemmer for this language
            self._stem = str

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Analyzer, (self.language,)  # a stemmer cannot be pickled

    def term(self, word: str) -> str:
        if not any(map(str.isalnum, word[:2])):
            return BREAK
        word = word.rstrip("-.").replace("’", "'").removesuffix("'s")
        if word[1:2] == ".":
            word = word.replace(".", "")
        lower = word.lower()
        if self.language in ("fr", "it", "ca"):
            lower = _ELISION.sub("", lower)
        if lower in self._stop:
            is_acronym = word.isupper() and word.isalpha() and 1 < len(word) < 4  # IT, US, WHO
            return word if is_acronym else MINOR + lower
        if lower.isdigit() or len(lower) > 60:
            return MINOR + lower[:60]
        return self._stem(lower)

    def terms(self, text: str) -> list[str]:
        return [term for term in map(self.term, split(text)) if term != BREAK]

    def telling_words(self, text: str) -> list[str]:
        """The words to search for: all but stop words, unless there is nothing else."""
        words = [spell([word]) for word in split(text) if self.term(word) != BREAK]
        return [word for word in words if is_major(self.term(word))] or words
