"""A scripted HTTP server on loopback, for faults that real servers will not show on demand."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote_plus


@contextmanager
def serving(answer):
    """`answer(path, body)` gives a JSON value, or a status, headers and an iterable of bytes."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            seen.append(unquote_plus(self.path) + body)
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
        yield f"http://127.0.0.1:{server.server_port}", seen
        server.shutdown()
