"""A scripted HTTP server on loopback, for faults that real servers will not show on demand."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote_plus

from graphcat import LanguageModel


class Seen(list):
    """Each request's path and body."""

    def __init__(self):
        self.headers = []


@contextmanager
def serving(answer):
    """`answer(path, body)` gives a JSON value, or a status, headers and an iterable of bytes."""
    seen = Seen()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            seen.append(unquote_plus(self.path) + body)
            seen.headers.append(dict(self.headers))
            given = answer(unquote_plus(self.path), body)
            status, headers, chunks = (
                given if isinstance(given, tuple) else (200, {}, [json.dumps(given).encode()])
            )
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                for chunk in chunks:
                    self.wfile.write(chunk)

        do_POST = do_GET

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:  # or its thread would spin on the closed socket, beside every later test
            server.shutdown()


def completion(content, finish="stop", **more):
    content = content if content is None or isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"content": content, **more}, "finish_reason": finish}]}


@contextmanager
def chatting(reply):
    """An OpenAI-compatible server. `reply(text, request)` gives what `serving` takes."""
    texts = []

    def answer(path, body):
        assert path == "/v1/chat/completions"
        request = json.loads(body)
        texts.append(request["messages"][-1]["content"])
        return reply(texts[-1], request)

    with serving(answer) as (url, seen):
        model = LanguageModel(url, "stand-in")
        flags = ("--llm", url, "--llm-model", model.name)
        yield SimpleNamespace(model=model, flags=flags, texts=texts, seen=seen)
