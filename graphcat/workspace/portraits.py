"""What a category's documents are like: their keywords, some examples, and quotes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graphcat.embedding.encoder import Encoder
from graphcat.methods.profiles import topic_of
from graphcat.overview import UNTAGGED_SHOWN, Example, Portrait
from graphcat.quotes import OPENING, Quote, choose_quotes
from graphcat.store import documents, features, keywords, snapshots, tags
from graphcat.text.html import readable
from graphcat.workspace.quoting import Quoter
from graphcat.workspace.snapshot import Snapshot

_SHOWN = 3  # documents at each end of a category
_KEYWORDS, _UNTAGGED_KEYWORDS = 10, 25
_KEYWORD_DOCUMENTS = 300  # of a category, spread over it, whose keywords are counted
_QUOTED_DOCUMENTS = 60


class Members(NamedTuple):
    """Rows of the snapshot, the surest first."""

    rows: np.ndarray
    confidences: np.ndarray

    def at(self, found: Snapshot, part: slice) -> dict[str, float]:
        ids = (found.ids[row] for row in self.rows[part].tolist())
        return dict(zip(ids, self.confidences[part].tolist(), strict=True))


def portraits(
    found: Snapshot, where: Sequence[str], categories: Sequence[str | None], *, quoted: bool = False
) -> dict[str | None, Portrait]:
    """None stands for the untagged documents. The quotes go by words, so that no model runs."""
    members, path = dict(_members(found, where, categories)), found.taxonomy.path
    ends = {
        id: (
            them.at(found, slice(_SHOWN if id else UNTAGGED_SHOWN)),
            them.at(found, slice(-1, max(_SHOWN, len(them.rows) - _SHOWN) - 1, -1)) if id else {},
        )
        for id, them in members.items()
    }
    wanted = {id for pair in ends.values() for end in pair for id in end}
    read = {result.id: result for result in tags.results(found.db, found.taxonomy.name, wanted)}

    def examples(end: Mapping[str, float]) -> list[Example]:
        results = (read[id] for id in end if id in read)
        return [
            Example(r.id, r.title or r.opening, end[r.id], path.get(r.guess or ""), r.keywords)
            for r in results
        ]

    words = category_keywords(found, members, is_whole=not where)
    drawn = {id: Portrait(words[id], examples(a), examples(b)) for id, (a, b) in ends.items()}
    if quoted:
        _add_quotes(found, members, drawn)
    return drawn


def category_keywords(
    found: Snapshot, members: Mapping[str | None, Members], *, is_whole: bool
) -> dict[str | None, list[str]]:
    """Each category's own keywords. Of part of it, those that occur there, and then its commonest.

    With no keywords stored, they are the words that were learnt.
    """
    own = keywords.of_categories(found.db, found.taxonomy.name, list(filter(None, members)))
    chosen: dict[str | None, list[str]] = {
        id: own[id][:_KEYWORDS] for id in own if own[id] and is_whole
    }
    samples = {
        id: them.at(found, slice(None, None, len(them.rows) // _KEYWORD_DOCUMENTS + 1))
        for id, them in members.items()
        if id not in chosen
    }
    sequences = snapshots.keyword_sequences(found.db, sorted(set().union(*samples.values())))
    for id, sample in samples.items():
        counts = Counter(word for document in sample for word in sequences.get(document, ()))
        ranked = [*filter(counts.get, own.get(id or "", ())), *(w for w, _ in counts.most_common())]
        chosen[id] = list(dict.fromkeys(ranked))[: _KEYWORDS if id else _UNTAGGED_KEYWORDS]
    if bare := [id for id, words in chosen.items() if id and not words]:
        learnt = features.propagated(found.db, found.taxonomy, _KEYWORDS, bare)
        chosen |= {id: [name for _, name, _ in terms] for id, terms in learnt.items()}
    return chosen


def quotes(
    found: Snapshot, where: Sequence[str], category: str, limit: int, encoder: Encoder
) -> list[Quote]:
    ((_, members),), taxonomy = _members(found, where, [category]), found.taxonomy
    surest = members.at(found, slice(max(_QUOTED_DOCUMENTS, 3 * limit)))
    texts = documents.openings(found.db, list(surest), OPENING)
    about = list[str]()
    for id in [category, *taxonomy.children[category]]:
        topic = topic_of(taxonomy, id)
        about += filter(None, [topic.name, topic.description, *taxonomy[id].examples])
    return choose_quotes([(d, surest[d.id]) for d in texts], about, encoder, limit)


def _members(
    found: Snapshot, where: Sequence[str], categories: Sequence[str | None]
) -> Iterator[tuple[str | None, Members]]:
    chosen, column = found.chosen(where), found.taxonomy.column
    is_asked = np.isin(found.rolled_up.categories, [column[id] for id in categories if id])
    kept = found.rolled_up.only(is_asked & chosen[found.rolled_up.rows])
    kept = kept.only(np.lexsort((-kept.confidences, kept.categories)))
    for id in categories:
        if id:
            part = slice(*np.searchsorted(kept.categories, [column[id], column[id] + 1]))
            yield id, Members(kept.rows[part], kept.confidences[part])
        else:
            rows = np.setdiff1d(np.flatnonzero(chosen & found.classified), found.tags.rows)
            yield id, Members(rows, np.zeros(len(rows)))


def _add_quotes(
    found: Snapshot, members: Mapping[str | None, Members], drawn: Mapping[str | None, Portrait]
) -> None:
    """From the surest documents after the examples, where there are enough."""
    quoter = Quoter(found.db, found.taxonomy)
    for id, them in members.items():
        if id:
            start = min(_SHOWN, max(0, len(them.rows) - _SHOWN))
            sure = them.at(found, slice(start, start + _SHOWN))
            texts = documents.openings(found.db, list(sure), OPENING)
            said = {quoter.quote(d.title, readable(d.text), id): d.id for d in texts}
            drawn[id].quotes = [
                Quote(id=source, quote=quote, confidence=sure[source])
                for quote, source in said.items()
                if quote
            ]
