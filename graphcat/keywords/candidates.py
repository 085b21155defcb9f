"""A document's most telling words and phrases."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from graphcat.keywords.lexicon import Lexicon, is_presentable
from graphcat.text.index import Index
from graphcat.text.words import common_words, is_major, spell

CANDIDATES = 8  # more makes a richer network, but its rarest members then crowd the sequence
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
            name, hits, repeats = lexicon.names[known], lexicon.hits[known], lexicon.repeats[known]
        else:
            name, hits, repeats = spell([index.words[index.tokens[span.start + first[key]]]]), 1, 1
        if " " not in key and (name.lower() in common or not is_presentable(name)):
            continue
        if hits + count < 4 and lexicon.size >= SMALL_COLLECTION:
            continue
        weight = _weight(count + (first[key] < OPENING_TOKENS), hits, repeats, lexicon.size)
        found.append(Candidate(key, name, hits, weight * (1.3 if " " in key else 1)))
    return _distinct(sorted(found, key=lambda candidate: (-candidate.weight, candidate.key)))


def _weight(count: int, hits: int, repeats: float, size: int) -> float:
    """tf-idf, with two repairs for showing to people.

    Great rarity earns nothing, being mostly names and slips. And words that documents tend to
    repeat, as they do their subject, beat words that are rare but said in passing.
    """
    rarity = math.log((size + 1) / hits) * hits / (hits + min(4, size / SMALL_COLLECTION))
    burstiness = (repeats * hits + 2.4) / (hits + 2)
    return (1 + math.log(count)) * rarity * min(burstiness, 2.5) ** 0.5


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


def _distinct(ranked: list[Candidate]) -> list[Candidate]:
    """The best few, less any that is a part or an extension of a better one."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        words = set(candidate.key.split())
        if not any(words <= (o := set(other.key.split())) or o <= words for other in chosen):
            chosen.append(candidate)
            if len(chosen) == CANDIDATES:
                break
    return chosen
