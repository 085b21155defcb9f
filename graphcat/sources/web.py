"""Fetches pages that a search engine named: public addresses only, in bounded size and time."""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPException
from typing import Any
from urllib.parse import urljoin

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from graphcat.documents.markup import web_page
from graphcat.files.encoding import decode
from graphcat.files.file import tidy
from graphcat.sources.remote import user_agent
from graphcat.tls import system_context

PAGE_BYTES = 2_000_000
PAGE_SECONDS = 15.0
REDIRECTS = 4
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.split("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or carried or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


class _Forbidden(Exception):
    pass


def fetch_page(url: str, allowed: Callable[[str], bool] = is_public) -> str | None:
    """The page's main text; "" if it will never give any; None if it may another time."""
    sockets: list[socket.socket] = []
    late = threading.Event()

    def cut_off() -> None:  # a server that drips bytes would outlast any read time-out
        late.set()
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def connect(host: str, port: int) -> socket.socket:
        # The address that was checked is the one dialled, so DNS cannot change in between.
        found = [
            str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        ]
        if not all(map(allowed, found)):
            raise _Forbidden
        if late.is_set():
            raise TimeoutError
        connection = socket.create_connection((min(found, key=len), port), PAGE_SECONDS)
        sockets.append(connection.dup())  # TLS takes the original over
        return connection

    timer = threading.Timer(PAGE_SECONDS, cut_off)
    timer.start()
    try:
        text = _follow(url, connect)
        return None if late.is_set() else text
    except ssl.SSLCertVerificationError:  # a ValueError, but the authority may be trusted later
        return None
    except (_Forbidden, ValueError):
        return ""
    except (OSError, HTTPException, urllib3.exceptions.HTTPError):
        return None
    finally:
        timer.cancel()
        for each in sockets:
            each.close()


def _follow(url: str, connect: Callable[[str, int], socket.socket]) -> str | None:
    for _ in range(REDIRECTS + 1):
        parts = urllib3.util.parse_url(url)
        if parts.scheme not in ("http", "https") or not parts.host:
            return ""
        kind: Callable[..., HTTPConnection] = HTTPConnection
        if parts.scheme == "https":
            kind = partial(HTTPSConnection, ssl_context=system_context())
        connection: Any = kind(parts.host.strip("[]"), parts.port, timeout=PAGE_SECONDS)
        connection._new_conn = partial(connect, connection.host, connection.port)
        with closing(connection):
            headers = {"User-Agent": user_agent(), "Accept-Encoding": "identity"}
            connection.request("GET", parts.request_uri, headers=headers, preload_content=False)
            response = connection.getresponse()
            if location := response.get_redirect_location():
                url = urljoin(url, location)
            elif response.status == 429 or response.status >= 500:
                return None
            else:
                return _main_text(response) if response.status == 200 else ""
    return ""


def _main_text(response: urllib3.HTTPResponse) -> str:
    kind = response.headers.get("Content-Type", "")
    if "html" not in kind and "text/plain" not in kind:
        return ""
    text = decode(response.read(PAGE_BYTES), kind.lower().partition("charset=")[2].strip('"; '))
    return tidy(web_page(text).text if "html" in kind else text)
