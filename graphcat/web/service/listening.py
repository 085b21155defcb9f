"""Opens the port, and runs the service on it."""

import errno
import os
import re
import secrets
import socket

import uvicorn
from fastapi import FastAPI

from graphcat.errors import InputError

USUAL_PORT = 7420


def chosen_token() -> str:
    token = os.environ.get("GRAPHCAT_TOKEN") or secrets.token_urlsafe(24)
    if not re.fullmatch(r"[\w.~+=-]+", token, re.ASCII):
        raise InputError("GRAPHCAT_TOKEN may hold only letters, digits and . _ ~ + = -")
    return token


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port: the usual one, or any free one if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = host, USUAL_PORT if port is None else port
        made = socket.create_server(address, family=family, backlog=1024)
        # asyncio turns off Nagle's algorithm only where the protocol is named. With it on, each
        # reply's body waits some 40 ms for the client to acknowledge the head.
        return socket.socket(family, made.type, socket.IPPROTO_TCP, made.detach())
    except (OSError, TypeError) as error:  # a TypeError is a name that no host can have
        number = getattr(error, "errno", None) or 0
        if port is None and number == errno.EADDRINUSE:
            return listen(host, 0)
        cause = os.strerror(number) if number > 0 else "no such host"
        raise InputError(
            f"Cannot listen on {host}, port {port or USUAL_PORT}: {cause}. "
            "Give another --host or --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    # An access log would hold the tokens that clients give in the address, and a traceback
    # could quote a document. `problems` logs what goes wrong.
    return uvicorn.Server(
        uvicorn.Config(
            app,
            access_log=False,
            log_level="critical",
            http="h11",  # httptools, if it is installed, would take headers of any size
            timeout_keep_alive=75,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
    )
