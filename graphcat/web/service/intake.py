"""Refuses malformed input before any route sees it, and lets no failure past."""

import math
from typing import Any
from urllib.parse import unquote_to_bytes

from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphcat import limits
from graphcat.errors import InputError
from graphcat.web.service.problems import explained, problem

UPLOADS = "/api/uploads/"
_FORM = "application/x-www-form-urlencoded"
_QUICK_BYTES = 100_000  # a larger body is checked in a thread, so that other requests go on


class Intake:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        has_begun = False

        async def sending(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            await self._app(scope, await _checked(scope, receive), sending)
        except ClientDisconnect:
            pass
        except Exception as error:
            if isinstance(error, HTTPException):
                status, detail = error.status_code, error.detail
            else:
                status, detail = explained(error)
            # Otherwise the server drops the connection, and the client sees a reply cut short.
            if not has_begun:
                await problem(status, detail)(scope, receive, send)


async def _checked(scope: Scope, receive: Receive) -> Receive:
    """Gives what the route reads its body from."""
    is_upload = scope["path"].startswith(UPLOADS)
    limit = limits.FILE_BYTES if is_upload else limits.REQUEST_BYTES
    request = Request(scope, _bounded(receive, limit))
    if int(request.headers.get("content-length", 0)) > limit:
        raise _too_large(limit)
    address = scope["raw_path"] + b"?" + scope["query_string"]
    if "\0" in _unquoted(address, "address"):
        raise InputError("The address holds a NUL character. Leave it out.")
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if is_upload or scope["method"] == "GET" or not (kind == _FORM or kind.endswith("json")):
        return request.receive
    body = await request.body()
    if len(body) > _QUICK_BYTES:
        await run_in_threadpool(_check_body, body, kind)
    elif body:
        _check_body(body, kind)
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


def _unquoted(encoded: bytes, what: str) -> str:
    try:
        return unquote_to_bytes(encoded).decode()
    except UnicodeDecodeError:
        raise InputError(f"The {what} is not encoded as UTF-8.") from None


def _check_body(body: bytes, kind: str) -> None:
    if kind == _FORM:
        _unquoted(body, "form")
        return
    try:  # Python's own parser lets NaN and halves of surrogate pairs through
        level: list[Any] = [from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)]
    except ValueError as error:
        raise InputError(f"The body is not valid JSON in UTF-8: {error}.") from None
    for _ in range(limits.NESTING + 1):
        if any(map(_is_too_large, level)):
            raise InputError("A number in the body does not fit in 64 bits. Send it as a text.")
        inner = (v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list))
        if not (level := [value for values in inner for value in values]):
            return
    raise InputError(f"The body is nested more than {limits.NESTING} deep.")


def _is_too_large(value: Any) -> bool:
    if isinstance(value, int):
        return not -(2**63) <= value < 2**63
    return isinstance(value, float) and math.isinf(value)


def _too_large(limit: int) -> HTTPException:
    cause = f"The body is past the limit of {limit // 10**6:,} MB. Send it in parts."
    return HTTPException(413, cause)


def _bounded(receive: Receive, limit: int) -> Receive:
    """A chunked body does not state its size, so it is counted as it comes."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise _too_large(limit)
        return message

    return counting
