"""A taxonomy's random sample, and what its answers were last found to say."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from graphcat.evaluation.estimates import Checked, Estimate, Interval
from graphcat.store.database import Database, Transaction
from graphcat.store.tags import answers_revision


def drawn(db: Database, taxonomy: str) -> set[str]:
    return set(db.read("drawn_documents", taxonomy=taxonomy)[0]["ids"])


def mark_drawn(db: Database, taxonomy: str, ids: Sequence[str]) -> tuple[str, str]:
    """Returns the revision of the answers, before and after."""
    return _mark(db, taxonomy, ids, [taxonomy])


def forget_drawn(db: Database, taxonomy: str) -> None:
    _mark(db, taxonomy, list(drawn(db, taxonomy)), [])


def _mark(db: Database, taxonomy: str, ids: Sequence[str], names: list[str]) -> tuple[str, str]:
    def work(tx: Transaction) -> tuple[str, str]:
        before = answers_revision(tx)
        tx.run("mark_drawn", taxonomy=taxonomy, ids=list(ids), names=names)
        tx.revise("answers")
        return before, answers_revision(tx)

    return db.transact(work)


def save(db: Database, taxonomy: str, sample: Sequence[Checked], found: Estimate | None) -> None:
    checked, estimate = json.dumps(sample) if sample else None, found and json.dumps(asdict(found))
    db.write(
        "set_taxonomy",
        taxonomy=taxonomy,
        properties={"gc_checked": checked, "gc_estimate": estimate},
    )


def sample(db: Database, taxonomy: str) -> list[Checked]:
    saved = db.read("read_checks", taxonomy=taxonomy)[0]["sample"]
    return [Checked(*row) for row in json.loads(saved or "[]")]


def estimate(db: Database, taxonomy: str) -> Estimate | None:
    if not (saved := db.read("read_checks", taxonomy=taxonomy)[0]["estimate"]):
        return None
    found = json.loads(saved)
    found["accuracy"] = Interval(*found["accuracy"])
    found["shares"] = {path: Interval(*share) for path, share in found["shares"].items()}
    return Estimate(**found)
