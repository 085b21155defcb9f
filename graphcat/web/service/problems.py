"""Turns failures into replies of the type application/problem+json (RFC 9457)."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from graphcat.errors import GraphcatError, InputError, NotFound, SourceError, WouldLoseWork

MEDIA_TYPE = "application/problem+json"
_STATUSES = {NotFound: 404, InputError: 400, WouldLoseWork: 409, SourceError: 502}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    instance: str


def status_of(error: GraphcatError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)


def problem(
    status: int, detail: str, path: str, headers: Mapping[str, str] | None = None
) -> Response:
    # A detail may quote input that holds half of a surrogate pair.
    detail = detail.encode(errors="replace").decode()
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, instance=path)
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(GraphcatError)
    async def refused(request: Request, error: GraphcatError) -> Response:
        return problem(status_of(error), str(error), request.scope["path"])

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, request.scope["path"], error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors()[:3])
        return problem(400, " ".join(causes), request.scope["path"])
