"""A taxonomy's tree, and the edits of single categories."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from graphcat.web.service.routes.taxonomies import Line, require_turn
from graphcat.web.service.state import Served, TaxonomyName
from graphcat.workspace.editing import Editor, Effect
from graphcat.workspace.tree import Branch

router = APIRouter(prefix="/api/categories", tags=["taxonomies"])

Text = Annotated[str, StringConstraints(max_length=10_000)]
Texts = Annotated[list[Text], Field(max_length=1000)]


def _editor(
    service: Served,
    taxonomy: TaxonomyName = None,
    dry_run: Annotated[bool, Query(description="Only say what would happen.")] = False,
    force: Annotated[bool, Query(description="Go on even if corrections are dropped.")] = False,
) -> Editor:
    if not dry_run:
        require_turn(service)
    return service.workspace.edit(taxonomy, force=force, dry_run=dry_run)


Editing = Annotated[Editor, Depends(_editor)]


class Addition(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Line
    parent: Line | None = None
    description: Text = ""


class Chosen(BaseModel):
    model_config = ConfigDict(extra="forbid")

    category: Line = Field(description="Its id, path or name.")


class Describing(Chosen):
    description: Text | None = None
    synonyms: Texts | None = None
    examples: Texts | None = None


class Renaming(Chosen):
    name: Line
    rematch: bool = Field(False, description="Match by the new name too, which moves tags.")


class Moving(Chosen):
    parent: Line | None = Field(description="Null for the top.")


class Merging(Chosen):
    into: Line


@router.get("/tree")
def read_tree(service: Served, taxonomy: TaxonomyName = None) -> list[Branch]:
    """All that is known of each category, with its count. Parents come before their children."""
    return service.workspace.tree(taxonomy)


@router.post("/add")
def add_category(editor: Editing, given: Addition) -> Effect:
    return editor.add(**given.model_dump())


@router.post("/describe")
def describe_category(editor: Editing, given: Describing) -> Effect:
    """What is left out stays as it is."""
    return editor.describe(**given.model_dump())


@router.post("/rename")
def rename_category(editor: Editing, given: Renaming) -> Effect:
    """The old name goes on doing the matching, so that no tag moves, unless `rematch`."""
    return editor.rename(**given.model_dump())


@router.post("/move")
def move_category(editor: Editing, given: Moving) -> Effect:
    return editor.move(**given.model_dump())


@router.post("/merge")
def merge_categories(editor: Editing, given: Merging) -> Effect:
    """Unites the two categories' tags and corrections, and moves no other."""
    return editor.merge(**given.model_dump())


@router.post("/remove")
def remove_category(editor: Editing, given: Chosen) -> Effect:
    """With what lies below it."""
    return editor.remove(given.category)
