"""Turns failures into replies of the type application/problem+json (RFC 9457)."""

import errno
import logging
import re
import traceback
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any
from uuid import uuid4

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from graphcat.errors import GraphcatError, InputError, NotFound, SourceError, WouldLoseWork

MEDIA_TYPE = "application/problem+json"
_STATUSES = {NotFound: 404, InputError: 400, WouldLoseWork: 409, SourceError: 502}
_LONGEST = 2000  # characters of a detail, which may quote the input
# The folders of an absolute path. What is in quotes is the user's own, unless it follows a flag.
_FOLDERS = re.compile(r"(--[\w-]+ '|(?<!\S))(?:[A-Z]:\\|/(?!api/|v1/))(?:[^\s/\\]+[/\\])+")
_log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str
    instance: str


def for_clients(message: str) -> str:
    """A message that was written for the terminal, less the server's folders."""
    # It may quote input that holds half of a surrogate pair.
    message = message[:_LONGEST].encode(errors="replace").decode()
    return _FOLDERS.sub(r"\1", message).replace("Give --taxonomy", "Give `taxonomy` as")


def explained(error: Exception) -> tuple[int, str]:
    """The status and the detail that any failure is answered with."""
    if isinstance(error, GraphcatError):
        status = next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), 503)
        return status, for_clients(str(error))
    if isinstance(error, MemoryError):
        return 503, "The service is out of memory. What was stored is safe."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return 503, "The disk is full. Free some space, then try again."
    # The error's own words may quote a document, so only its kind and its place are told.
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "graphcat" in Path(frame.filename).parts]
    place = f" in {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
    detail = f"graphcat failed unexpectedly: {type(error).__name__}{place}."
    _log.error(detail)
    _log.debug("In full:", exc_info=error)
    return 500, f"{detail} What was stored is safe."


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(
        type="about:blank",
        title=HTTPStatus(status).phrase,
        status=status,
        detail=for_clients(detail),
        instance=uuid4().urn,  # not the address, which may hold a token
    )
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def _cause(error: Mapping[str, Any]) -> str:
    if isinstance(error.get("input"), bytes):
        return "Send the body as JSON, with the header `Content-Type: application/json`."
    message = error["msg"].removeprefix("Value error, ").removesuffix(".")
    return f"{'.'.join(map(str, error['loc']))}: {message}."


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(GraphcatError)
    async def refused(request: Request, error: GraphcatError) -> Response:
        return problem(*explained(error))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> Response:
        headers = dict(error.headers or {})
        if error.status_code == 405:  # the router names only the methods of its first match
            path = getattr(request.scope.get("route"), "path_format", "")
            if methods := app.openapi()["paths"].get(path):
                headers["Allow"] = ", ".join(methods).upper()
        return problem(error.status_code, error.detail, headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return problem(400, " ".join(dict.fromkeys(map(_cause, error.errors()[:3]))))
