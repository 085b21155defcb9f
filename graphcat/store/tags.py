"""Tags, guesses and corrections."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import astuple
from typing import Any, NamedTuple

from graphcat.batches import batched
from graphcat.corrections import Correction, Edit, Given, StoredTag
from graphcat.digests import digest
from graphcat.errors import InputError
from graphcat.records import Result
from graphcat.store import documents, tally
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marker import revisions
from graphcat.store.marks import mark_prefix
from graphcat.store.values import plain
from graphcat.taxonomy import Taxonomy
from graphcat.text.html import readable

Tagging = tuple[str | None, list[StoredTag]]  # the guess, and the tags
NO_TAG = "(untagged)"
_LOOKED_UP = 250  # for more documents than this, reading all corrections is quicker


class Edited(NamedTuple):
    before: dict[str, Correction]  # of those of the documents that had any
    changed: dict[str, Correction]
    revisions: tuple[str, str]  # of the answers, before and after


def corrections(
    db: Database, taxonomy: str, ids: Collection[str] | None = None
) -> dict[str, Correction]:
    return _corrections(db.read, taxonomy, ids)


def _corrections(
    run: Callable[..., list[Row]], taxonomy: str, ids: Collection[str] | None
) -> dict[str, Correction]:
    if ids is not None and len(ids) <= _LOOKED_UP:
        return as_corrections(run("corrections_of", taxonomy=taxonomy, ids=list(ids)))
    found = as_corrections(run("read_corrections", taxonomy=taxonomy))
    return found if ids is None else {id: found[id] for id in ids if id in found}


class CorrectionReader:
    """For a pass over many documents, it reads all corrections again only if they have changed."""

    def __init__(self, taxonomy: str) -> None:
        self._taxonomy = taxonomy
        self._kept: tuple[object, dict[str, Correction]] = None, {}

    def of(self, run: Callable[..., list[Row]], ids: Collection[str]) -> Mapping[str, Correction]:
        """Those of these documents, and perhaps of others."""
        if len(ids) <= _LOOKED_UP and not self._kept[0]:
            return _corrections(run, self._taxonomy, ids)
        kept, now = self._kept, revisions(run, "documents", "answers")
        if kept[0] != now:
            kept = self._kept = now, _corrections(run, self._taxonomy, None)
        return kept[1]


def answers_revision(tx: Transaction) -> str:
    return revisions(tx.run, "answers")[0] or ""


def fingerprint(found: Mapping[str, Correction]) -> str:
    return digest({id: correction.stated for id, correction in found.items()})


def as_corrections(rows: list[Row]) -> dict[str, Correction]:
    by_document, given = defaultdict[str, list[Row]](list), {}
    for row in rows:
        edges = by_document[row["id"]]
        if row["given"]:
            about, not_about, only, merged = json.loads(row["given"])
            given[row["id"]] = Given(tuple(about), tuple(not_about), only, tuple(merged))
        else:
            edges.append(row)
    return {
        id: Correction(
            tuple(dict.fromkeys(edge["category"] for edge in edges if edge["about"])),
            tuple(dict.fromkeys(edge["category"] for edge in edges if not edge["about"])),
            any(edge["only"] for edge in edges),
            given.get(id),
        )
        for id, edges in by_document.items()
    }


def write_scored(
    db: Database,
    taxonomy: Taxonomy,
    stamp: str,
    hashes: dict[str, str],
    taggings: Mapping[str, Tagging],
    reader: CorrectionReader,
) -> dict[str, str]:
    """Give documents these tags, all in one transaction. Returns each one's first tag.

    Only the tags that differ are written.
    """
    name = taxonomy.name

    def work(tx: Transaction) -> dict[str, str]:
        # Read here, so that a correction made during a long run stands too.
        corrected = reader.of(tx.run, hashes)
        standing = {
            id: corrected[id].overrule(*taggings[id], taxonomy) if id in corrected else taggings[id]
            for id in sorted(hashes)  # all writers lock documents in this order
        }
        first = {id: taxonomy.path[t[0].id] if t else NO_TAG for id, (_, t) in standing.items()}
        prefix = mark_prefix(name, stamp)
        rows = [(id, [f"{prefix}\t{path}"], hashes[id]) for id, path in first.items()]
        with tally.following(tx, name) as kept:
            (found,) = tx.run("mark_scored", taxonomy=name, prefix=mark_prefix(name), rows=rows)
            changed, outdated, confidences = {}, [], []
            for id, was_scored, of_node, guesses, ranked in found["before"]:
                (guess, now), old = standing[id], _in_order(ranked)
                if of_node or guesses != ([guess] if guess else []) or _named(old) != _named(now):
                    changed[id] = standing[id]
                    outdated += [id] * bool(of_node or guesses or old)
                elif old != now:
                    confidences.append((id, {tag.id: tag.confidence for tag in now}))
                if kept:
                    kept.scored += not was_scored
                    kept.move(taxonomy, old, now)
            if kept:
                kept.is_right = kept.stamp == stamp
            replace_tags(tx, name, changed, outdated)
            if confidences:
                tx.run("set_confidences", taxonomy=name, rows=confidences)
        tx.revise("tags")
        return {id: first[id] for id, *_ in found["before"]}

    return db.transact(work)


def _named(tags: list[StoredTag]) -> list[tuple[str, str]]:
    return [(tag.id, tag.method) for tag in tags]


def _in_order(ranked: list[list[Any]]) -> list[StoredTag]:
    return [StoredTag(*tag[1:]) for tag in sorted(ranked, key=lambda tag: tag[0] or 0)]


def replace_tags(
    tx: Transaction,
    taxonomy: str,
    taggings: Mapping[str, Tagging],
    outdated: Iterable[str] | None = None,
) -> None:
    """`outdated` are those of the documents that have edges to drop, if that is known."""
    if outdated := list(taggings if outdated is None else outdated):
        tx.drop("tag_edges", taxonomy=taxonomy, ids=outdated)
    rows = [
        {"id": id, "guess": g, "tags": [list(t) for t in tags]}
        for id, (g, tags) in taggings.items()
    ]
    tx.run("write_tags", taxonomy=taxonomy, rows=rows)


def apply_edits(
    db: Database, taxonomy: Taxonomy, edits: Iterable[tuple[str, Edit]], hashes: dict[str, str]
) -> Edited:
    """All of the edits or none.

    `hashes` are those of the documents' texts, as they were when the edits were read.
    """
    given = list(edits)
    named = {id for _, edit in given for id in (*edit.replace, *edit.add, *edit.refuse)}

    def work(tx: Transaction) -> Edited:
        paths = tx.run("category_paths", taxonomy=taxonomy.name, ids=list(named))
        is_current = {row["id"]: row["path"] for row in paths} == {
            i: taxonomy.path[i] for i in named
        }
        if not is_current or len(documents.unchanged(tx, hashes)) < len(hashes):
            raise InputError(
                "Another command has just changed these categories or documents, so nothing was "
                "corrected. Look at them again."
            )
        before = _corrections(tx.run, taxonomy.name, {id for id, _ in given})
        after: dict[str, Correction] = {}
        for id, edit in given:
            after[id] = after.get(id, before.get(id, Correction())).edited(edit, taxonomy)
        changed = {id: c for id, c in after.items() if c != before.get(id, Correction())}
        revision = answers_revision(tx)
        set_corrections(tx, taxonomy, changed)
        tx.reattach()
        return Edited(before, changed, (revision, answers_revision(tx)))

    return db.transact(work)


def set_corrections(tx: Transaction, taxonomy: Taxonomy, changed: Mapping[str, Correction]) -> None:
    name, ids = taxonomy.name, list(changed)
    tx.drop("correction_edges", taxonomy=name, ids=ids)
    rows = [
        {"id": id, "category": category, "about": category in c.about, "only": c.only}
        for id, c in changed.items()
        for category in (*c.about, *c.not_about)
    ]
    tx.run("write_corrections", taxonomy=name, rows=rows)
    if given := [_given(id, c.given, taxonomy) for id, c in changed.items() if c.given]:
        tx.run("write_given", taxonomy=name, rows=given)
    if changed:
        tx.revise("answers")
    current = list(results_in(tx, name, ids))
    standing = {r.id: changed[r.id].overrule(r.guess, r.tags, taxonomy) for r in current}
    with tally.following(tx, name) as kept:
        replace_tags(tx, name, standing)
        if kept:
            kept.is_right = all(result.scored for result in current)
            for result in current:
                kept.move(taxonomy, result.tags, standing[result.id][1])


def _given(id: str, given: Given, taxonomy: Taxonomy) -> Row:
    category = taxonomy.shown_as((*given.about, *given.not_about)[0])
    return {"id": id, "category": category, "given": json.dumps(astuple(given))}


def results_in(tx: Transaction, taxonomy: str, ids: list[str]) -> Iterator[Result]:
    return map(_result, tx.run("read_results", **_asking(taxonomy, ids))[0]["results"])


def results(
    db: Database, taxonomy: str, ids: Iterable[str] | None = None, opening: int = 200
) -> Iterator[Result]:
    for batch in batched(documents.ids(db) if ids is None else ids, 2000):
        for row in db.read("read_results", **_asking(taxonomy, batch, opening))[0]["results"]:
            yield _result(row | {"opening": readable(row["opening"] or "")[:opening]})


def _asking(taxonomy: str, ids: list[str], opening: int = 0) -> Row:
    return {"taxonomy": taxonomy, "ids": ids, "prefix": mark_prefix(taxonomy), "opening": opening}


def _result(row: Row) -> Result:
    return Result(
        row["id"],
        row["title"] or "",
        row["opening"] or "",
        {name: plain(value) for name, value in row["fields"]},
        row["scored"],
        row["guess"],
        _in_order(row["tags"]),
        [name for _, name in sorted(row["keywords"])],
        *row["untagged_by"] or (),
    )


def columns(db: Database) -> list[str]:
    return list(dict.fromkeys(name for row in db.read("columns") for name in row["columns"]))


def first_confidences(db: Database, taxonomy: str) -> dict[str, float]:
    """The confidence of each tagged document's first tag."""
    return dict(db.read("first_confidences", taxonomy=taxonomy)[0]["pairs"])
