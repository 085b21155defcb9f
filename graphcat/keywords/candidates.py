"""A document's most telling words and phrases."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from graphcat.keywords.focus import USUAL_FOCUS
from graphcat.keywords.lexicon import Lexicon, is_presentable
from graphcat.text.index import Index
from graphcat.text.words import common_words, is_major, spell

CANDIDATES = 7  # more makes a richer network, but its rarest members then crowd the sequence
FEW_CANDIDATES = 5  # in a small collection, where hit counts say too little to choose by
RARE = 30  # hits at which a keyword gets half of its weight; fewer lets in names and slips
FOCUS = 1.2  # the power of a word's focus; more favours jargon over the document's own emphasis
OPENING_TOKENS = 12  # the title or first words count double
SMALL_COLLECTION = 300  # below this, a word seen once is more often a topic than a typo


@dataclass(frozen=True)
class Candidate:
    key: str
    name: str
    hits: int
    weight: float


def candidates(index: Index, row: int, lexicon: Lexicon, language: str) -> list[Candidate]:
    span = index.span(row)
    terms = [index.terms[term] for term in index.stream[span].tolist()]
    times: Counter[str] = Counter()
    first: dict[str, int] = {}
    for at, key in _keywords(terms, lexicon):
        times[key] += 1
        first.setdefault(key, at)
    # Once "space shuttle" has been said, "shuttle" means it too.
    for phrase in sorted((key for key in times if " " in key), key=lambda key: (-times[key], key)):
        for word in phrase.split():
            if times[word] <= 2 * times[phrase] + 1:
                times[phrase] += times.pop(word, 0)

    common, found = common_words(language), []
    for key, count in times.items():
        if (known := lexicon.row.get(key)) is not None:
            name, hits, focus = lexicon.names[known], lexicon.hits[known], lexicon.focus[known]
        else:
            word = index.words[index.tokens[span.start + first[key]]]
            name, hits, focus = spell([word]), 1, USUAL_FOCUS
        if " " not in key and (name.lower() in common or not is_presentable(name)):
            continue
        if hits + count < 4 and lexicon.size >= SMALL_COLLECTION:
            continue
        weight = _weight(count + (first[key] < OPENING_TOKENS), hits, focus, lexicon.size)
        found.append(Candidate(key, name, hits, weight * _form(name, hits, language)))
    found.sort(key=lambda candidate: (-candidate.weight, candidate.key))
    return _distinct(found, CANDIDATES if lexicon.size >= SMALL_COLLECTION else FEW_CANDIDATES)


def _weight(count: int, hits: int, focus: float, size: int) -> float:
    """tf-idf, with two repairs for showing to people.

    Great rarity earns nothing, being mostly names and slips. And words whose documents are alike
    beat words that turn up anywhere.
    """
    rarity = math.log((size + 1) / hits) * hits / (hits + min(RARE, size / 200))
    return (1 + math.log(count)) * rarity * focus**FOCUS


def _form(name: str, hits: int, language: str) -> float:
    """Phrases read best, and nouns better than verbs. With few hits to go by, long words win."""
    if " " in name:
        return 1.4
    if name.isupper():
        return 1
    verbal = language == "en" and name.endswith(("ed", "ly")) and not name.endswith("eed")
    return (0.6 if verbal else 1) * (min(len(name), 10) / 6) ** (1 / (1 + hits))


def _keywords(terms: list[str], lexicon: Lexicon) -> Iterator[tuple[int, str]]:
    """Each keyword and where it starts, taking the longest known phrase."""
    known, at = lexicon.row, 0
    terms = [*terms, "", ""]
    while at < len(terms) - 2:
        key, length = terms[at], 1
        if is_major(key):
            pair, following = f"{key} {terms[at + 1]}", f"{terms[at + 1]} {terms[at + 2]}"
            if (triple := f"{key} {following}") in known:
                key, length = triple, 3
            elif pair in known and (
                following not in known
                or lexicon.hits[known[pair]] >= lexicon.hits[known[following]]
            ):
                key, length = pair, 2
            yield at, key
        at += length


def _distinct(ranked: list[Candidate], limit: int) -> list[Candidate]:
    """The best few, less any that is a part or an extension of a better one."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        words = set(candidate.key.split())
        if not any(words <= (o := set(other.key.split())) or o <= words for other in chosen):
            chosen.append(candidate)
            if len(chosen) == limit:
                break
    return chosen
