"""Lets a request in only from this site, with the token, and with a body of a bounded size."""

import base64
import hashlib
import hmac
import ipaddress
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphcat import limits
from graphcat.web.service.problems import problem

UPLOADS = "/api/uploads/"
_TOKEN_PATH = "/token/"  # then the token, then the usual path
_OPEN_PATHS = ("/", "/api/health", "/api/openapi.json")  # they, and the page's files, hold no data
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class Guard:
    """`hosts` are the names that the service is reached by, besides localhost and addresses."""

    def __init__(self, app: ASGIApp, token: str, hosts: Iterable[str]) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        # Browsers send a cookie to every port of a host. So it is not the token, which may be
        # good for more than this service, and each token has a cookie of its own name.
        mark = hmac.new(self._token, b"cookie", hashlib.sha256).hexdigest()
        self._cookie = f"graphcat_{mark[:8]}", mark[8:]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["cache-control"] = "no-cache" if _is_open(scope["path"]) else "no-store"
            await send(message)

        in_path = _take_token(scope)
        limit = limits.FILE_BYTES if scope["path"].startswith(UPLOADS) else limits.REQUEST_BYTES
        reply = self._own_reply(HTTPConnection(scope), in_path, limit)
        await (reply or self._app)(scope, _bounded(receive, limit), send_with_headers)

    def _own_reply(self, request: HTTPConnection, in_path: str, limit: int) -> Response | None:
        path, headers = request.scope["path"], request.headers
        host = headers.get("host", "")
        if not self._is_own_host(host):
            cause = "This service does not answer to that host name. Start it with --allow-host."
            return problem(403, cause, path)
        # A link on another site may open the page, but nothing else.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        origin = headers.get("origin", f"://{host}").partition("://")[2]
        if origin.lower() != host.lower() or (from_elsewhere and path != "/"):
            return problem(403, "Pages of other sites cannot use this service.", path)
        has_token = any(_same(given, self._token) for given in (in_path, *_presented(request)))
        if path == "/" and (in_path or "token" in request.query_params):
            return self._signed_in() if has_token else RedirectResponse("/", 303)
        name, value = self._cookie
        has_cookie = _same(request.cookies.get(name, ""), value.encode())
        if not (has_token or has_cookie or _is_open(path)):
            cause = "Give the bearer token, or open the link that `graphcat serve` printed."
            return problem(401, cause, path, {"www-authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > limit:
            return problem(413, _too_large(limit), path)
        return None

    def _is_own_host(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def _signed_in(self) -> Response:
        """The redirect takes the token out of the address bar."""
        reply = RedirectResponse("/", 303)
        reply.set_cookie(*self._cookie, httponly=True, samesite="strict")
        return reply


def _is_open(path: str) -> bool:
    return path in _OPEN_PATHS or path.startswith("/page/")


def _same(given: str, secret: bytes) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret)


def _take_token(scope: Scope) -> str:
    """Takes the token off the front of the path, so that no reply or log can repeat it."""
    if not scope["path"].startswith(_TOKEN_PATH):
        return ""
    token, _, rest = scope["path"].removeprefix(_TOKEN_PATH).partition("/")
    scope["path"], scope["raw_path"] = f"/{rest}", quote(f"/{rest}").encode()
    return str(token)


def _presented(request: HTTPConnection) -> Iterator[str]:
    yield request.query_params.get("token", "")
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield credentials.strip()
    elif scheme.lower() == "basic":  # what clients make of http://user:TOKEN@host
        with suppress(ValueError):
            yield from base64.b64decode(credentials).decode().split(":", 1)


def _too_large(limit: int) -> str:
    return f"The body is past the limit of {limit // 10**6:,} MB. Send it in parts."


def _bounded(receive: Receive, limit: int) -> Receive:
    """A chunked body does not state its size, so it is counted as it comes."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counting
