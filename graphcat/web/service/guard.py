"""Lets a request in only from this site, and with the token."""

import base64
import hashlib
import hmac
import ipaddress
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphcat.web.service.problems import problem

_TOKEN_PATH = "/token/"  # then the token, then the usual path
_OPEN_PATHS = ("/", "/api/health", "/api/openapi.json")  # they, and the page's files, hold no data
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


@dataclass
class Keys:
    """What lets a client in. The token may be good for more than this run, so no link holds it."""

    token: str
    link: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    # For the browser that is started, whose command line other users of the machine can read.
    once: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def accept(self, given: str) -> bool:
        if _same(given, self.once):
            self.once = secrets.token_urlsafe(24)
            return True
        return _same(given, self.token) or _same(given, self.link)


class Guard:
    """`hosts` are the names that the service is reached by, besides localhost and addresses."""

    def __init__(self, app: ASGIApp, keys: Keys, hosts: Iterable[str]) -> None:
        self._app, self._keys = app, keys
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        # Browsers send a cookie to every port of a host. So it is not the token, which may be
        # good for more than this service, and each token has a cookie of its own name.
        mark = hmac.new(keys.token.encode(), b"cookie", hashlib.sha256).hexdigest()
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
        reply = self._own_reply(HTTPConnection(scope), in_path)
        await (reply or self._app)(scope, receive, send_with_headers)

    def _own_reply(self, request: HTTPConnection, in_path: str) -> Response | None:
        path, headers = request.scope["path"], request.headers
        host = headers.get("host", "")
        if not self._is_own_host(host):
            cause = "This service does not answer to that host name. Start it with --allow-host."
            return problem(403, cause)
        # A link on another site may open the page, but nothing else.
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        origin = headers.get("origin", f"://{host}").partition("://")[2]
        if origin.lower() != host.lower() or (from_elsewhere and path != "/"):
            return problem(403, "Pages of other sites cannot use this service.")
        has_token = any(map(self._keys.accept, filter(None, (in_path, *_presented(request)))))
        if path == "/" and (in_path or "token" in request.query_params):
            return self._signed_in() if has_token else RedirectResponse("/", 303)
        name, value = self._cookie
        has_cookie = _same(request.cookies.get(name, ""), value)
        if not (has_token or has_cookie or _is_open(path)):
            cause = "Give the bearer token, or open the link that `graphcat serve` printed."
            return problem(401, cause, {"www-authenticate": "Bearer"})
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


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _take_token(scope: Scope) -> str:
    """Takes the token off the front of the path, so that no reply or log can repeat it."""
    if not scope["path"].startswith(_TOKEN_PATH):
        return ""
    token, _, rest = scope["path"].removeprefix(_TOKEN_PATH).partition("/")
    scope["path"] = f"/{rest}"
    scope["raw_path"] = b"/" + b"/".join(scope["raw_path"].split(b"/")[3:])
    return str(token)


def _presented(request: HTTPConnection) -> Iterator[str]:
    yield request.query_params.get("token", "")
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield credentials.strip()
    elif scheme.lower() == "basic":  # what clients make of http://user:TOKEN@host
        with suppress(ValueError):
            yield from base64.b64decode(credentials).decode().split(":", 1)
