"""Turns what follows --source into a source."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from graphcat.digests import digest
from graphcat.documents import Columns, Document
from graphcat.errors import InputError
from graphcat.files.file import File, Problem
from graphcat.packing import pack, unpack
from graphcat.progress import Progress, counted
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.store.database import Database
from graphcat.store.models import Slot, StoredAnswers

_REMOTE = re.compile(
    r"(mediawiki|wikipedia|searxng|searx|opensearch|elasticsearch)[:=+ ](.*)", re.I
)


def open_source(db: Database, given: str, language: str, progress: Progress) -> Source:
    if given.lower() == "wikipedia":
        given = f"mediawiki:https://{language}.wikipedia.org/w/api.php"
    if remote := _REMOTE.fullmatch(given):
        from graphcat.sources.mediawiki import MediaWiki
        from graphcat.sources.opensearch import OpenSearch
        from graphcat.sources.searxng import SearXNG

        kind = remote[1].lower()
        chosen = MediaWiki if "wiki" in kind else SearXNG if "searx" in kind else OpenSearch
        return chosen(remote[2], language, StoredAnswers(db), progress)
    if "://" in given or ("@" in given and not Path(given).exists()):
        raise InputError("Put mediawiki:, searxng: or opensearch: before the source's address.")
    return _corpus(db, Path(given), language, progress)


def reopen_source(
    db: Database, name: str, language: str, progress: Progress, *, send_document_words: bool
) -> Source:
    """The source that a stored model took its counts from."""
    if not _REMOTE.fullmatch(name):
        return unpack(IndexedSource, Slot(db, name).load()[1])
    if not send_document_words:
        raise InputError(f"The stored model counts at {name}. Allow it with --send-document-words.")
    return open_source(db, name, language, progress)


def _corpus(db: Database, path: Path, language: str, progress: Progress) -> IndexedSource:
    """A reference corpus, indexed once and kept apart from the documents."""
    from graphcat.documents.finding import find_files
    from graphcat.documents.reading import read_documents
    from graphcat.steps.ingesting import nothing_read

    name = f"the corpus {path.resolve().name}"
    with find_files([path], Columns()) as found:
        files = [file for file in found if isinstance(file, File)]
        identity = digest(language, [(file.path.name, _sha256(file)) for file in files])
        slot = Slot(db, name)
        if slot.about().get("stamp") == identity:
            return unpack(IndexedSource, slot.load()[1])
        skipped: list[Problem] = []

        def pages() -> Iterator[Document]:
            with progress.step(f"Indexing {name} (once)") as advance:
                for file in files:
                    for item in read_documents(file, Columns(), path):
                        if isinstance(item, Problem):
                            skipped.append(item)
                        else:
                            item.id = f"{file.stem}: {item.id}" if files[1:] else item.id
                            yield item
                            advance(1)

        source = IndexedSource.of(name, identity, language, pages())
    if not source.ids:
        raise nothing_read([path], skipped)
    if skipped:
        progress.note(f"Skipped {counted(len(skipped), 'item')} of {name}, such as {skipped[0]}")
    slot.save(pack(source), identity)
    return source


def _sha256(file: File) -> str:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
