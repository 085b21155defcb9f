"""What the routes share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from graphcat.records import DocumentRecord
from graphcat.web.service.jobs import Jobs
from graphcat.web.service.joining import Joining
from graphcat.workspace import Workspace
from graphcat.workspace.suggesting import Ranking


@dataclass(eq=False)
class Service:
    workspace: Workspace
    jobs: Jobs
    joining: Joining = field(default_factory=Joining)

    def records(self, texts: Sequence[Any], taxonomy: str | None) -> list[DocumentRecord]:
        return self.workspace.suggest(texts=texts, taxonomy=taxonomy).records

    def rankings(self, texts: Sequence[Any], taxonomy: str | None) -> list[Ranking]:
        return self.workspace.rank(texts, taxonomy=taxonomy)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
TaxonomyName = Annotated[str | None, Query(description="Which one, if there are several.")]
Where = Annotated[
    list[str], Query(default_factory=list, description="Conditions, as for `--where`.")
]
