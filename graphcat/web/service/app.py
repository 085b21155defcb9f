"""Puts the API, the page and their guard together."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from graphcat import __version__
from graphcat.web import page
from graphcat.web.service.description import describe
from graphcat.web.service.guard import Guard, Keys
from graphcat.web.service.intake import Intake
from graphcat.web.service.jobs import Jobs
from graphcat.web.service.problems import handle_failures
from graphcat.web.service.routes import (
    annif,
    categories,
    corrections,
    discovery,
    documents,
    exports,
    overview,
    previews,
    review,
    search,
    status,
    tagging,
    taxonomies,
    uploads,
)
from graphcat.web.service.state import Service
from graphcat.workspace import Workspace

_PAGE = Path(page.__file__).parent


def create_app(workspace: Workspace, keys: Keys | str, hosts: Iterable[str] = ()) -> FastAPI:
    """`keys` may be just the token."""
    service = Service(workspace, Jobs(workspace.opener()))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            service.jobs.close()

    app = FastAPI(
        title="graphcat",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two pages load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    app.add_middleware(Intake)
    app.add_middleware(Guard, keys=Keys(keys) if isinstance(keys, str) else keys, hosts=hosts)
    describe(app)
    handle_failures(app)
    app.include_router(overview.router)
    app.include_router(status.router)
    app.include_router(corrections.router)
    app.include_router(documents.router)
    app.include_router(review.router)
    app.include_router(exports.router)
    app.include_router(tagging.router)
    app.include_router(taxonomies.router)
    app.include_router(categories.router)
    app.include_router(discovery.router)
    app.include_router(search.router)
    app.include_router(annif.router)
    app.include_router(uploads.router)
    app.include_router(previews.router)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def front() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    return app
