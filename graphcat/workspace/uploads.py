"""Stores uploaded files."""

from copy import copy
from dataclasses import replace
from typing import Literal

from graphcat.documents import Columns
from graphcat.documents.choices import Choices
from graphcat.documents.uploads import Upload, UploadChoices
from graphcat.errors import InputError
from graphcat.identity.rewrites import Consent, IdsTaken
from graphcat.progress import Progress
from graphcat.store.database import Database
from graphcat.workspace.connection import Connection
from graphcat.workspace.ingest import Ingested, Request, ingest_files, stored_choices

# What to do where an upload has the ids of stored documents, with other texts.
Clash = Literal["keep_both", "replace", "edited", "columns_only"]


def choices_for(db: Database | None, columns: Columns, place: str) -> Choices:
    return UploadChoices(**vars(stored_choices(db, columns)), place=place)


def ingest_upload(
    connection: Connection,
    upload: Upload,
    columns: Columns,
    clash: Clash | None,
    progress: Progress,
) -> Ingested:
    db, place = connection.open(create=True), upload.place()
    sender = copy(connection)  # the same database, with files named from the upload
    sender.base, sender.place = upload.folder, place
    consent = Consent(replace=clash == "replace", edited=clash == "edited")
    if clash == "columns_only":
        columns = replace(columns, text=(), questions=(), file=None, only=True)
    with upload.files(columns) as files:

        def ingest(prefix: str) -> Ingested:
            given = replace(columns, id_prefix=prefix)
            request = Request(upload.paths, given, consent, None)
            return ingest_files(sender, request, files, choices_for(db, given, place), progress)

        if clash != "keep_both":
            return ingest(columns.id_prefix)
        # The first prefix that is free, or that an earlier version of this file has.
        stem, number = upload.paths[0].name.partition(".")[0], 0
        while True:
            number += 1
            try:
                return ingest(stem + f"-{number}" * (number > 1) + "/")
            except IdsTaken as error:
                if error.place == place:  # two tables of this upload clash under any prefix
                    cause = f"{error.cause} Add the two files one at a time."
                    raise InputError(cause) from error
