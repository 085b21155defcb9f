"""Documents and their tags, as a file."""

import tempfile
from collections.abc import Iterator
from datetime import date
from typing import IO, Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from graphcat.web.service.routes.documents import ByMeaning, Words
from graphcat.web.service.state import Served, TaxonomyName, Where

router = APIRouter(prefix="/api", tags=["documents"])

_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "jsonl": "application/x-ndjson",
}


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}},
)
def export(
    service: Served,
    where: Where,
    q: Words = "",
    meaning: ByMeaning = False,
    format: Literal["xlsx", "csv", "parquet", "jsonl"] = "xlsx",
    shape: Annotated[
        Literal["plain", "original", "wide", "original-wide", "long"],
        Query(description="As the flags of `graphcat export`."),
    ] = "plain",
    taxonomy: TaxonomyName = None,
) -> StreamingResponse:
    """It is written to disk first, so that a failure is an error and never half a file."""
    name = service.workspace.taxonomy(taxonomy).name
    file = tempfile.TemporaryFile()  # noqa: SIM115 (`_sent` closes it)
    try:
        service.workspace.write_export(
            file,
            format=format,
            original="original" in shape,
            wide="wide" in shape,
            long=shape == "long",
            where=where,
            search=q,
            by_meaning=meaning,
            taxonomy=name,
        )
    except BaseException:
        file.close()
        raise
    saved = f"{name}-{'selection' if where or q.strip() else 'tagged'}-{date.today()}.{format}"
    headers = {
        "content-disposition": f"attachment; filename*=UTF-8''{quote(saved, safe='')}",
        "content-length": str(file.seek(0, 2)),
    }
    return StreamingResponse(_sent(file), media_type=_MEDIA_TYPES[format], headers=headers)


def _sent(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(2**18):
            yield block
