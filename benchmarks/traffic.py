"""An HTTP client that does as little as it can, since it shares the cores with the server."""

import asyncio
import json
import math
import re
import time
from itertools import cycle
from urllib.parse import urlencode


def _request(path, kind, body, token):
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: {kind}\r\n"
    head += f"Authorization: Bearer {token}\r\n" * bool(token)
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode("ascii")


def json_request(path, content, token):
    return _request(path, "application/json", json.dumps(content), token)


def form_request(path, fields, token):
    return _request(path, "application/x-www-form-urlencoded", urlencode(fields), token)


def send(port, requests, *, clients, count=math.inf, seconds=math.inf):
    """Each request's seconds. Every client keeps its connection, and any error ends the run."""
    times, waiting, end = [], cycle(requests), time.perf_counter() + seconds

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while len(times) < count and (started := time.perf_counter()) < end:
            writer.write(next(waiting))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(body)
            times.append(time.perf_counter() - started)
        writer.close()

    async def together():
        await asyncio.gather(*(client() for _ in range(clients)))

    asyncio.run(together())
    return times
