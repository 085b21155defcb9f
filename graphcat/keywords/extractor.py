"""From a text's words to its keyword network and sequence."""

from graphcat.corpus.index import Index
from graphcat.keywords.candidates import Candidate, Candidates
from graphcat.keywords.lexicon import Lexicon
from graphcat.keywords.network import Edge, build_network
from graphcat.options import KeywordOptions
from graphcat.rounding import two_figures
from graphcat.sources import Source


class KeywordExtractor:
    """`counts` is where hits are counted, if not in the collection that gave the lexicon."""

    def __init__(
        self, lexicon: Lexicon, language: str, options: KeywordOptions, counts: Source | None = None
    ) -> None:
        self.lexicon, self.language, self.options, self.counts = lexicon, language, options, counts
        self._candidates = Candidates(lexicon, language)

    def networks(self, index: Index) -> list[tuple[list[Candidate], list[Edge]]]:
        found = self._candidates.of_each(index)
        if self.counts:
            names = sorted({candidate.name for group in found for candidate in group})
            hits = dict(zip(names, self.counts.count([((n,),) for n in names]), strict=True))
            found = [[c._replace(hits=hits[c.name]) for c in g if hits[c.name]] for g in found]
        # With the size rounded, one more document leaves most networks as they are.
        size = self.counts.size() if self.counts else int(two_figures(self.lexicon.size))
        return [(g, build_network({c.key: c.hits for c in g}, size, self.options)) for g in found]

    def sequences(self, index: Index) -> list[list[str]]:
        """Each text's keywords, as people would spell them."""
        from graphcat.keywords.sequences import sequences_of  # networkx is slow to load

        networks = self.networks(index)
        names = [{candidate.key: candidate.name for candidate in group} for group, _ in networks]
        ranked = sequences_of([(keys, n[1]) for keys, n in zip(names, networks, strict=True)])
        return [[name[key] for key in r.sequence] for name, r in zip(names, ranked, strict=True)]
