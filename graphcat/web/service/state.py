"""What the routes share."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from graphcat.web.service.jobs import Jobs
from graphcat.workspace import Workspace


@dataclass
class Service:
    workspace: Workspace
    jobs: Jobs


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
TaxonomyName = Annotated[str | None, Query(description="Which one, if there are several.")]
Where = Annotated[
    list[str], Query(default_factory=list, description="Conditions, as for `--where`.")
]
