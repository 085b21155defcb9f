"""Sets of options that travel together.

A command names a set by annotating one parameter with the function that builds its value. The
function's own parameters then become the command's options.
"""

import inspect
import math
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from graphcat.cli import flags

if TYPE_CHECKING:
    from graphcat import Columns, KeywordOptions, Workspace
    from graphcat.cli.listing import Listing


def _workspace(
    context: typer.Context, home: flags.Home = None, uri: flags.Uri = None
) -> "Workspace":
    from graphcat import Workspace
    from graphcat.cli.progress import TerminalProgress

    before = context.find_root().params  # both may also come before the command
    opened = Workspace(
        home or before.get("home"), uri=uri or before.get("uri"), progress=TerminalProgress()
    )
    return context.with_resource(opened)


def _columns(
    id_column: flags.IdColumn = None,
    title_column: flags.TitleColumn = None,
    text_column: flags.TextColumn = None,
    file_column: flags.FileColumn = None,
    id_prefix: flags.IdPrefix = "",
) -> "Columns":
    from graphcat import Columns

    return Columns(id_column, title_column, text_column or (), file_column, id_prefix)


def _variant(
    distance: flags.DistanceFlag = None,
    edges: flags.EdgesFlag = None,
    edge_share: flags.EdgeShare = None,
) -> "KeywordOptions | None":
    from graphcat import KeywordOptions

    given: dict[str, Any] = {"distance": distance, "edges": edges, "edge_share": edge_share}
    given = {name: getattr(value, "value", value) for name, value in given.items() if value}
    return KeywordOptions(**given) if given else None


def _classifying(
    method: flags.MethodFlag = flags.Method.adaptive,
    new: flags.New = False,
    top: flags.Top = None,
    min_confidence: flags.MinConfidence = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    source: flags.Source = None,
    source_counts: flags.SourceCounts = False,
    send_document_words: flags.SendWords = False,
    pages: flags.Pages = 20,
    alpha: flags.Alpha = math.inf,
    examples: flags.Examples = None,
    no_keywords: flags.NoKeywords = False,
    distance: flags.DistanceFlag = None,
    edges: flags.EdgesFlag = None,
    edge_share: flags.EdgeShare = None,
) -> dict[str, Any]:
    from graphcat import GraphcatError, KeywordOptions
    from graphcat.options import Options

    keywords = None if no_keywords else _variant(distance, edges, edge_share) or KeywordOptions()
    try:
        options = Options(
            method.value, source, source_counts, send_document_words, pages, alpha, top,
            min_confidence, exclude or (), examples, model, keywords,
        )  # fmt: skip
    except GraphcatError as error:
        raise typer.BadParameter(str(error)) from error
    return vars(options) | {"new": new}


def _listing(format: flags.FormatFlag = None, output: flags.Output = None) -> "Listing":
    from graphcat.cli.listing import Listing

    return Listing(format and format.value, output)


Opened = Annotated["Workspace", _workspace]
ColumnChoice = Annotated["Columns", _columns]
Variant = Annotated["KeywordOptions | None", _variant]
Classifying = Annotated[dict[str, Any], _classifying]
Listed = Annotated["Listing", _listing]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    builders: dict[str, Callable[..., Any]] = {}
    parameters: list[inspect.Parameter] = []
    shared: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        builder = next(filter(inspect.isfunction, get_args(parameter.annotation)), None)
        if builder:
            builders[name] = builder
            shared = [*inspect.signature(builder).parameters.values(), *shared]
        else:
            parameters.append(parameter)

    @wraps(command)
    def expanded(**given: Any) -> None:
        for name, builder in reversed(builders.items()):
            given[name] = builder(
                **{key: given.pop(key) for key in inspect.signature(builder).parameters}
            )
        command(**given)

    everything = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters + shared]
    vars(expanded)["__signature__"] = inspect.Signature(everything)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in everything}
    return expanded
