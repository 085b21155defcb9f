"""Options that several commands share, each defined once."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option


class Format(StrEnum):
    table = "table"
    csv = "csv"
    jsonl = "jsonl"


class Method(StrEnum):
    adaptive = "adaptive"
    flat = "flat"
    levelwise = "levelwise"
    sequence = "sequence"


class Device(StrEnum):
    cpu = "cpu"
    gpu = "gpu"


class Distance(StrEnum):
    gcd = "gcd"
    agcd = "agcd"


class Edges(StrEnum):
    closest = "closest"
    spread = "spread"


def _option(help: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False, **more)


Text = str | None
Texts = list[str] | None

Home = Annotated[Path | None, _option("The workspace folder [.graphcat, or GRAPHCAT_HOME].", "DIR")]
Uri = Annotated[Text, _option("Your own Neo4j server instead [GRAPHCAT_URI].", "ADDRESS")]
LabelPrefix = Annotated[
    Text, _option("Which workspace of the database [GRAPHCAT_LABEL_PREFIX].", "TEXT")
]
Cluster = Annotated[
    Text, _option("Spread the work: a Dask scheduler's address, or local.", "ADDRESS")
]
Nodes = Annotated[
    Text, _option("Tag your own nodes, in place of files.", "LABEL|CYPHER", "--nodes")
]
TaxonomyName = Annotated[
    Text, _option("Which taxonomy, if there are several.", "NAME", "--taxonomy")
]
FormatFlag = Annotated[
    Format | None, _option("A table on a terminal, else CSV or JSON Lines.", None, "--format")
]
Output = Annotated[
    Path | None, _option("Write a file; its extension picks the format.", "FILE", "--output", "-o")
]
Where = Annotated[
    Texts, _option("Only documents with year>=2024, tag=Science... Repeatable.", "TEST")
]
Language = Annotated[Text, _option("Such as de. The workspace keeps it [detected].", "CODE")]
Long = Annotated[bool, _option("One row a tag, not one a document.", None, "--long")]
Original = Annotated[
    bool, _option("Your own rows and columns, with tags and a quote added.", None, "--original")
]
Wide = Annotated[bool, _option("Add a column of 0 and 1 for each category.", None, "--wide")]

Name = Annotated[Text, _option("The taxonomy's name [its file's].", "NAME", "--name")]
Move = Annotated[Texts, _option("Carry a category's corrections over. Repeatable.", "OLD=NEW")]
Replace = Annotated[
    bool, _option("Overwrite unrelated data of the same name or ids.", None, "--replace")
]
Force = Annotated[bool, _option("Go on even if corrections are dropped.", None, "--force")]
Revert = Annotated[
    bool, _option("Go back to the file, undoing renames, merges and other edits.", None, "--revert")
]
Sync = Annotated[
    bool, _option("Also remove documents that have gone from these paths.", None, "--sync")
]
Yes = Annotated[
    bool, _option("Let --sync remove corrected documents, or most of a source.", None, "--yes")
]
Edited = Annotated[
    bool, _option("Known ids are the same documents, however their texts differ.", None, "--edited")
]
ColumnsOnly = Annotated[
    bool, _option("Add columns to stored documents, and keep their texts.", None, "--columns-only")
]
DryRun = Annotated[
    bool, _option("Print what would be added, changed, moved and removed.", None, "--dry-run")
]
Reset = Annotated[bool, _option("Forget the choices remembered from before.", None, "--reset")]
Overwrite = Annotated[
    bool, _option("Replace an output file that graphcat did not write.", None, "--overwrite")
]

IdColumn = Annotated[Text, _option("The column of ids.", "COLUMN")]
TitleColumn = Annotated[Text, _option("The column of titles.", "COLUMN")]
QuestionColumn = Annotated[
    Texts, _option("An open question, whose answers are documents. Repeatable.", "COLUMN")
]
Sheet = Annotated[Texts, _option("A sheet to read [those with documents]. Repeatable.", "NAME")]
HeaderRow = Annotated[int | None, _option("The header's row [found].", "N", min=1)]
NoHeader = Annotated[bool, _option("The table has no header.", None, "--no-header")]
TextColumn = Annotated[Texts, _option("A column of text. Repeatable.", "COLUMN")]
FileColumn = Annotated[Text, _option("A column that names each row's file.", "COLUMN")]
IdPrefix = Annotated[str, _option("Put this before every id.", "TEXT")]
Encoding = Annotated[Text, _option("Of the text files, such as windows-1251 [detected].", "NAME")]
Records = Annotated[Text, _option("Where a JSON file holds them, such as data.items.", "PATH")]
LabelColumn = Annotated[Text, _option("The column of labels, several to a cell.", "COLUMN")]

MethodFlag = Annotated[Method | None, _option("How to classify [adaptive].", None, "--method")]
New = Annotated[
    bool, _option("Tag only new and changed documents, from what is learnt.", None, "--new")
]
Source = Annotated[
    Text,
    _option(
        "Learn from a corpus path, wikipedia, or mediawiki:, searxng: or opensearch: and a URL.",
        "WHERE",
    ),
]
SourceCounts = Annotated[
    bool, _option("Take keyword hit counts from the source too.", None, "--source-counts")
]
RefreshSource = Annotated[
    bool, _option("Ask the source again, instead of using what it said.", None, "--refresh-source")
]
SendWords = Annotated[
    bool,
    _option(
        "Let a remote source or language model be sent words from your documents.",
        None,
        "--send-document-words",
    ),
]
Pages = Annotated[int | None, _option("Search results a category [20].", "N", min=1, max=1000)]
Alpha = Annotated[float | None, _option("Levelwise: lower follows more branches [inf].", "A")]
Top = Annotated[int | None, _option("At most this many tags a document.", "N", min=1)]
MinConfidence = Annotated[
    float | None, _option("Leave out tags less sure than this.", "P", min=0, max=1)
]
Exclude = Annotated[Texts, _option("Leave out a category and its branch. Repeatable.", "CATEGORY")]
Examples = Annotated[Path | None, _option("Sequence: example ids and categories.", "FILE")]
Model = Annotated[Text, _option("An embedding model's Hugging Face name, or its folder.", "NAME")]
DeviceFlag = Annotated[
    Device | None, _option("What runs the embedding model [cpu].", None, "--device")
]
NoKeywords = Annotated[bool, _option("Skip the keyword graph.", None, "--no-keywords")]
DistanceFlag = Annotated[Distance | None, _option("Between keywords [gcd].", None, "--distance")]
EdgesFlag = Annotated[
    Edges | None, _option("Which keyword pairs to keep [spread].", None, "--edges")
]
EdgeShare = Annotated[
    float | None, _option("The share of keyword pairs to keep [0.6].", "P", min=0.01, max=1)
]
StopWords = Annotated[
    Path | None, _option("Words that are never keywords. The workspace keeps them.", "FILE")
]

Llm = Annotated[Text, _option("An OpenAI-compatible server [GRAPHCAT_LLM_URL].", "URL")]
LlmModel = Annotated[Text, _option("The language model's name [GRAPHCAT_LLM_MODEL].", "NAME")]
