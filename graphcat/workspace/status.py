"""Counts, and work that is unfinished."""

from dataclasses import dataclass
from pathlib import PurePath

from graphcat.evaluation.estimates import FEWEST, Estimate
from graphcat.progress import counted
from graphcat.records import TaxonomyRecord
from graphcat.store import (
    checks,
    documents,
    keywords,
    lease,
    model_answers,
    tags,
    tally,
    taxonomies,
)
from graphcat.store.database import Database
from graphcat.store.marker import marker_of
from graphcat.store.prefixes import workspaces


@dataclass
class Status:
    documents: int
    keywords: int
    language: str | None
    taxonomies: list[TaxonomyRecord]
    unfinished: list[str]
    running: str | None  # the command that holds the workspace now
    estimates: dict[str, Estimate]  # for the taxonomies whose counts are checked
    label_prefix: str | None = ""  # None where the database has no such workspace


def without_workspace(db: Database) -> Status:
    others = [
        f"There is a workspace at --label-prefix {prefix or repr('')}." for prefix in workspaces(db)
    ]
    return Status(0, 0, None, [], others, None, {}, None)


def status(db: Database, *, folders: bool = True) -> Status:
    """Without `folders`, a file is given by its name alone."""

    def named(path: str) -> str:
        return path if folders else PurePath(path).name or path

    marker, total, running = marker_of(db), documents.count(db), lease.holder(db)
    unfinished = [
        f"An ingest of {named(path)} is running or was cut short. If so, run it again."
        for path in marker.ingesting
    ]
    rows, estimates = [], {}
    for name, stored in taxonomies.listed(db).items():
        taxonomy, run, corrections = (
            taxonomies.load(db, name),
            stored.run,
            tags.corrections(db, name),
        )
        scored, untagged = tally.progress_of(db, name, run.stamp) if run else (0, 0)
        if found := checks.estimate(db, name):
            estimates[name] = found
        answered = len(checks.drawn(db, name) & corrections.keys())
        waiting = max(0, total - scored)
        rows.append(
            TaxonomyRecord(
                name=name,
                categories=len(taxonomy),
                method=stored.options.method if run else None,
                tagged=scored - untagged,
                untagged=untagged,
                unscored=waiting,
                corrected=len(corrections),
                file=named(stored.file),
            )
        )
        if stored.classifying and not running:
            cause = f"a classify was cut short, with {counted(waiting, 'document')} not scored"
        elif run and run.taxonomy != taxonomy.fingerprint:
            cause = "the taxonomy was edited after the last classify"
        elif run and run.corrections != model_answers.fingerprint(db, name, corrections):
            cause = "the latest corrections or answers are not learnt from yet"
        elif waiting:
            cause = f"{counted(waiting, 'document')} not scored yet"
        elif not found and stored.options.method != "sequence" and answered >= FEWEST:
            cause = "the random answers are not measured yet"
        else:
            continue
        unfinished.append(f"'{name}': {cause}. Run `{taxonomies.classify_command(db, name)}`.")
    language = marker.language or marker.detected
    return Status(
        total, keywords.count(db), language, rows, unfinished, running, estimates, db.prefix
    )
