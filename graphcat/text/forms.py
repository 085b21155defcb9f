"""The forms of a word, for searching an index that holds words as they were written."""

from functools import cache, lru_cache
from itertools import chain

from graphcat.text.words import Analyzer, common_words, is_major

_LONGEST_ENDING = 6
# Those of Porter's stemmer that common words, being seldom nouns, may lack.
_ENGLISH = """ability able ably al ally ance ancy ant ate ated ating ation ational ative ator ement
ence ency ent ful fully fulness ible ical ication ing ingly ion ional ism ities ity ive iveness
ization ize ized izing ment ness ous ously ousness ying"""


@lru_cache(2000)
def forms_of(word: str, language: str) -> tuple[str, ...]:
    """Spellings with the word's stem. A stemmer cannot be run backwards, so endings are tried.

    Many of them are no real words, and those match nothing.
    """
    term = Analyzer(language).term
    if not is_major(stem := term(word)):
        return (word,)
    starts = {word, word[: len(stem)], stem, stem[:-1], stem + stem[-1]}
    tried = (start + ending for start in starts for ending in _endings(language))
    shorter = (word[:size] for size in range(1, len(word) + 1))
    found = {form for form in chain(tried, shorter) if term(form) == stem}
    plurals = (form + letter for form in found for letter in _letters(language))
    return tuple(sorted(found | {form for form in plurals if term(form) == stem}))


@cache
def _letters(language: str) -> frozenset[str]:
    return frozenset(filter(str.isalpha, "".join(common_words(language)).lower()))


@cache
def _endings(language: str) -> frozenset[str]:
    """Any of one or two letters, and the longer ones that the language's common words have."""
    letters, words = ["", *_letters(language)], filter(str.isalpha, common_words(language))
    longer = (word[-size:] for word in words for size in range(3, _LONGEST_ENDING + 1))
    short = (one + other for one in letters for other in letters)
    return frozenset(chain(short, longer, _ENGLISH.split() * (language == "en")))
