"""A document's most telling words and phrases."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graphcat.corpus.index import Index
from graphcat.keywords.boilerplate import is_boilerplate
from graphcat.keywords.focus import USUAL_FOCUS
from graphcat.keywords.lexicon import Lexicon, is_presentable
from graphcat.text.words import BREAK, common_words, spell

CANDIDATES = 7  # more makes a richer network, but its rarest members then crowd the sequence
FEW_CANDIDATES = 5  # in a small collection, where hit counts say too little to choose by
RARE = 30  # hits at which a keyword gets half of its weight; fewer lets in names and slips
FOCUS = 1.2  # the power of a word's focus; more favours jargon over the document's own emphasis
OPENING_TOKENS = 12  # the title or first words count double
SMALL_COLLECTION = 300  # below this, a word seen once is more often a topic than a typo


class Candidate(NamedTuple):
    key: str
    name: str
    hits: int
    weight: float


class Candidates:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self.lexicon, self.language = lexicon, language
        self._common, self._stop_keys = common_words(language), set(lexicon.stop_keys)
        self._known: dict[str, Candidate | None] = {}
        self._starts = {key.partition(" ")[0] for key in lexicon.keys if " " in key}

    def of_each(self, index: Index) -> list[list[Candidate]]:
        """Best first. Boilerplate gives keywords only to a text that has nothing else."""
        terms = [index.number.get(term, -1) for term in self.lexicon.boilerplate_terms]
        is_repeated = is_boilerplate(index, self.lexicon.boilerplate) | np.isin(index.stream, terms)
        own = np.where(is_repeated, index.number[BREAK], index.stream)
        spans = map(index.span, range(len(index)))
        return [
            self._of(index, span, own[span]) or self._of(index, span, index.stream[span])
            for span in spans
        ]

    def _of(self, index: Index, span: slice, stream: np.ndarray) -> list[Candidate]:
        terms = [index.terms[term] for term in stream.tolist()] + ["", ""]
        times: dict[str, int] = {}
        first: dict[str, int] = {}
        for at, key in self._keywords(terms, np.flatnonzero(index.major[stream]).tolist()):
            times[key] = times.get(key, 0) + 1
            first.setdefault(key, at)
        # Once "space shuttle" has been said, "shuttle" means it too.
        for phrase in sorted((k for k in times if " " in k), key=lambda key: (-times[key], key)):
            for word in phrase.split():
                if times.get(word, 0) <= 2 * times[phrase] + 1:
                    times[phrase] += times.pop(word, 0)

        small, found = self.lexicon.size < SMALL_COLLECTION, []
        for key, count in times.items():
            if key in self.lexicon.row:
                once = self._from_lexicon(key)
            elif small or count > 2:
                word = index.words[index.tokens[span.start + first[key]]]
                once = self._said_once(key, spell([word]), 1, USUAL_FOCUS)
            else:
                continue
            if once and (small or once.hits + count > 3):
                emphasis = 1 + math.log(count + (first[key] < OPENING_TOKENS))
                found.append((-once.weight * emphasis, key, once))
        ranked = (once._replace(weight=-weight) for weight, _, once in sorted(found))
        return _distinct(ranked, FEW_CANDIDATES if small else CANDIDATES)

    def _from_lexicon(self, key: str) -> Candidate | None:
        if key not in self._known:
            lexicon, row = self.lexicon, self.lexicon.row[key]
            facts = lexicon.names[row], lexicon.hits[row], lexicon.focus[row]
            self._known[key] = self._said_once(key, *facts)
        return self._known[key]

    def _said_once(self, key: str, name: str, hits: int, focus: float) -> Candidate | None:
        """The keyword with the weight of one mention, unless it is not fit to show."""
        if " " not in key and (name.lower() in self._common or not is_presentable(name)):
            return None
        stems = key.split()
        if not self._stop_keys.isdisjoint([key, *stems, *map(" ".join, pairwise(stems))]):
            return None
        weight = _weight(hits, focus, self.lexicon.size) * _form(name, hits, self.language)
        return Candidate(key, name, hits, weight)

    def _keywords(self, terms: list[str], major: list[int]) -> Iterator[tuple[int, str]]:
        """Each keyword and where it starts, taking the longest known phrase."""
        known, hits, end = self.lexicon.row, self.lexicon.hits, 0
        for at in major:
            if at < end:
                continue
            key = terms[at]
            if key in self._starts:
                pair, following = f"{key} {terms[at + 1]}", f"{terms[at + 1]} {terms[at + 2]}"
                if (triple := f"{key} {following}") in known:
                    key, end = triple, at + 3
                elif pair in known and (
                    following not in known or hits[known[pair]] >= hits[known[following]]
                ):
                    key, end = pair, at + 2
            yield at, key


def _weight(hits: int, focus: float, size: int) -> float:
    """Rarity, with two repairs for showing to people.

    Great rarity earns nothing, being mostly names and slips. And words whose documents are alike
    beat words that turn up anywhere.
    """
    rarity = math.log((size + 1) / hits) * hits / (hits + min(RARE, size / 200))
    return rarity * focus**FOCUS


def _form(name: str, hits: int, language: str) -> float:
    """Phrases read best, and nouns better than verbs. With few hits to go by, long words win."""
    if " " in name:
        return 1.4
    if name.isupper():
        return 1
    if len(name) <= 3:  # as often an abbreviation as a word
        return 0.7
    verbal = language == "en" and name.endswith(("ed", "ly")) and not name.endswith("eed")
    return (0.6 if verbal else 1) * (min(len(name), 10) / 6) ** (1 / (1 + hits))


def _distinct(ranked: Iterable[Candidate], limit: int) -> list[Candidate]:
    """The best few, less any that is a part or an extension of a better one."""
    chosen: list[Candidate] = []
    for candidate in ranked:
        words = _roots(candidate)
        if not any(words <= (o := _roots(other)) or o <= words for other in chosen):
            chosen.append(candidate)
            if len(chosen) == limit:
                break
    return chosen


def _roots(candidate: Candidate) -> set[str]:
    """Stems cut short, as the stemmer keeps "equilibria" and "equilibrium" apart."""
    return {stem[:6] for stem in candidate.key.split()}
