"""The documents whose words stand for a collection: all of them, or a sample of a large one.

The sample is the texts with the smallest hashes, so it does not depend on their order, and one
more document seldom changes it.
"""

import heapq
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import TypeVar

MOST = 50_000  # documents; more give rare categories better pages, and take more memory
CHARACTERS = 20_000_000  # of long documents, fewer are taken
FEWEST = 10_000  # but never fewer than these, which the default method's own sample is drawn from

_Document = TypeVar("_Document")


def basis_of(
    documents: Iterable[_Document], facts: Callable[[_Document], tuple[str, int]]
) -> list[_Document]:
    """`facts` gives a text's hash and length. Of equal texts, a sample holds the first."""
    everything: list[_Document] = []
    distinct: dict[str, _Document] = {}
    count = characters = 0
    for count, document in enumerate(documents, 1):
        text_hash, length = facts(document)
        characters += length
        if count <= MOST:
            everything.append(document)
        distinct.setdefault(text_hash, document)
        if len(distinct) > 2 * MOST:
            distinct = {key: distinct[key] for key in heapq.nsmallest(MOST, distinct)}
    if count <= FEWEST or (count <= MOST and characters <= CHARACTERS):
        return everything
    drawn = [distinct[key] for key in sorted(distinct)[:MOST]]
    fitting = sum(total <= CHARACTERS for total in accumulate(facts(d)[1] for d in drawn))
    return drawn[: max(FEWEST, fitting)]
