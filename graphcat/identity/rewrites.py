"""What to do when a known id or path comes with another text."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from graphcat.documents.finding import STANDARD_INPUT
from graphcat.errors import InputError
from graphcat.identity.catalog import Catalog, Source
from graphcat.identity.pairing import Pair, likeness_of
from graphcat.identity.records import Incoming

_FEW = 5  # within one file or folder, fewer rewritten texts than this are taken to be edits
_CONTEXT = 50  # other stored documents, read to learn their boilerplate
_LARGE = 5000  # a source of this size is not fetched only for that


class IdsTaken(InputError):
    """A table's ids are those of other documents, which came from `place`."""

    def __init__(self, cause: str, remedy: str = "", place: str = "") -> None:
        super().__init__(f"{cause} {remedy}".rstrip())
        self.cause, self.place = cause, place


@dataclass(frozen=True)
class Consent:
    """What the user has said of texts that differ from the stored ones."""

    replace: bool = False  # they are other documents, which take the old ones' places
    edited: bool = False  # they are the same documents, however much has changed


def judge_rewrites(
    catalog: Catalog,
    name: str,
    pairs: Sequence[Pair],
    agreeing: Counter[Source],
    rows: Sequence[Incoming],
    consent: Consent,
) -> list[Pair]:
    """Marks the pairs whose texts are unrelated, or refuses them. Returns the pairs to apply.

    `agreeing` counts the documents of each source that came with the text that they had.
    """
    if consent.edited or not pairs:
        return list(pairs)
    slots = [pair.slot for pair in pairs]
    source = slots[0].now.source
    others = (
        catalog.in_source(source) if catalog.size(source) < _LARGE else catalog.by_source[source]
    )
    old = catalog.openings(list(dict.fromkeys([*slots, *islice(others, _CONTEXT)])))
    likeness = likeness_of(catalog, old, rows)
    shared, unrelated, cut = Counter(agreeing), Counter[Source](), 0
    rewritten = set()
    for pair, before in zip(pairs, old, strict=False):
        row, slot, after = pair.row, pair.slot, catalog.opening(pair.row)
        if row.has_text and before.text:
            texts = before.text, after.text
            cut += row.sketch.length < slot.now.length and after.text.rstrip(".… ") in before.text
        elif before.title and after.title:
            texts = before.title, after.title
        else:
            continue
        shared[source_of(pair)] += 1
        is_back = slot.stored and slot.stored.body == row.sketch.body
        if not is_back and not likeness.is_edit(*texts):
            unrelated[source_of(pair)] += 1
            rewritten.add(row)
    layout = rows[0].layout
    if layout and not (consent.replace or layout.text_is_stated) and 1 < cut > shared.total() / 2:
        raise InputError(
            f"{name}: its texts are only parts of the stored ones. Name the missing --text-column "
            "or --file-column, keep the texts with --columns-only, or shorten them with --edited."
        )
    foreign = {source for source, count in unrelated.items() if 2 * count > shared[source]}
    for source in [] if consent.replace else sorted(foreign):
        if not layout and shared[source] >= _FEW:
            raise InputError(
                f"{name}: most files have the names of quite different stored documents. Overwrite "
                "those with --replace, or add --edited if they are the same documents."
            )
        own = source == rows[0].sketch.source and source[1] != STANDARD_INPUT
        if layout and (not own or shared[source] >= _FEW or any(s.updates for s in slots)):
            prefix = f" --id-prefix {shlex.quote(layout.id_prefix)}" * bool(layout.id_prefix)
            raise IdsTaken(
                f"{name}: its ids are those of quite different documents from {source[1]}.",
                f"Keep both with {'another ' * bool(prefix)}--id-prefix for this table alone, or "
                f"overwrite them with --replace{prefix}. If they are the same "
                "documents, add --edited, or --columns-only to keep their texts.",
                source[0],
            )
    kept = []
    for pair in pairs:
        row, slot = pair.row, pair.slot
        if row in rewritten and (row.has_text or not slot.now.length):
            slot.rewritten, row.replaces = True, source_of(pair) in foreign
        elif source_of(pair) in foreign and not row.has_text:
            continue  # its columns are those of another document, whose text it does not hold
        kept.append(pair)
    return kept


def source_of(pair: Pair) -> Source:
    """The files of a folder are judged together, as the rows of a table are."""
    return pair.slot.now.source if pair.row.layout else ("", "")
