"""Which sheets of a workbook hold documents, and how their ids are kept apart."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice

from graphcat.digests import digest
from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading, profiles_of
from graphcat.documents.headings import TEXT, TITLE
from graphcat.documents.prose import open_questions
from graphcat.documents.record import SHEET_MARK
from graphcat.documents.rows import Rows
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.ownership import is_own_table
from graphcat.files.profiles import Profile, plain
from graphcat.files.tables import Table, column_key, named, read_tables
from graphcat.progress import Progress, some

_SAMPLE = 200  # rows
_LOOKED_UP = 0.8  # of a column's cells, the share found in another sheet that explains them

Profiles = Mapping[str, Profile]


def read_rows(
    file: File, choices: Choices, origin: str, progress: Progress
) -> Iterator[Rows | Problem]:
    """The file's tables of documents. Each is closed once the last has been handed over."""
    stated = choices.headings
    tables = list(
        read_tables(
            file,
            lambda key: is_heading(key, stated),
            lambda head: choices.header_row(origin, head),
            choices.sheet_names,
            records=choices.records(origin),
            stated=stated,
        )
    )
    chosen = alike = tables
    if tables[0].sheet:
        chosen, alike = _choose(file, tables, choices, origin)
        _note_others(file, tables, chosen, progress)
    with ExitStack() as stack:
        found: dict[Table, Rows | Problem] = {}
        for table in alike:
            try:
                _refuse_own(table)
                found[table] = stack.enter_context(closing(Rows(table, choices, origin)))
            except Unreadable as error:
                found[table] = error.problem
        _keep_ids_apart([rows for rows in found.values() if isinstance(rows, Rows)])
        yield from (found[table] for table in chosen)


def _refuse_own(table: Table) -> None:
    first = _peek(table, 1)
    if first and is_own_table(first[0]):
        raise table.file.error("this is graphcat's own export or review, not documents.")


def _peek(table: Table, count: int) -> list[dict[str, object]]:
    head = list(islice(table.records, count))
    table.records = chain(head, table.records)
    return [item[1] for item in head if not isinstance(item, Problem)]


def _choose(
    file: File, tables: Sequence[Table], choices: Choices, origin: str
) -> tuple[list[Table], list[Table]]:
    """The sheets to read; and with them the others of the same columns, whose ids may clash."""
    headers = {table.sheet: table.header.names for table in tables if table.header}
    if names := choices.sheets(origin, headers):
        filled = {table.sheet.casefold() for table in tables if table.header}
        if missing := [name for name in names if name.casefold() not in filled]:
            sheets = some([table.sheet for table in tables], 20)
            raise file.error(f"no sheet '{missing[0]}' with rows. The sheets are {sheets}.")
        chosen = [table for table in tables if table.sheet.casefold() in map(str.casefold, names)]
    else:
        visible = [table for table in tables if not table.hidden]
        if not visible:
            hidden = some([table.sheet for table in tables])
            raise file.error(f"only hidden sheets may hold rows: {hidden}. Choose with --sheet.")
        chosen = _main_sheets(visible, choices) if visible[1:] else visible
    shapes = [headers[table.sheet] for table in chosen]
    alike = [t for t in tables if t in chosen or (not t.hidden and headers[t.sheet] in shapes)]
    return (chosen, alike) if names else (alike, alike)


def _main_sheets(tables: list[Table], choices: Choices) -> list[Table]:
    profiles = {table: profiles_of(_peek(table, _SAMPLE)) for table in tables}
    stated = [column_key(name) for name in choices.given.names]
    if stated and (found := [t for t in tables if len(named(profiles[t], stated)) >= len(stated)]):
        return found
    main = [table for table in tables if _holds_documents(table, profiles[table])]
    main = main or [table for table in tables if open_questions([*profiles[table].values()])]

    def explains(one: Table, other: Table) -> bool:
        return one is not other and _explains(profiles[one], profiles[other])

    own = [t for t in main if not any(explains(t, o) and not explains(o, t) for o in main)]
    return own or main or tables


def _holds_documents(table: Table, columns: Profiles) -> bool:
    """A read-me sheet has prose too, but in a single column with no usual heading."""
    if named(columns, chain(*TITLE, *TEXT)):
        return True
    filled = [column for column in columns.values() if column.filled]
    headed = bool(table.header and table.header.line and table.header.sure)
    return headed and len(filled) > 1 and bool(open_questions(filled))


def _explains(lookup: Profiles, other: Profiles) -> bool:
    """Whether a sheet is a list of the other's codes, or of its columns, with their meanings."""
    if list(lookup) == list(other) or named(lookup, (*TITLE[0], *TITLE[1], *TEXT[0])):
        return False
    key = next((column for column in lookup.values() if column.filled), None)
    if not key or key.variety < 1:
        return False
    if 2 * len(key.values & set(map(plain, other))) > len(key.values):
        return True
    return any(
        len(column.values & key.values) >= _LOOKED_UP * len(column.values) > 0
        for column in other.values()
        if key.kind != "number" or (column.variety < 1 and column.name == key.name)
    )


def _note_others(
    file: File, tables: Sequence[Table], chosen: Sequence[Table], progress: Progress
) -> None:
    if others := [f"'{t.sheet}'" + " (hidden)" * t.hidden for t in tables if t not in chosen]:
        read = some([f"'{table.sheet}'" for table in chosen], 20)
        progress.note(
            f"{file.name}: reading the sheet{'s' * (len(chosen) > 1)} {read}; left out: "
            f"{some(others, 20)}. Choose with --sheet."
        )


def _keep_ids_apart(sheets: Sequence[Rows]) -> None:
    """Where one id stands for different texts on two sheets, each sheet's name goes before its ids.

    A sheet that only shows some rows of another again holds the same documents.
    """
    sheets = [rows for rows in sheets if rows.roles.id and rows.has_text]
    first: dict[str, tuple[Rows, str]] = {}
    shared, differing, clashing = 0, 0, set()
    for rows in sheets if sheets[1:] else ():
        for item in rows.identified():
            if not isinstance(item, Problem):
                id, (_, record) = item
                text = digest(*rows.roles.content(record), *map(record.get, rows.roles.questions))
                holder, known = first.setdefault(id, (rows, text))
                shared += holder is not rows
                if known != text:
                    differing += 1
                    clashing |= {holder, rows}
    for rows in clashing if 2 * differing > shared else ():
        rows.sheet_prefix = rows.table.sheet + SHEET_MARK
        rows.table.notes.append(
            f"its ids begin with '{rows.sheet_prefix}', as another sheet has the same."
        )
