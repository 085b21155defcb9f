"""`graphcat serve`"""

import platform
import signal
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from graphcat.cli.groups import Opened
from graphcat.cli.terminal import say, show

_M_ARENA_MAX = -8  # from malloc.h


def serve(
    workspace: Opened,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="[7420, or a free one if that is taken]"),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Another lets other machines in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name that clients use. Repeatable."),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
) -> None:
    """Serve the page for checking and exploring, and the HTTP API.

    Example: graphcat serve --port 8000
    """
    from threadpoolctl import threadpool_limits

    from graphcat.web.service import listening
    from graphcat.web.service.app import create_app
    from graphcat.web.service.guard import Keys

    # A request's matrices are small: waking threads for them costs more than it saves.
    threadpool_limits(1, "blas")
    _share_one_heap()
    keys = Keys(listening.chosen_token())
    with listening.listen(host, port) as listener, _until_stopped():
        workspace.create()
        workspace.warm()
        workspace.warm_page()
        app = create_app(workspace, keys, [host, *(allow_host or ())])
        link = f"{listening.address_of(listener)}/?token="
        show(link + keys.link)
        sys.stdout.flush()
        say("Serving. Whoever has that link can read and change this workspace. Ctrl-C stops.")
        if not no_open:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(link + keys.once,), daemon=True).start()
        listening.server_for(app).run([listener])


def _share_one_heap() -> None:
    """With glibc each thread has a heap, which keeps the room of every model that it loaded."""
    import ctypes

    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM are how a service ends. One more ends it at once."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_DFL)
