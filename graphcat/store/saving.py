"""Writes what differs between a stored taxonomy and its edit, and carries the rest along."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cache, cached_property

from graphcat.batches import batched
from graphcat.carrying import carried
from graphcat.corrections import USER, Correction, StoredTag
from graphcat.records import Result
from graphcat.store import model_answers, tags, taxonomies
from graphcat.store.categories import rows_of
from graphcat.store.database import Database, Row, Transaction
from graphcat.store.marks import mark_prefix
from graphcat.taxonomy import Taxonomy
from graphcat.taxonomy.versions import Version

Corrections = dict[str, Correction]
_AT_ONCE = 2000  # documents


@dataclass
class Update:
    """Corrections, exclusions and what users added in Cypher follow `targets`."""

    old: Taxonomy
    new: Taxonomy
    targets: Mapping[str, str]  # what each old category, merged or not, has become
    versions: Sequence[Version] = field(default_factory=list)
    source: tuple[str, str] | None = None  # the file's place and name; an edit has none

    @cached_property
    def shown_targets(self) -> dict[str, str]:
        return {
            id: self.new.shown_as(self.targets[id]) for id in self.old.ids if id in self.targets
        }

    @cached_property
    def leaving(self) -> list[str]:
        return [id for id in self.old.ids if self.shown_targets.get(id) != id]

    @cached_property
    def passing(self) -> set[str]:
        """Those that leave, and pass their tags on."""
        ids = self.shown_targets.keys() & self.leaving
        return {id for id in ids if not self.source or self.targets[id] in self.new.merges}

    @cached_property
    def parted(self) -> set[str]:
        """Merged categories that come apart again."""
        old, new = self.old, self.new
        return {
            old.shown_as(id)
            for id in old.merges
            if new.shown_as(self.targets.get(id, "")) != self.shown_targets.get(old.shown_as(id))
        }

    def stays(self, id: str) -> bool:
        """Whether one of the matching categories keeps its id, and the node that shows it."""
        shown = self.old.shown_as(id)
        return self.targets.get(id) == id and self.new.shown_as(
            id
        ) == shown == self.shown_targets.get(shown)

    @property
    def tags_stand(self) -> bool:
        """Whether it only changes labels, or merges."""
        same = self.old.matching.fingerprint == self.new.matching.fingerprint
        return same and not self.parted and self.passing.issuperset(self.leaving)


def save(db: Database, update: Update, check: Callable[[Corrections], None]) -> None:
    """One transaction. `check` may refuse the update, given the corrections."""
    name = update.new.name
    stored = taxonomies.listed(db).get(name)
    dropped = [id for id in update.leaving if id not in update.passing]
    if dropped or update.parted:
        check(tags.corrections(db, name))
        taxonomies.note(db, name, gc_tally=None)
        found = db.read("documents_at", taxonomy=name, ids=[*dropped, *update.parted])[0]["ids"]
        for ids in batched(found, _AT_ONCE):
            db.write("unstamp", ids=ids, prefix=mark_prefix(name))
    if dropped:
        taxonomies.drop_computed(db, name, dropped)

    def work(tx: Transaction) -> None:
        before = tags.as_corrections(tx.run("read_corrections", taxonomy=name))
        check(before)
        results = _results(tx, update, before)
        united = {id: _united(result, update) for id, result in results.items()}
        after = _corrections(update, before, united)
        if update.source:
            tx.run("create_taxonomy", taxonomy=name, place=update.source[0], file=update.source[1])
        tx.run("set_taxonomy", taxonomy=name, properties=_properties(tx, update, stored))
        leaving = set(update.leaving)
        answers = model_answers.read_in(tx, name) if update.old.ids else ()
        shifted = [a for a in answers if not all(map(update.stays, a.about))]
        if shifted:
            model_answers.drop(tx, name, shifted)
        _write_categories(tx, update)
        if shifted:
            carried_along = (model_answers.moved(a, update.targets) for a in shifted)
            model_answers.write(tx, update.new, filter(None, carried_along))
        changed = {}
        for id, tagging in united.items():
            standing = after[id].overrule(*tagging, update.new) if id in after else tagging
            result = results[id]
            held = [result.guess, *(tag.id for tag in result.tags)]
            if standing != (result.guess, result.tags) or update.passing.intersection(held):
                changed[id] = standing
        for ids in batched(changed, _AT_ONCE):
            tags.replace_tags(tx, name, {id: changed[id] for id in ids})
        moved = {
            id: after[id]
            for id, c in before.items()
            if after[id] != c or leaving & {*c.about, *c.not_about} or (leaving and c.given)
        }
        if moved:
            tags.set_corrections(tx, update.new, moved)
        tx.reattach()
        tx.revise("tags")

    db.transact(work)


def _results(tx: Transaction, update: Update, corrections: Corrections) -> dict[str, Result]:
    """The documents whose tags a merge may touch, or whose refusals depend on their tags."""
    if not (update.passing or update.new.merges):
        return {}
    name, below = update.new.name, list(update.old.with_descendants(update.passing))
    ids = {id for id, c in corrections.items() if c.not_about or c.given}
    ids.update(tx.run("documents_at", taxonomy=name, ids=below)[0]["ids"])
    return {r.id: r for some in batched(ids, _AT_ONCE) for r in tags.results_in(tx, name, some)}


def _united(result: Result, update: Update) -> tags.Tagging:
    """The computed tags, as the next classify would give them."""
    targets, confidences = update.shown_targets, dict[str, float]()
    computed = [tag for tag in result.tags if tag.method != USER and tag.id in targets]
    for tag in computed:
        confidences[update.targets[tag.id]] = tag.confidence
    united = update.new.united(confidences).items()
    guess = targets.get(result.guess) if result.guess else None
    return guess, [StoredTag(id, sure, computed[0].method) for id, sure in united]


def _corrections(
    update: Update, before: Corrections, taggings: Mapping[str, tags.Tagging]
) -> Corrections:
    @cache  # many are alike
    def carry(correction: Correction, tagged: frozenset[str]) -> Correction:
        return carried(correction, update.old, update.new, update.targets, tagged)

    after = {}
    for id, correction in before.items():
        guess, found = taggings.get(id, (None, []))
        tagged = [guess, *(tag.id for tag in found)] if correction.stated[1] else []
        after[id] = carry(correction, frozenset(filter(None, tagged)))
    return after


def _properties(tx: Transaction, update: Update, stored: taxonomies.Stored | None) -> Row:
    old, new = update.old, update.new
    versions = json.dumps(update.versions) if update.versions else None
    found: Row = {"gc_fingerprint": new.fingerprint, "gc_versions": versions}
    if not stored:
        return found
    if update.tags_stand and stored.run and stored.run.taxonomy == old.fingerprint:
        found["gc_run"] = list(astuple(replace(stored.run, taxonomy=new.fingerprint)))
    if not update.tags_stand:
        found["classifying"] = None
    if old.fingerprint != new.fingerprint or update.leaving:
        found["gc_tally"] = None
    if update.leaving:
        found["features"] = None
    if update.tags_stand and not update.leaving:
        paths = {old.path[id]: new.path[id] for id in old.ids}
        if saved := tx.run("read_checks", taxonomy=new.name)[0]["estimate"]:
            estimate = json.loads(saved)
            shares = {paths.get(path, path): share for path, share in estimate["shares"].items()}
            found["gc_estimate"] = json.dumps(estimate | {"shares": shares})
    else:
        found |= {"gc_checked": None, "gc_estimate": None}
    if stored.options.exclude:
        excluded = set(filter(None, map(update.shown_targets.get, stored.options.exclude)))
        found["gc_options"] = replace(stored.options, exclude=sorted(excluded)).as_json()
    return found


def _write_categories(tx: Transaction, update: Update) -> None:
    old, new, name = update.old, update.new, update.new.name
    staying, before = set(old.ids).difference(update.leaving), rows_of(old)
    rows = [row for id, row in rows_of(new).items() if id not in staying or row != before[id]]
    relinked = [
        id
        for id in new.ids
        if id not in staying
        or old[id].parents != new[id].parents
        or not staying.issuperset(old[id].parents)
    ]
    if old.ids:
        tx.drop("parent_edges", taxonomy=name, ids=relinked)
    remains = taxonomies.remove_categories(tx, name, update.leaving) if update.leaving else {}
    tx.run("write_categories", taxonomy=name, rows=rows)
    links = [{"id": id, "parents": list(new[id].parents)} for id in relinked]
    tx.run("link_categories", taxonomy=name, rows=links)
    for id in remains.keys() & update.shown_targets.keys():
        tx.run("move_additions", taxonomy=name, node=remains[id], id=update.shown_targets[id])
