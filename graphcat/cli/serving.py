"""`graphcat serve`"""

import sys
import webbrowser
from contextlib import suppress
from typing import Annotated
from urllib.parse import quote

import typer

from graphcat.cli.groups import Opened
from graphcat.cli.terminal import say, show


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
    from graphcat.web.service import listening
    from graphcat.web.service.app import create_app

    token = listening.chosen_token()
    with listening.listen(host, port) as listener:
        workspace.create()
        app = create_app(workspace, token, [host, *(allow_host or ())])
        link = f"{listening.address_of(listener)}/?token={quote(token)}"
        show(link)
        sys.stdout.flush()
        say("Serving. Whoever has that link can read and change this workspace. Ctrl-C stops.")
        if not no_open:
            webbrowser.open(link)
        with suppress(KeyboardInterrupt):
            listening.server_for(app).run([listener])
