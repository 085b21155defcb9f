"""Turns what follows --source into a source."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from graphcat.digests import digest, file_sha256
from graphcat.documents import Columns, Document
from graphcat.errors import InputError
from graphcat.files.file import File, Problem
from graphcat.options import REMOTE_SOURCE, is_remote
from graphcat.packing import pack, unpack
from graphcat.progress import Progress, counted
from graphcat.sources import Source
from graphcat.sources.indexed import IndexedSource
from graphcat.store.database import Database
from graphcat.store.models import Note, Slot, StoredReplies
from graphcat.text.cleaning import CLEANING_VERSION

_CORPUS = "the corpus "
_WITHHELD = "***"  # stands for a login or a key, which is never stored


def storable(given: str) -> str:
    """The source as it is remembered: from any folder, and without its secrets."""
    if not (remote := REMOTE_SOURCE.fullmatch(given)):
        return given if is_remote(given) else str(Path(given).resolve())
    parts = urlsplit(remote[2])
    login, _, host = parts.netloc.rpartition("@")
    settings = [(k, v if k == "fields" else _WITHHELD) for k, v in parse_qsl(parts.query)]
    address = parts._replace(
        netloc=f"{_WITHHELD}@{host}" if login else host, query=urlencode(settings, safe="*,")
    )
    return f"{remote[1]}:{address.geturl()}"


def open_source(db: Database, given: str, language: str, progress: Progress) -> Source:
    if given.lower() == "wikipedia":
        given = f"mediawiki:https://{language}.wikipedia.org/w/api.php"
    if remote := REMOTE_SOURCE.fullmatch(given):
        from graphcat.sources.mediawiki import MediaWiki
        from graphcat.sources.opensearch import OpenSearch
        from graphcat.sources.searxng import SearXNG

        kind = remote[1].lower()
        chosen = MediaWiki if "wiki" in kind else SearXNG if "searx" in kind else OpenSearch
        source = chosen(
            remote[2].replace(f"{_WITHHELD}@", ""), language, StoredReplies(db), progress
        )
        source.address = storable(given)
        if f"={_WITHHELD}" in given:
            source.lacks = "Its address held a key, which is not stored. Give --source again."
        elif f"{_WITHHELD}@" in given and not os.environ.get("GRAPHCAT_SOURCE_USERNAME"):
            source.lacks = (
                "Its login is not stored. Set GRAPHCAT_SOURCE_USERNAME and "
                "GRAPHCAT_SOURCE_PASSWORD, or give --source again."
            )
        return source
    if "://" in given or ("@" in given and not Path(given).exists()):
        raise InputError("Put mediawiki:, searxng: or opensearch: before the source's address.")
    return _corpus(db, Path(given), language, progress)


def reopen_source(
    db: Database, address: str, language: str, progress: Progress, send_document_words: bool
) -> Source:
    """The source that a stored model took its counts from."""
    if not is_remote(address):
        return _corpus(db, Path(address.removeprefix(_CORPUS)), language, progress, recheck=False)
    if not send_document_words:
        raise InputError(
            f"The stored model counts at {address}. Allow it with --send-document-words."
        )
    return open_source(db, address, language, progress)


def address_of(source: Source | None) -> str | None:
    """What `reopen_source` takes."""
    return getattr(source, "address", source.name) if source else None


def _corpus(
    db: Database, path: Path, language: str, progress: Progress, *, recheck: bool = True
) -> IndexedSource:
    """A reference corpus, indexed once and kept apart from the documents."""
    from graphcat.documents.choices import Choices
    from graphcat.documents.finding import find_files
    from graphcat.documents.many import read_texts
    from graphcat.documents.reading import nothing_read

    name = f"{_CORPUS}{path.resolve()}"
    slot = Slot(db, Note, name)
    is_away = path.is_absolute() and not path.exists()
    if (is_away or not recheck) and (loaded := slot.load()):
        if recheck:
            progress.note(f"{path} is not there now, so its stored index is used.")
        return unpack(IndexedSource, loaded[1])
    with find_files([path], Columns()) as found:
        files = [file for file in found if isinstance(file, File)]
        identity = digest(
            language, CLEANING_VERSION, [(file.path.name, file_sha256(file.path)) for file in files]
        )
        if slot.holds(identity) and (loaded := slot.load()):
            return unpack(IndexedSource, loaded[1])
        skipped: list[Problem] = []

        def pages() -> Iterator[Document]:
            with progress.step(f"Indexing {name} (once)") as advance:
                for file in files:
                    for page in read_texts([file], Choices(), path, skipped):
                        page.id = f"{file.stem}: {page.id}" if files[1:] else page.id
                        yield page
                        advance(1)

        source = IndexedSource.of(name, identity, language, pages())
    if not source.ids:
        raise nothing_read([path], skipped)
    if skipped:
        progress.note(f"Skipped {counted(len(skipped), 'item')} of {name}, such as {skipped[0]}")
    slot.save(Note(identity), pack(source))
    return source
