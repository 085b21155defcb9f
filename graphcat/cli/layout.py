"""The options that say how a taxonomy's file is laid out."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from graphcat import Layout


def _option(help: str, *names: str, metavar: str | None = "COLUMN", **rest: Any) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel="Where the file is unclear", **rest
    )


def _layout(
    sheet: Annotated[str | None, _option("The sheet to read.", metavar="NAME")] = None,
    header_row: Annotated[int | None, _option("The header's row.", metavar="N", min=1)] = None,
    no_header: Annotated[
        bool, _option("The table has no header.", "--no-header", metavar=None)
    ] = False,
    id_column: Annotated[str | None, _option("The column of ids.")] = None,
    name_column: Annotated[str | None, _option("The column of names.")] = None,
    parent_column: Annotated[str | None, _option("The column of parents' ids or names.")] = None,
    level_column: Annotated[list[str] | None, _option("A level, from the top. Repeatable.")] = None,
    depth_column: Annotated[str | None, _option("The column of depths, such as 1, 2, 2.")] = None,
    description_column: Annotated[str | None, _option("The column of descriptions.")] = None,
    separator: Annotated[str | None, _option("Between a path's levels.", metavar="TEXT")] = None,
    by_code: Annotated[
        bool, _option("Code 21 lies below code 2.", "--by-code", metavar=None)
    ] = False,
    flat: Annotated[
        bool, _option("Infer no levels from columns, codes or marks.", "--flat", metavar=None)
    ] = False,
) -> "Layout":
    from graphcat import Layout

    if sum(map(bool, (parent_column, level_column, depth_column, by_code, flat))) > 1:
        raise typer.BadParameter(
            "Give one of --parent-column, --level-column, --depth-column, --by-code and --flat."
        )
    if no_header and header_row:
        raise typer.BadParameter("Give --header-row or --no-header, not both.")
    return Layout(
        sheet=sheet,
        header_row=0 if no_header else header_row,
        id_column=id_column,
        name_column=name_column,
        parent_column=parent_column,
        level_columns=level_column or (),
        depth_column=depth_column,
        description_column=description_column,
        separator=separator,
        by_code=by_code,
        flat=flat,
    )


GivenLayout = Annotated["Layout", _layout]
