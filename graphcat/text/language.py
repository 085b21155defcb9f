"""Which language a collection is in."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from graphcat.errors import InputError

SAMPLE, OPENING = 300, 1500  # documents, and characters of each, that are enough to tell
_LOADING = threading.Lock()
_SURE = 0.9
_LATIN_END = "\u024f"
_SHORTEST = 4  # words; less is a name or a code more often than a language
_MIXED = 0.1  # with this share of other languages, an English-only model would fail too many


@dataclass(frozen=True)
class Language:
    code: str
    mixed: bool = False  # mainly English, with a good deal that is not


def language_code(given: str) -> str:
    """`de`, from `de`, `DE` or `de-AT`."""
    import stopwordsiso

    code = given.lower().replace("_", "-").split("-")[0]
    if not stopwordsiso.has_lang(code):
        known = " ".join(sorted(stopwordsiso.langs()))
        raise InputError(f"Unknown language '{given}'. Use one of: {known}.")
    return code


def load_identifier() -> Any:
    with _LOADING:
        return _identifier()


@cache
def _identifier() -> Any:
    import stopwordsiso
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(sorted(set(identifier.labels) & set(stopwordsiso.langs())))
    return identifier


def foreign_language(words: Sequence[str]) -> str | None:
    """The language of a text that is surely not English. Lists of names are in none."""
    from graphcat.text.words import stop_words

    lower = [word.lower() for word in words]
    in_other_script = 2 * sum(word[0] > _LATIN_END for word in lower) > len(lower)
    has_english = sum(map(stop_words("en").__contains__, lower)) >= len(lower) / 4
    if not in_other_script and (has_english or len(lower) <= _SHORTEST):
        return None
    said = Counter(code for word in lower for code in _languages_by_word().get(word, ()))
    in_prose = {code for code, times in said.items() if times >= len(lower) / 5}
    if not (in_other_script or in_prose):  # so the identifier, which is slow to load, need not be
        return None
    code, probability = load_identifier().classify(" ".join(lower))
    if in_other_script:
        likeliest = load_identifier().rank(" ".join(lower))[: 1 if probability >= _SURE else 2]
        return " or ".join(code for code, _ in likeliest)
    return code if probability >= _SURE and code in in_prose else None


@cache
def _languages_by_word() -> dict[str, list[str]]:
    """The common words of other languages than English."""
    import stopwordsiso

    found, english = defaultdict(list), stopwordsiso.stopwords("en")
    for code in stopwordsiso.langs():
        for word in stopwordsiso.stopwords(code) - english:
            found[word].append(code)
    return found


def language_chances(text: str, candidates: Iterable[str]) -> dict[str | None, float]:
    """The chance that the text is in each, best first. None stands for any other language."""
    opening = text.strip()[: 4 * OPENING].lower()
    found, has_words = dict(load_identifier().rank(opening)), any(map(str.isalpha, opening))
    chances: dict[str | None, float] = {}
    for code in candidates:
        if code.lower() not in found:
            raise InputError(f"Unknown language '{code}'. Use one of: {' '.join(sorted(found))}.")
        chances[code.lower()] = round(float(found[code.lower()]), 4) * has_words
    chances[None] = round(max(0.0, 1 - sum(chances.values())), 4)
    return dict(sorted(chances.items(), key=lambda pair: -pair[1]))


def detect_language(texts: Iterable[str]) -> Language:
    """Give it the openings of `SAMPLE` documents."""
    return _main_language(tuple(text.lower() for text in texts))


@lru_cache(1)  # a first `run` asks before it has stored the texts, and again afterwards
def _main_language(samples: Sequence[str]) -> Language:
    identifier = load_identifier()
    votes: Counter[str] = Counter()
    for sample in samples:
        code, probability = identifier.classify(sample)
        if probability >= _SURE and (len(sample.split()) >= _SHORTEST or not sample.isascii()):
            votes[code] += 1
    if 4 * votes.total() < len(samples):  # texts too short to tell singly may tell together
        code, probability = identifier.classify(" ".join(samples)[:5000])
        return Language(code if probability >= _SURE else "en")
    main = max(sorted(votes), key=votes.__getitem__, default="en")
    return Language(main, main == "en" and votes.total() - votes[main] > _MIXED * len(samples))
