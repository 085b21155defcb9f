"""The Python API: one method a command.

Most modules are imported where they are used, so that a quick command loads only what it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Unpack

from graphcat.documents import Columns, Document
from graphcat.errors import GraphcatError, InputError, WouldLoseWork
from graphcat.local_neo4j import backup
from graphcat.local_neo4j.local import Address
from graphcat.options import ASK_LIMIT, GivenOptions, KeywordOptions, Options
from graphcat.progress import Progress
from graphcat.records import (
    CategoryRecord,
    Cells,
    CorrectionRecord,
    DocumentRecord,
    KeywordRecord,
    ModelAnswerRecord,
    ReviewRecord,
    TaxonomyRecord,
    record_of,
)
from graphcat.store import (
    checks,
    documents,
    features,
    keywords,
    marker,
    model_answers,
    tags,
    tally,
    taxonomies,
)
from graphcat.store.database import Database
from graphcat.store.lease import INGESTING, holder, lease
from graphcat.store.prefixes import workspaces
from graphcat.store.statements import is_cypher
from graphcat.taxonomy import Taxonomy
from graphcat.text.language import language_code
from graphcat.workers import HERE
from graphcat.workspace import queries
from graphcat.workspace.connection import Connection
from graphcat.workspace.head_start import HeadStart
from graphcat.workspace.outline import Outline, outline
from graphcat.workspace.queries import Login
from graphcat.workspace.recall import Recall
from graphcat.workspace.status import Status, status, without_workspace

if TYPE_CHECKING:
    from graphcat.arguments import Label, Text
    from graphcat.documents.uploads import Upload
    from graphcat.evaluation.estimates import Estimate
    from graphcat.evaluation.measures import Evaluation
    from graphcat.explanation import Explanation
    from graphcat.inspection.previews import Preview
    from graphcat.llm import LanguageModel
    from graphcat.llm.describing import Described
    from graphcat.overview import Counts
    from graphcat.quotes import Quote
    from graphcat.store.clearing import Contents
    from graphcat.tagger import Tagger
    from graphcat.taxonomy.changes import Changes
    from graphcat.taxonomy.layout import Layout
    from graphcat.workspace.adding import Added
    from graphcat.workspace.asking import Asked
    from graphcat.workspace.catching_up import Learnt
    from graphcat.workspace.consulting import Consulting
    from graphcat.workspace.corrections import Corrected
    from graphcat.workspace.discovering import Discovered
    from graphcat.workspace.editing import Editor
    from graphcat.workspace.ingest import Ingested
    from graphcat.workspace.listing import Page
    from graphcat.workspace.meaning import By, Hit, Meaning
    from graphcat.workspace.ordering import ColumnValues
    from graphcat.workspace.overview import Names
    from graphcat.workspace.queue import Kind, Queue, Standing, Turn
    from graphcat.workspace.searching import Found
    from graphcat.workspace.showing import Marked, Shown
    from graphcat.workspace.snapshot import Snapshot
    from graphcat.workspace.suggesting import Ranking, Suggested
    from graphcat.workspace.taggers import Taggers
    from graphcat.workspace.tagging import Classified
    from graphcat.workspace.tree import Branch
    from graphcat.workspace.uploads import Clash

FilePath = str | Path
_USUAL = Columns()


class Workspace:
    """Documents, taxonomies and tags: in the folder `home`, or on the server at `uri`.

    `label_prefix` chooses among the workspaces of one database. `cluster` is "local", or the
    address of a Dask scheduler, whose workers then read, embed and score.
    """

    def __init__(
        self,
        home: FilePath | None = None,
        *,
        uri: str | None = None,
        label_prefix: str | None = None,
        cluster: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress or Progress()
        self._connection = Connection(home, uri, self._progress, label_prefix)
        self._recall, self._workers = Recall(), HERE
        self._head_start: HeadStart | None = None  # during `run`
        if cluster:
            from graphcat.cluster import Cluster

            self._workers = Cluster(cluster, self._progress)

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._workers.close()
        self._connection.close()

    def create(self) -> None:
        """Make the workspace, if it does not exist yet."""
        self._open(create=True)

    def opener(self) -> Callable[..., Workspace]:
        """Opens this workspace again, also in another process. It takes `progress`."""
        return partial(
            Workspace,
            self._connection.home,
            uri=self._connection.uri,
            label_prefix=self._connection.prefix,
        )

    @cached_property
    def _taggers(self) -> Taggers:
        from graphcat.workspace.taggers import Taggers

        return Taggers(self._progress)

    def _open(self, *, create: bool = False, language: str | None = None) -> Database:
        code = language and language_code(language)
        db = self._connection.open(create=create)
        if code:
            marker.note(db, language=code)
        return db

    def _reach(self) -> Database:
        """The database, even if graphcat has stored nothing in it."""
        with suppress(InputError):  # it holds several workspaces, and none is named
            self._connection.open_if_any()
        return self._connection.reach()

    def _with(self, taxonomy: str | None) -> tuple[Database, Taxonomy]:
        db = self._open()
        return db, taxonomies.load(db, taxonomies.choose(db, taxonomy).name)

    def run(
        self,
        taxonomy: FilePath,
        *paths: FilePath,
        nodes: str | None = None,
        name: str | None = None,
        language: str | None = None,
        columns: Columns = _USUAL,
        move: Sequence[str] = (),
        replace: bool = False,
        edited: bool = False,
        force: bool = False,
        revert: bool = False,
        sync: bool = False,
        confirm: Callable[[list[str]], bool] = lambda ids: False,
        new: bool = False,
        reset: bool = False,
        refresh_source: bool = False,
        stop_words: Sequence[str] | None = None,
        llm: LanguageModel | None = None,
        ask_limit: int = ASK_LIMIT,
        **options: Unpack[GivenOptions],
    ) -> tuple[Changes, Ingested, Classified]:
        """`ingest`, `add_taxonomy` and `classify`. `options` are those of `classify`.

        With `llm` it also does `describe` and `ask`.
        """
        from graphcat.documents.finding import require_paths
        from graphcat.files.file import encoding_beside_documents
        from graphcat.workspace.collection import Collection

        Options.check(options)  # mistakes in these should not wait for a long ingest
        require_paths(paths)
        if bool(paths) == bool(nodes):
            raise InputError("Give either files and folders, or --nodes.")
        if llm and ask_limit:
            llm.require_leave(options.get("send_document_words", False))
            if options.get("method", Options.method) != Options.method:
                raise InputError("A language model's answers teach only the default method.")
        if llm and not options.get("source_counts"):  # the leave was for the model, not a source
            options.pop("send_document_words", None)
        add = partial(
            self.add_taxonomy, taxonomy, language=language, move=move, replace=replace, force=force
        )
        add = partial(add, revert=revert, reset=reset)
        if not is_cypher(taxonomy):
            add = partial(add, encoding=encoding_beside_documents(taxonomy, columns.encoding))
        self._connection.expect(paths)
        self._head_start = HeadStart(language, options, self._progress)
        try:
            with self._head_start.running():
                # Whichever of the two is refused, neither has changed anything.
                name = add(name=name, dry_run=True).taxonomy.name
                ingested = self.ingest(
                    *paths,
                    nodes=nodes,
                    language=language,
                    columns=columns,
                    replace=replace,
                    edited=edited,
                    sync=sync,
                    confirm=confirm,
                    ignore=[] if is_cypher(taxonomy) else [taxonomy],
                    reset=reset,
                )
                _ = Collection(self._open(), self._progress).language  # it picks the labels
                changes = add(name=name)
            classify = partial(self.classify, name, stop_words=stop_words, **options)
            done = classify(new=new, reset=reset, refresh_source=refresh_source)
        finally:
            self._head_start = None
        if llm:
            again = partial(classify, new=new, as_before=True)
            done = self._consulting(name).improve(llm, ask_limit, done, again)
        return changes, ingested, done

    def _consulting(self, taxonomy: str | None) -> Consulting:
        from graphcat.workspace.consulting import Consulting

        return Consulting(self._open(), self._taggers, self.taxonomy_name(taxonomy), self._progress)

    def describe(
        self, llm: LanguageModel, file: FilePath | None = None, *, taxonomy: str | None = None
    ) -> Described:
        """The stored taxonomy, or that in `file`, with the descriptions and examples that it lacks.

        Only the taxonomy is sent, and the stored one is not changed.
        """
        from graphcat.llm.chat import Chat
        from graphcat.llm.describing import describe
        from graphcat.store.models import StoredReplies
        from graphcat.taxonomy.reading import read_taxonomy

        chosen = read_taxonomy(file) if file else self.taxonomy(taxonomy)
        return describe(Chat(llm, self._progress), chosen, StoredReplies(self._open(create=True)))

    def ask(
        self,
        llm: LanguageModel,
        limit: int = ASK_LIMIT,
        *,
        send_document_words: bool = False,
        taxonomy: str | None = None,
        dry_run: bool = False,
    ) -> Asked:
        """Have the model answer documents, until it has been sent `limit` in all, and tag again."""
        llm.require_leave(send_document_words)
        return self._consulting(taxonomy).ask(llm, limit, dry_run=dry_run)

    def model_answers(self, taxonomy: str | None = None) -> list[ModelAnswerRecord]:
        """What language models have replied, in the order of the documents' ids."""
        return model_answers.listed(*self._with(taxonomy))

    def drop_model_answers(self, model: str, *, taxonomy: str | None = None) -> int:
        """Forget one model's replies, and tag again without them. Gives how many there were."""
        return self._consulting(taxonomy).drop(model)

    def discover(
        self,
        limit: int | None = None,
        *,
        llm: LanguageModel | None = None,
        send_document_words: bool = False,
        taxonomy: str | None = None,
    ) -> Discovered:
        """Propose the topics that the taxonomy lacks, or a whole list where there is none."""
        from graphcat.workspace.discovering import discover

        if llm:
            llm.require_leave(send_document_words)
        return discover(self._open(), taxonomy, limit, llm, self._progress)

    def proposals(self, taxonomy: str | None = None) -> Discovered | None:
        """What `discover` last found, unless a text has been removed or replaced since."""
        from graphcat.workspace.discovering import last_found

        return last_found(self._open(), taxonomy)

    def accept(
        self,
        *proposals: int | str,
        name: str | None = None,
        parent: str | None = None,
        taxonomy: str | None = None,
    ) -> list[str]:
        """Add proposals, by number or name, with their examples. Gives the new categories' paths.

        `name` and `parent` take the place of a proposal's own. An empty parent is the top.
        """
        from graphcat.workspace.accepting import accept

        db, taggers = self._open(), lambda: self._taggers
        return accept(db, taggers, taxonomy, proposals, name, parent, self._progress)

    def add_taxonomy(
        self,
        path: FilePath,
        *,
        name: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        layout: Layout | None = None,
        move: Sequence[str] = (),
        replace: bool = False,
        force: bool = False,
        revert: bool = False,
        reset: bool = False,
        dry_run: bool = False,
    ) -> Changes:
        """Add a taxonomy, or update the one of the same name. `move` holds "OLD=NEW" pairs.

        `path` may also be a Cypher query that returns ids, names and parents.
        Edits made since the file was read stand, unless `revert`. `encoding` and `layout` are
        remembered, until `reset`.
        """
        from graphcat.documents.finding import relative_name
        from graphcat.store.nodes import PLACE, rows_of
        from graphcat.taxonomy.changes import compare
        from graphcat.taxonomy.queried import from_rows
        from graphcat.workspace.readings import Reading
        from graphcat.workspace.taxonomies import add_taxonomy, name_for

        connection, reading = self._connection, Reading.of(Path(path), layout, encoding)
        is_query = is_cypher(path)
        source = (
            (PLACE, "a query")
            if is_query
            else (connection.place, relative_name(Path(path), connection.base))
        )
        if (db := connection.open_if_any()) and not (reset or is_query):
            reading.recall(db, name, source)
        known = marker.marker_of(db)
        code = language_code(language) if language else known.language or known.detected or "en"
        if is_query:
            taxonomy = from_rows(
                rows_of(connection.reach(), str(path)), name or "graph", code, layout
            )
        else:
            taxonomy = reading.read(name, code)
        db = db if dry_run else self._open(create=True)
        if db is None:
            return compare(Taxonomy(taxonomy.name, ()), taxonomy)
        taxonomy.name = name or name_for(db, taxonomy, source, connection.base)
        consent = {"replace": replace, "force": force, "revert": revert, "dry_run": dry_run}
        changes = add_taxonomy(
            db, lambda: self._taggers, taxonomy, source, move, self._progress, **consent
        )
        if not (dry_run or is_query):
            reading.remember(db, taxonomy.name)
        if not dry_run:
            self._open(language=language)
        return changes

    def put_taxonomy(
        self,
        name: str,
        given: str | Sequence[str] | Taxonomy,
        *,
        format: str = "txt",
        layout: Layout | None = None,
        move: Sequence[str] = (),
        replace: bool = False,
        force: bool = False,
        revert: bool = False,
        dry_run: bool = False,
    ) -> Changes:
        """`add_taxonomy` without a file: from a list of paths, or a text in any `format`."""
        from graphcat.taxonomy.reading import as_taxonomy, read_text
        from graphcat.workspace.taxonomies import add_taxonomy

        db = self._open(create=True)
        known = marker.marker_of(db)
        code = known.language or known.detected or "en"
        is_text = isinstance(given, str)
        new = read_text(str(given), format, code, layout) if is_text else as_taxonomy(given, code)
        new.name = name
        consent = {"replace": replace, "force": force, "revert": revert, "dry_run": dry_run}
        return add_taxonomy(db, lambda: self._taggers, new, None, move, self._progress, **consent)

    def edit(
        self, taxonomy: str | None = None, *, force: bool = False, dry_run: bool = False
    ) -> Editor:
        """Adds, describes, renames, moves, merges or removes a category: `edit().merge(a, b)`.

        Without `force`, an edit that would drop corrections is refused.
        """
        from graphcat.workspace.editing import Editor

        return Editor(self._open(), lambda: self._taggers, self._progress, taxonomy, force, dry_run)

    def tree(self, taxonomy: str | None = None) -> list[Branch]:
        """Each category, with its count and what was merged into it."""
        from graphcat.workspace.tree import tree

        return tree(self._open(), taxonomy)

    def read_taxonomy(
        self, given: str | Upload, *, layout: Layout | None = None, encoding: str | None = None
    ) -> Taxonomy:
        """Reads typed text or an uploaded file in the workspace's language, and stores nothing."""
        from graphcat.taxonomy.reading import read_taxonomy, read_text
        from graphcat.taxonomy.typed import as_outline

        known = marker.marker_of(self._open())
        code = known.language or known.detected or "en"
        if isinstance(given, str):
            return read_text(as_outline(given), "txt", code, layout)
        return read_taxonomy(given.only_file(encoding), None, code, layout)

    def taxonomies(self) -> list[TaxonomyRecord]:
        return self.status().taxonomies

    def taxonomy(self, name: str | None = None) -> Taxonomy:
        return self._with(name)[1]

    def taxonomy_name(self, name: str | None = None) -> str:
        """That of the only taxonomy, or of the one that is named, without loading it."""
        return taxonomies.choose(self._connection.opened(), name).name

    def categories(self, taxonomy: str | None = None) -> list[CategoryRecord]:
        """Each category, with its count of documents and the pages that it learnt from."""
        db, chosen = self._with(taxonomy)
        counts, pages = tally.rolled_up(db, chosen), features.pages(db, chosen.name)
        return [
            CategoryRecord(
                **vars(chosen[id]),  # type: ignore[typeddict-item]
                path=chosen.path[id],
                documents=counts[id],
                pages=pages.get(id, []),
            )
            for id in chosen.ids
        ]

    def remove_taxonomy(self, name: str, *, force: bool = False) -> None:
        from graphcat.workspace.taxonomies import remove_taxonomy

        remove_taxonomy(self._open(), name, self._progress, force=force)

    def ingest(
        self,
        *paths: FilePath,
        nodes: str | None = None,
        language: str | None = None,
        columns: Columns = _USUAL,
        replace: bool = False,
        edited: bool = False,
        sync: bool = False,
        confirm: Callable[[list[str]], bool] = lambda ids: False,
        ignore: Sequence[FilePath] = (),
        reset: bool = False,
        dry_run: bool = False,
    ) -> Ingested:
        """Store files and folders, or the texts of your own `nodes`: a label, or a Cypher query.

        A refusal leaves the store as it was.
        Before `sync` removes corrected documents, or most of a source, it asks `confirm`.
        """
        from graphcat.identity.rewrites import Consent
        from graphcat.workspace.ingest import Request, ingest

        if replace and edited:
            raise InputError("Give --replace or --edited, not both.")
        code = language and language_code(language)
        asking = confirm if sync else None
        consent = Consent(replace, edited)
        offer = self._head_start.offer if self._head_start and self._workers is HERE else None
        request = Request(
            paths, columns, consent, asking, dry_run, reset, ignore, self._workers, offer
        )
        self._workers.check()
        if nodes and paths:
            raise InputError("Give either files and folders, or --nodes.")
        if nodes:
            from graphcat.workspace.nodes import NodeIngest

            reading = NodeIngest(self._connection, nodes, request.consent, self._progress)
            done = reading.run(columns, confirm, sync=sync, reset=reset, dry_run=dry_run)
        else:
            done = ingest(self._connection, request, self._progress)
        if code and not dry_run:
            self._open(language=code)
        return done

    def add_documents(
        self, documents: Iterable[str | Cells], *, replace: bool = False, edited: bool = False
    ) -> Added:
        """`ingest` without a file. They are then tagged by each taxonomy that has a model.

        Each is a text, or has "text" and perhaps "id", "title" and "fields", which are its columns.
        """
        from graphcat.arguments import as_list
        from graphcat.documents.given import given_documents
        from graphcat.identity.rewrites import Consent
        from graphcat.workspace.adding import add_documents

        if replace and edited:
            raise InputError("Give `replace` or `edited`, not both.")
        listed = as_list(documents, "documents")
        given = given_documents([d if hasattr(d, "keys") else {"text": d} for d in listed])
        consent = Consent(replace, edited)
        return add_documents(
            self._connection, lambda: self._taggers, given, consent, self._progress
        )

    def is_ingesting(self) -> bool:
        """Whether adding or removing documents would have to wait."""
        return bool(holder(self._open(), INGESTING))

    def documents(
        self,
        *,
        where: Sequence[str] = (),
        search: str = "",
        by_meaning: bool = False,
        sort: str | None = None,
        descending: bool = False,
        offset: int = 0,
        limit: int = 50,
        around: str | None = None,
        taxonomy: str | None = None,
    ) -> Page:
        """One page of those that match: at `offset`, or the one that holds the id `around`.

        `sort` is "id", "confidence", "relevance" or a column.
        """
        from graphcat.workspace.listing import page_of

        found, known = (
            self._search(search, by_meaning, where, taxonomy),
            self._documents_in(taxonomy),
        )
        return page_of(known, self._recall, where, found, sort, descending, offset, limit, around)

    def document_ids(
        self,
        *,
        where: Sequence[str] = (),
        search: str = "",
        by_meaning: bool = False,
        taxonomy: str | None = None,
    ) -> list[str]:
        from graphcat.workspace.listing import matching_rows

        known = self._documents_in(taxonomy)
        return [
            known.ids[row]
            for row in matching_rows(
                known, where, self._search(search, by_meaning, where, taxonomy)
            )
        ]

    def document(self, id: str, *, taxonomy: str | None = None) -> Shown:
        """With its whole text and its keyword network."""
        from graphcat.workspace.showing import show

        return show(self._documents_in(taxonomy), id)

    def marked(self, id: str, *, search: str = "", taxonomy: str | None = None) -> Marked:
        """`explain`, with the deciding words and a search's matches marked in the text."""
        from graphcat.workspace.showing import mark

        db = self._open()
        chosen = self._recall.taxonomy(db, taxonomy)
        return mark(db, self._taggers, chosen, id, self._search(search))

    def column_names(self, taxonomy: str | None = None) -> list[str]:
        return self._documents_in(taxonomy).columns

    def column_values(self, column: str, *, taxonomy: str | None = None) -> ColumnValues:
        from graphcat.workspace.ordering import column_values

        return column_values(self._documents_in(taxonomy).column(column))

    def _documents_in(self, taxonomy: str | None) -> Snapshot:
        from graphcat.workspace.snapshot import snapshot

        db = self._open()
        if taxonomy is None and not taxonomies.listed(db):  # they can be read before any is added
            return snapshot(db, Taxonomy("", ()))
        return snapshot(db, self._recall.taxonomy(db, taxonomy))

    def _search(
        self,
        typed: str,
        by_meaning: bool = False,
        where: Sequence[str] = (),
        taxonomy: str | None = None,
    ) -> Found | None:
        from graphcat.workspace.searching import CLOSEST, search

        found = search(self._open(), typed)
        if not (found and by_meaning):
            return found
        ranked = self._meaning.ranked(typed, self._among(where, taxonomy), CLOSEST, "both")
        return found._replace(ids=list(ranked))

    def _among(self, where: Sequence[str], taxonomy: str | None) -> list[str] | None:
        return self.document_ids(where=where, taxonomy=taxonomy) if where else None

    @property
    def _meaning(self) -> Meaning:
        from graphcat.workspace.meaning import Meaning

        return Meaning(self._open(), self._recall, self._progress)

    def search(
        self,
        text: str,
        limit: int = 10,
        *,
        under: str | None = None,
        where: Sequence[str] = (),
        by: By = "both",
        embed_missing: bool = True,
        taxonomy: str | None = None,
    ) -> list[Hit]:
        """The documents that are closest in meaning. Those with all of the words are lifted.

        Unless `embed_missing`, one that `classify` has not embedded is found only by its words.
        """
        meaning = self._meaning
        has_list = under or taxonomy or taxonomies.listed(meaning.db)
        chosen = self._recall.taxonomy(meaning.db, taxonomy) if has_list else Taxonomy("", ())
        if under:
            where = [*where, self._documents_in(taxonomy).tag_condition(chosen.find(under))]
        among = self._among(where, taxonomy)
        if embed_missing and by != "words":
            meaning.complete()
        return meaning.hits(meaning.ranked(text, among, limit, by), chosen)

    def embed(self, text: str) -> list[float]:
        """A question's vector, to compare with the documents' `embedding`."""
        return self._meaning.embed(text)

    def preview_upload(self, upload: Upload, *, columns: Columns = _USUAL) -> Preview:
        """How `ingest_upload` would read the first files."""
        from graphcat.inspection.previews import preview
        from graphcat.workspace.uploads import choices_for

        return preview(upload, choices_for(self._open(), columns, upload.place()))

    def ingest_upload(
        self, upload: Upload, *, columns: Columns = _USUAL, clash: Clash | None = None
    ) -> Ingested:
        """`ingest` for files in a temporary folder, which are known by their names within it."""
        from graphcat.workspace.collection import Collection
        from graphcat.workspace.uploads import ingest_upload

        done = ingest_upload(self._connection, upload, columns, clash, self._progress)
        _ = Collection(self._open(), self._progress).language  # it picks a taxonomy's labels
        return done

    def remove(self, *ids: str) -> None:
        from graphcat.workspace.ingest import remove

        remove(self._open(), ids, self._progress)

    def classify(
        self,
        taxonomy: str | None = None,
        *,
        new: bool = False,
        language: str | None = None,
        reset: bool = False,
        refresh_source: bool = False,
        as_before: bool = False,
        stop_words: Sequence[str] | None = None,
        **options: Unpack[GivenOptions],
    ) -> Classified:
        """Learn, then store tags. `options` are the fields of `graphcat.options.Options`.

        The taxonomy remembers `model`, `device`, `source` and `exclude`, until `reset`. With
        `as_before`, all the options that are not given stay as in the last run. `stop_words` are
        never keywords, and the workspace keeps them.
        """
        from graphcat.workspace.collection import Collection
        from graphcat.workspace.tagging import classify

        Options.check(options)
        self._workers.check()
        db = self._open(language=language)
        if stop_words is not None and keywords.note_stop_words(db, stop_words) and new:
            self._progress.note("The stop words have changed, so this is a full run.")
            new, as_before = False, True
        taxonomies.choose(db, taxonomy)  # a missing taxonomy is named before missing documents
        early = self._head_start.vectors if self._head_start else {}
        return classify(
            Collection(db, self._progress, self._workers, early),
            self._taggers,
            taxonomy,
            options,
            new=new,
            reset=reset,
            refresh_source=refresh_source,
            as_before=as_before,
        )

    def options(self, taxonomy: str | None = None) -> Options:
        """Those of the last full run."""
        return taxonomies.choose(self._open(), taxonomy).options

    def classify_command(self, taxonomy: str | None = None) -> str:
        """The command that repeats this taxonomy's last run, with the same options."""
        db = self._open()
        return taxonomies.classify_command(db, taxonomies.choose(db, taxonomy).name)

    def tagger(self, taxonomy: str | None = None) -> Tagger:
        """The Tagger that gave the stored tags. It stays loaded until one of them changes."""
        return self._taggers.get(self._open(), taxonomy).tagger

    def suggest(
        self,
        *paths: FilePath,
        text: str | None = None,
        texts: Iterable[Text] | None = None,
        taxonomy: str | None = None,
        columns: Columns = _USUAL,
        send_document_words: bool = False,
    ) -> Suggested:
        """Tag files, one text or many texts, without storing anything."""
        from graphcat.arguments import as_documents
        from graphcat.workspace.suggesting import Suggested, suggest, suggest_for_files

        is_blank = isinstance(text, str) and not text.strip()
        if is_blank or [bool(paths), text is not None, texts is not None].count(True) != 1:
            raise InputError("Give either files, a text or a list of texts to tag.")
        given = [] if paths else as_documents([text] if texts is None else texts)
        tagger = self._taggers.get(self._connection.opened(), taxonomy, send_document_words)
        if not paths:
            return Suggested(
                suggest(tagger, (Document(d.text_hash, d.title, d.text) for d in given))
            )
        from graphcat.workspace.ingest import stored_choices

        choices = stored_choices(tagger.db, columns)
        return suggest_for_files(tagger, paths, choices, self._connection.base)

    def rank(self, texts: Iterable[Text], *, taxonomy: str | None = None) -> list[Ranking]:
        """Each text's tags and next likeliest categories, with their scores."""
        from graphcat.arguments import as_documents
        from graphcat.workspace.suggesting import rank

        return rank(self._taggers.get(self._connection.opened(), taxonomy), as_documents(texts))

    def can_suggest(self, taxonomy: str | None = None) -> bool:
        """Whether something is learnt for the taxonomy as it is now."""
        stored = taxonomies.choose(self._open(), taxonomy)
        return bool(stored.run and stored.run.taxonomy == stored.fingerprint)

    def warm(self) -> None:
        """Load each taxonomy's Tagger now, so that the first text need not wait for it."""
        from graphcat.workspace.suggesting import warm

        warm(self._open(), self._taggers)

    def keywords(
        self,
        *ids: str,
        options: KeywordOptions | None = None,
        stop_words: Sequence[str] | None = None,
    ) -> Iterator[KeywordRecord]:
        """Keyword sequences. Missing ones are built first; with either option, all are."""
        db = self._open()
        documents.require(db, ids)
        is_afresh = bool(options) or stop_words is not None
        if is_afresh or documents.lack_keywords(db):
            from graphcat.workspace.collection import Collection
            from graphcat.workspace.keywords import build_keywords

            with lease(db, "keywords", self._progress):
                if stop_words is not None:
                    keywords.note_stop_words(db, stop_words)
                collection = Collection(db, self._progress, self._workers)
                build_keywords(collection, options, afresh=is_afresh)
        return keywords.read(db, ids or documents.ids(db))

    def explain(
        self, id: str, *, taxonomy: str | None = None, send_document_words: bool = False
    ) -> Explanation:
        from graphcat.workspace.suggesting import explain

        return explain(self._taggers.get(self._open(), taxonomy, send_document_words), id)

    def correct(
        self,
        id: str,
        *categories: str,
        add: Sequence[str] = (),
        refuse: Sequence[str] = (),
        undo: bool = False,
        taxonomy: str | None = None,
    ) -> DocumentRecord:
        """Replace a document's tags with `categories`, or amend them. Returns it as exported.

        "none" says that no category fits.
        """
        from graphcat.workspace.answers import edit_of
        from graphcat.workspace.corrections import correct, means_none

        db, chosen = self._with(taxonomy)
        nothing = len(categories) == 1 and means_none(categories[0], chosen)
        edit = edit_of(chosen, () if nothing else categories, add, refuse, none=nothing, undo=undo)
        documents.require(db, [id])
        edits = [(id, edit)]
        correct(db, lambda: self._taggers, chosen, edits, documents.existing(db, [id]))
        return record_of(next(tags.results(db, chosen.name, [id])), chosen)

    def correct_many(
        self,
        ids: Sequence[str],
        *categories: str,
        add: Sequence[str] = (),
        refuse: Sequence[str] = (),
        none: bool = False,
        undo: bool = False,
        taxonomy: str | None = None,
    ) -> list[DocumentRecord]:
        """`correct` for each of these, all or none. It leaves the estimate to `learn`."""
        from graphcat.workspace.answers import edit_of, record

        db = self._open()
        chosen = self._recall.taxonomy(db, taxonomy)
        edit = edit_of(chosen, categories, add, refuse, none=none, undo=undo)
        record(db, lambda: self._taggers, self._recall, chosen, [(id, edit) for id in ids])
        return [record_of(r, chosen) for r in tags.results(db, chosen.name, dict.fromkeys(ids))]

    def add_answered(
        self, texts: Iterable[Text], labels: Iterable[Label], *, taxonomy: str | None = None
    ) -> list[str]:
        """Store texts as documents, and their labels as corrections. Gives the documents' ids.

        An empty list of labels says that no category fits. `learn` then learns from them.
        """
        from graphcat.arguments import as_documents, as_labels
        from graphcat.workspace.answers import edit_of, record

        db, chosen = self._with(taxonomy)
        given = as_documents(texts)
        pairs = zip(given, as_labels(labels, len(given), chosen), strict=True)
        latest = {(d.title, d.text): categories for d, categories in pairs}
        if not latest:
            return []
        ids = self.add_documents({"title": title, "text": text} for title, text in latest).ids
        edits = [
            (id, edit_of(chosen, categories, none=not categories, undo=True))
            for id, categories in zip(ids, latest.values(), strict=True)
            if categories is not None
        ]
        record(db, lambda: self._taggers, self._recall, chosen, edits)
        return ids

    def corrections(self, *ids: str, taxonomy: str | None = None) -> list[CorrectionRecord]:
        """What people have said about these documents, or about all, in the order of their ids."""
        from graphcat.workspace.answers import listed

        db = self._open()
        chosen = self._recall.taxonomy(db, taxonomy)
        return listed(tags.corrections(db, chosen.name, set(ids) or None), chosen)

    def learn(self, taxonomy: str | None = None, *, dry_run: bool = False) -> Learnt:
        """Bring the stored model, tags and estimate up to date with the answers, with no new fit.

        Refuses where only a full `classify` can do that. `dry_run` just checks for this.
        """
        from graphcat.workspace.catching_up import Learnt, learn, model_stamp

        db = self._open()
        model_stamp(db, taxonomies.choose(db, taxonomy))
        return Learnt(0, 0) if dry_run else learn(db, self._taggers, taxonomy, self._progress)

    def correct_from(
        self,
        path: FilePath,
        *,
        action: str = "replace",
        label_column: str | None = None,
        columns: Columns = _USUAL,
        taxonomy: str | None = None,
    ) -> Corrected:
        """`action` is what the file's labels mean: replace, add, refuse or undo."""
        from graphcat.workspace.corrections import correct_from

        db, chosen = self._with(taxonomy)
        return correct_from(db, lambda: self._taggers, chosen, path, label_column, columns, action)

    def review(
        self,
        limit: int = 20,
        *,
        random: bool = False,
        where: Sequence[str] = (),
        taxonomy: str | None = None,
        replacing: FilePath | None = None,
    ) -> list[ReviewRecord]:
        """The documents whose answers would teach most. Those of a `random` sample also measure.

        Refuses if the file that these rows are `replacing` holds answers not yet applied.
        """
        from graphcat.workspace.checking import review

        if random and where:
            raise InputError("A random sample is drawn from all documents. Leave out --where.")
        if replacing:
            self.check_output(replacing)
        tagger = self._taggers.get(self._open(), taxonomy)
        return review(tagger, self._recall, limit, where, random=random)

    @property
    def _queue(self) -> Queue:
        from graphcat.workspace.queue import Queue

        return self._recall.keep("queue", (), lambda: Queue(self._recall, self._taggers))

    def next_question(
        self,
        window: str = "",
        *,
        kind: Kind = "mixed",
        skip: str | None = None,
        id: str | None = None,
        taxonomy: str | None = None,
    ) -> Turn:
        """The document to answer next, or the one with this `id`. Every answer so far has taught.

        It is claimed for `window`, which is any name, and no other window gets it meanwhile.
        """
        return self._queue.next(self._connection.opened(), taxonomy, window, kind, skip, id)

    def answer(
        self, id: str, text_hash: str, categories: Sequence[str], *, taxonomy: str | None = None
    ) -> CorrectionRecord | None:
        """Give a question's document its only tags, or none. Returns the correction that it had."""
        from graphcat.workspace.answers import edit_of, listed, record

        db = self._open()
        chosen = self._recall.taxonomy(db, taxonomy)
        edits = [(id, edit_of(chosen, categories, none=not categories))]
        edited = record(db, lambda: self._taggers, self._recall, chosen, edits, {id: text_hash})
        return next(iter(listed(edited.before, chosen)), None)

    def claim(self, window: str, id: str | None, *, taxonomy: str | None = None) -> bool:
        """Take or renew a window's claim on a document, if it is free. With None, end the claim."""
        return self._queue.hold(self.taxonomy_name(taxonomy), window, id)

    def standing(self, taxonomy: str | None = None) -> Standing:
        """The count of answers, and the accuracy that `estimate` gives once they are learnt."""
        return self._queue.standing(self._connection.opened(), taxonomy)

    def estimate(self, taxonomy: str | None = None) -> Estimate | None:
        """Accuracy and shares, as the answers to `review(random=True)` give them."""
        db = self._open()
        return checks.estimate(db, taxonomies.choose(db, taxonomy).name)

    def quotes(
        self,
        category: str,
        limit: int = 5,
        *,
        where: Sequence[str] = (),
        taxonomy: str | None = None,
    ) -> list[Quote]:
        """Whole, varied sentences that show a category best."""
        from graphcat.workspace.embeddings import encoder_for
        from graphcat.workspace.portraits import quotes

        found = self._snapshot(taxonomy)
        encoder = encoder_for(found.db, found.taxonomy.name, self._progress)
        return quotes(found, where, found.taxonomy.find(category), limit, encoder)

    def export(
        self, *, where: Sequence[str] = (), taxonomy: str | None = None
    ) -> Iterator[DocumentRecord]:
        from graphcat.workspace.results import selected

        db, chosen = self._with(taxonomy)
        return (record_of(result, chosen) for result in selected(db, chosen, where))

    def export_rows(
        self,
        *,
        original: bool = False,
        wide: bool = False,
        long: bool = False,
        where: Sequence[str] = (),
        taxonomy: str | None = None,
    ) -> Iterator[Cells]:
        """Flat rows. The `original` ones are the user's own, with tags and a quote added."""
        from graphcat.workspace.exports import Export, Shape

        shape = Shape(original, wide, long)
        return Export(*self._with(taxonomy), shape, where, self._progress).rows()

    def write_export(
        self,
        target: FilePath | BinaryIO,
        *,
        format: str | None = None,
        original: bool = False,
        wide: bool = False,
        long: bool = False,
        where: Sequence[str] = (),
        search: str = "",
        by_meaning: bool = False,
        taxonomy: str | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write what `export -o` does. A stream needs a `format`: csv, xlsx, parquet or jsonl."""
        from graphcat.workspace.exports import Export, Shape

        shape, format = Shape(original, wide, long), self._format_for(target, format, overwrite)
        found = self._search(search, by_meaning, where, taxonomy)
        Export(*self._with(taxonomy), shape, where, self._progress, found).write(target, format)

    def write_review(
        self,
        rows: Iterable[ReviewRecord],
        target: FilePath | BinaryIO,
        *,
        format: str | None = None,
        taxonomy: str | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the rows of `review` for a person to fill in, and for `correct_from`."""
        from graphcat.workspace.outputs import write_review

        format = self._format_for(target, format, overwrite)
        write_review(rows, self.taxonomy(taxonomy), target, format)

    def _format_for(self, target: FilePath | BinaryIO, format: str | None, overwrite: bool) -> str:
        from graphcat.files.output import format_of

        if isinstance(target, str | Path):
            self.check_output(target, overwrite=overwrite)
        return format_of(target, format)

    def columns(self) -> list[str]:
        """The user's own columns, over all documents."""
        return tags.columns(self._open())

    def check_output(
        self, path: FilePath, inputs: Sequence[FilePath | None] = (), *, overwrite: bool = False
    ) -> None:
        """Refuses a path that holds an input or, unless `overwrite`, anything of a person's."""
        from graphcat.workspace.outputs import check_output

        check_output(self._connection, Path(path), inputs, overwrite)

    def evaluate(
        self,
        gold: FilePath | None = None,
        *,
        label_column: str | None = None,
        columns: Columns = _USUAL,
        where: Sequence[str] = (),
        taxonomy: str | None = None,
    ) -> Evaluation:
        from graphcat.workspace.results import evaluate

        return evaluate(*self._with(taxonomy), gold, label_column, columns, where)

    def _snapshot(self, taxonomy: str | None) -> Snapshot:
        from graphcat.workspace.snapshot import snapshot

        return snapshot(*self._with(taxonomy))

    def counts(
        self, *, by: Names = (), where: Sequence[str] = (), taxonomy: str | None = None
    ) -> Counts:
        """Each category's documents, in all and split `by` these columns."""
        from graphcat.workspace.overview import count

        return count(self._snapshot(taxonomy), where, by)

    def report(
        self,
        *,
        evaluation: Evaluation | None = None,
        by: Names = (),
        where: Sequence[str] = (),
        taxonomy: str | None = None,
    ) -> str:
        """One self-contained HTML page."""
        from graphcat.workspace.overview import report

        return report(self._snapshot(taxonomy), where, by, evaluation)

    def overview(
        self,
        *,
        by: Names = (),
        where: Sequence[str] = (),
        under: str | None = None,
        taxonomy: str | None = None,
    ) -> str:
        """The report's body as the service's page shows it, with charts `under` a category."""
        from graphcat.workspace.overview import fragment

        return fragment(self._snapshot(taxonomy), where, by, under)

    def portrait(
        self, category: str | None, *, where: Sequence[str] = (), taxonomy: str | None = None
    ) -> str:
        """The keywords and examples that the page shows for a category, or for the untagged."""
        from graphcat.workspace.overview import portrait

        return portrait(self._snapshot(taxonomy), where, category)

    def warm_page(self) -> None:
        """Read now what each taxonomy's first question and overview would wait for."""
        with suppress(GraphcatError):  # whoever asks for it is told
            for name in taxonomies.listed(self._open()):
                self._queue.warm(self._open(), name)
                self.overview(taxonomy=name)

    def status(self, *, folders: bool = True) -> Status:
        """It creates nothing."""
        db = self._connection.open_if_any()
        return status(db, folders=folders) if db else without_workspace(self._connection.reach())

    def outline(self) -> Outline:
        """Less than `status`, and quick enough to ask every second."""
        return outline(self._open())

    def query(
        self,
        query: str,
        parameters: Cells | None = None,
        *,
        write: bool = False,
        taxonomy: str | None = None,
    ) -> list[Cells]:
        """A ready query by its name, or free Cypher."""
        db = self._connection.open_if_any() if queries.is_ready_query(query) else self._reach()
        if db is None:
            raise self._connection.empty()
        return queries.query(db, query, parameters or {}, taxonomy, write)

    def query_text(self, name: str) -> str:
        """A ready query's Cypher, with this workspace's prefix."""
        return queries.text_of(self._connection.open_if_any(), name)

    def label_prefix(self) -> str:
        """What graphcat's labels, relationship types and index names start with here."""
        return self._open().prefix

    def browse(self, target: str | None = None, *, taxonomy: str | None = None) -> Login:
        """The link that opens Neo4j Browser on a category or a document, and how to log in."""
        db, user = self._reach(), self._connection.user
        page, password = self._connection.browser()
        return Login(queries.browser_link(db, page, user, target, taxonomy), user, password)

    def db_start(self) -> Address:
        """Start the local server, and keep it running until `db_stop`."""
        return self._connection.server.start(pinned=True)

    def db_stop(self) -> bool:
        self.close()
        return self._connection.server.stop()

    def db_status(self) -> Address | None:
        return self._connection.server.address()

    def db_dump(self, path: FilePath, force: bool = False) -> None:
        """Write the whole database to a file, without the text that graphcat has removed."""
        server = self._connection.server
        backup.check_target(server, Path(path), force)
        found = self._require_idle()
        residue = any(one.residue for one in found) or backup.is_marked_cleared(server)
        self.close()
        backup.dump(server, Path(path), force=force, fresh=residue)

    def db_purge(self) -> None:
        """Rebuild the store, so that no file of the workspace holds anything that was deleted."""
        server = self._connection.server
        self._require_idle()
        self.close()
        backup.purge(server)

    def db_restore(self, path: FilePath, *, force: bool = False) -> None:
        server = self._connection.server
        if not Path(path).is_file():
            raise InputError(f"{path}: no such file. Check the path.")
        if server.exists and not force and not marker.is_empty(self._reach()):
            raise WouldLoseWork(
                f"{server.workspace} holds data. Restore into another --home, or add --force."
            )
        self.close()
        backup.restore(server, Path(path))

    def db_clear(self, *, dry_run: bool = False) -> Contents | None:
        """Remove all that graphcat made under this prefix, and say what that was, if anything."""
        from graphcat.store.clearing import clear, contents

        if not (db := self._connection.open_if_any()):
            self._connection.reach()  # it refuses a folder that is no workspace
            return None
        found = contents(db)
        if not dry_run:
            if not self._connection.uri:
                backup.mark_cleared(self._connection.server)
            clear(db, self._progress)
            self.close()
        return found

    def _require_idle(self) -> list[marker.Marker]:
        """Gives the marker of every workspace in the database."""
        found = workspaces(db := self._reach())
        for one in map(db.under, found):
            if other := holder(one) or holder(one, INGESTING):
                raise InputError(f"{other} is running. Wait for it to end.")
        return list(found.values())
