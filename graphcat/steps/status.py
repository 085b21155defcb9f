"""Counts, and work that is unfinished."""

from dataclasses import dataclass
from typing import Any

from graphcat.progress import counted
from graphcat.store import lease, tags, taxonomies
from graphcat.store.database import Database
from graphcat.store.models import classifier_slot


@dataclass
class Status:
    documents: int
    keywords: int
    language: str | None
    taxonomies: list[dict[str, Any]]
    unfinished: list[str]
    running: str | None  # the command that holds the workspace now


def status(db: Database) -> Status:
    marker, counts, running = db.marker() or {}, db.read("counts")[0], lease.holder(db)
    unfinished = [
        f"An ingest of {path} is running or was cut short. If so, run it again."
        for path in marker.get("ingesting", [])
    ]
    rows = []
    for name, stored in taxonomies.listed(db).items():
        taxonomy, about = taxonomies.load(db, name), classifier_slot(db, name).about()
        corrections = tags.corrections(db, name)
        prefix = tags.mark_prefix(name, about.get("stamp", "none"))
        found = db.read("taxonomy_counts", taxonomy=name, prefix=prefix)[0]
        waiting = counts["documents"] - found["scored"]
        rows.append(
            {"name": name, "categories": len(taxonomy), "method": about.get("method")}
            | {"tagged": found["scored"] - found["untagged"], "untagged": found["untagged"]}
            | {"unscored": waiting, "corrected": len(corrections), "file": stored["file"]}
        )
        if stored["classifying"] and not running:
            cause = f"a classify was cut short, with {counted(waiting, 'document')} not scored"
        elif about and about["taxonomy"] != taxonomy.fingerprint:
            cause = "the taxonomy was edited after the last classify"
        elif about and about["corrections"] != tags.fingerprint(corrections):
            cause = "the latest corrections are not learnt from yet"
        elif waiting:
            cause = f"{counted(waiting, 'document')} not scored yet"
        else:
            continue
        unfinished.append(f"'{name}': {cause}. Run `{taxonomies.classify_command(db, name)}`.")
    language = marker.get("language") or marker.get("detected")
    return Status(counts["documents"], counts["keywords"], language, rows, unfinished, running)
