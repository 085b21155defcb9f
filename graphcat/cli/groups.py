"""Sets of options that travel together.

A command names a set by annotating one parameter with the function that builds its value. The
function's own parameters then become the command's options.
"""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import typer

from graphcat.cli import flags
from graphcat.cli.terminal import workspace_flags

if TYPE_CHECKING:
    from graphcat import Columns, KeywordOptions, LanguageModel, Workspace
    from graphcat.cli.listing import Listing


def _workspace(
    context: typer.Context,
    home: flags.Home = None,
    uri: flags.Uri = None,
    label_prefix: flags.LabelPrefix = None,
) -> "Workspace":
    return _with_workers(context, home, uri, label_prefix)


def _with_workers(
    context: typer.Context,
    home: flags.Home = None,
    uri: flags.Uri = None,
    label_prefix: flags.LabelPrefix = None,
    cluster: flags.Cluster = None,
) -> "Workspace":
    from graphcat import Workspace
    from graphcat.cli.progress import TerminalProgress

    before = context.find_root().params  # these may also come before the command
    home, uri = home or before.get("home"), uri or before.get("uri")
    given = {"--home": home, "--uri": uri if "@" not in (uri or "") else None}
    workspace_flags[:] = [str(word) for pair in given.items() if pair[1] for word in pair]
    prefix = before.get("label_prefix") if label_prefix is None else label_prefix
    workspace_flags.extend([] if prefix is None else ["--label-prefix", prefix])
    return context.with_resource(
        Workspace(home, uri=uri, label_prefix=prefix, cluster=cluster, progress=TerminalProgress())
    )


def _columns(
    id_column: flags.IdColumn = None,
    title_column: flags.TitleColumn = None,
    text_column: flags.TextColumn = None,
    question_column: flags.QuestionColumn = None,
    file_column: flags.FileColumn = None,
    id_prefix: flags.IdPrefix = "",
    records: flags.Records = None,
    sheet: flags.Sheet = None,
    header_row: flags.HeaderRow = None,
    no_header: flags.NoHeader = False,
    encoding: flags.Encoding = None,
) -> "Columns":
    from graphcat import Columns

    if no_header and header_row:
        raise typer.BadParameter("Give --header-row or --no-header, not both.")
    return Columns(
        id_column,
        title_column,
        text_column or (),
        file_column,
        id_prefix,
        encoding=encoding,
        questions=question_column or (),
        header_row=0 if no_header else header_row,
        sheets=sheet or (),
        records=records,
    )


def _variant(
    distance: flags.DistanceFlag = None,
    edges: flags.EdgesFlag = None,
    edge_share: flags.EdgeShare = None,
) -> "KeywordOptions | None":
    from graphcat import KeywordOptions

    given: dict[str, Any] = {"distance": distance, "edges": edges, "edge_share": edge_share}
    given = {name: getattr(value, "value", value) for name, value in given.items() if value}
    return KeywordOptions(**given) if given else None


def stop_words_in(file: Path | None) -> list[str] | None:
    if file is None:
        return None
    from graphcat.keywords.stop_words import read_stop_words

    return read_stop_words(file)


def _classifying(
    method: flags.MethodFlag = None,
    new: flags.New = False,
    top: flags.Top = None,
    min_confidence: flags.MinConfidence = None,
    exclude: flags.Exclude = None,
    model: flags.Model = None,
    device: flags.DeviceFlag = None,
    source: flags.Source = None,
    source_counts: flags.SourceCounts = False,
    send_document_words: flags.SendWords = False,
    refresh_source: flags.RefreshSource = False,
    pages: flags.Pages = None,
    alpha: flags.Alpha = None,
    examples: flags.Examples = None,
    no_keywords: flags.NoKeywords = False,
    distance: flags.DistanceFlag = None,
    edges: flags.EdgesFlag = None,
    edge_share: flags.EdgeShare = None,
    stop_words: flags.StopWords = None,
    reset: flags.Reset = False,
) -> dict[str, Any]:
    """Only the options that were given, as the others may be remembered."""
    from graphcat import GraphcatError
    from graphcat.options import GivenOptions, Options

    every = {
        "method": method and method.value,
        "top": top,
        "min_confidence": min_confidence,
        "exclude": exclude or None,
        "model": model,
        "device": device and device.value,
        "source": source,
        "source_counts": source_counts or None,
        "send_document_words": send_document_words or None,
        "pages": pages,
        "alpha": alpha,
        "examples": examples,
        "keywords": _variant(distance, edges, edge_share),
    }
    given: dict[str, Any] = {name: value for name, value in every.items() if value is not None}
    given |= {"keywords": None} if no_keywords else {}
    try:
        Options.check(cast(GivenOptions, given if new else {"method": Options.method} | given))
    except GraphcatError as error:
        raise typer.BadParameter(str(error)) from error
    given |= {"stop_words": stop_words_in(stop_words)}
    return given | {"new": new, "reset": reset, "refresh_source": refresh_source}


def _language_model(
    llm: flags.Llm = None, llm_model: flags.LlmModel = None
) -> "LanguageModel | None":
    """None unless one of the two is given: variables alone never make a command ask."""
    from graphcat import LanguageModel

    return None if llm is None and llm_model is None else LanguageModel.of(llm, llm_model)


def _listing(
    format: flags.FormatFlag = None, output: flags.Output = None, overwrite: flags.Overwrite = False
) -> "Listing":
    from graphcat.cli.listing import Listing

    return Listing(format and format.value, output, overwrite)


def _shape(
    long: flags.Long = False, original: flags.Original = False, wide: flags.Wide = False
) -> dict[str, bool]:
    if long and (original or wide):
        raise typer.BadParameter("--long gives a row a tag, so it takes no --original or --wide.")
    return {"long": long, "original": original, "wide": wide}


Opened = Annotated["Workspace", _workspace]
WithWorkers = Annotated["Workspace", _with_workers]
ColumnChoice = Annotated["Columns", _columns]
Variant = Annotated["KeywordOptions | None", _variant]
Classifying = Annotated[dict[str, Any], _classifying]
NamedModel = Annotated["LanguageModel | None", _language_model]
Listed = Annotated["Listing", _listing]
Shaped = Annotated[dict[str, bool], _shape]


def _paths_among(given: dict[str, Any]) -> list[str | Path]:
    """Any argument may name an input, which the command's output must not replace."""
    values = [*given.values(), *given.get("options", {}).values()]
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, str | Path) and os.path.isfile(item)]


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
        stop_words = given.get("stop_words")
        for name, builder in reversed(builders.items()):
            given[name] = builder(
                **{key: given.pop(key) for key in inspect.signature(builder).parameters}
            )
        if listing := given.get("listing"):
            listing.check(given["workspace"], _paths_among(given | {"stop_words": stop_words}))
        command(**given)

    everything = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters + shared]
    vars(expanded)["__signature__"] = inspect.Signature(everything)
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in everything}
    return expanded
