"""Finds a grid's header: the row that is unlike the columns beneath it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from graphcat.files.delimited import Row
from graphcat.files.file import one_line
from graphcat.files.profiles import Kind, Profile, ends_sentence, kind_of, plain, word_count

HEAD = 60  # the rows that are looked at
_TYPED: tuple[Kind, ...] = ("number", "date", "code", "address")  # which a heading seldom is
_HEADING_WORDS = 5  # a longer cell above prose is a heading only if it asks something
_NEARLY_FULL = 0.75  # a row with less of the usual number of cells may be a title
_EXTRA_ROWS = 3
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Header:
    line: int  # 0 where the table has none
    names: list[str]  # unique; a column without a heading is `column 3`
    above: Sequence[Row] = ()  # titles and remarks
    extra: Sequence[Row] = ()  # further rows of headings, below the first
    # Whether the cells or the known names bear it out. If not, the first full row was taken for the
    # header (nothing speaks against it) or for data (it reads as the rows beneath it do).
    sure: bool = True
    written: Sequence[str] = ()  # the headings before they were made unique

    @property
    def end(self) -> int:
        """The data begins after this line."""
        return max([self.line, *(line for line, _ in (*self.above, *self.extra))])


@dataclass(frozen=True)
class _Evidence:
    """How one row compares with the columns. The sets hold column numbers."""

    row: Row
    width: int  # its distinct cells
    known: set[int]  # a usual name
    unlike: set[int]  # words, above numbers, dates or codes
    brief: set[int]  # a few words or a question, above prose
    like: set[int]  # a number above numbers and so on, or a value that recurs
    wordy: set[int]  # prose above prose

    @property
    def for_header(self) -> int:
        return len(self.known) + 2 * len(self.unlike) + len(self.brief)

    @property
    def for_data(self) -> int:
        if self.known & self.unlike:  # such as `id` above numbers, which no record holds
            return 0
        return 2 * len(self.like) + len(self.wordy)


def find_header(
    head: Sequence[Row], is_heading: Callable[[str], bool], line: int | None = None
) -> Header:
    """`head` holds the first rows that are not empty, and `is_heading` knows the usual names.

    `line` is the header's line where the user has stated it, or 0 for no header.
    """
    width = max(len(cells) for _, cells in head)
    if line == 0:
        return Header(0, _names([""] * width))
    head = [(number, [cell.strip() for cell in cells]) for number, cells in head]
    # The lower rows stand for the data, as titles and headings come first.
    lower = head[(len(head) + 1) // 2 :]
    columns = [Profile("", cells) for cells in zip_longest(*(c for _, c in lower), fillvalue="")]
    rows = [_compare(row, columns, head, is_heading) for row in head]
    usual = sorted(row.width for row in rows)[len(rows) // 2]

    def is_full(row: _Evidence) -> bool:
        return row.width >= _NEARLY_FULL * usual

    if line:
        at = max((i for i, row in enumerate(head) if row[0] <= line), default=0)
    else:
        top = list(takewhile(lambda r: not is_full(r) or r.for_data <= r.for_header, rows))
        at = _fittest(top, is_full)
        if not top or not (is_full(top[at]) or top[at].known or top[at].width > 1):
            # Prose alone leaves a doubt, as a survey's question can be a long sentence too.
            sure = any(row.like and not row.for_header for row in rows[len(top) :][:1])
            return Header(0, _names([""] * width), head[: len(top)], sure=sure)
    below = rows[at + 1 : min(at + 1 + _EXTRA_ROWS, len(rows) - 1)]
    extra = [r.row for r in takewhile(lambda r: _continues(rows[at], r, columns), below)]
    written = list(map(one_line, _joined(head[at][1], extra[0][1]) if extra else head[at][1]))
    sure = bool(line) or rows[at].for_header > rows[at].for_data
    return Header(head[at][0], _names(written), head[:at], extra, sure, written)


def _compare(
    row: Row, columns: Sequence[Profile], head: Sequence[Row], is_heading: Callable[[str], bool]
) -> _Evidence:
    found = _Evidence(row, len(set(row[1]) - {""}), set(), set(), set(), set(), set())
    for at, cell in enumerate(row[1]):
        kind = kind_of(cell)
        if kind == "empty":
            continue
        column = columns[at] if at < len(columns) else Profile("", ())
        known = len(cell) < 60 and is_heading(cell)
        if column.kind in _TYPED:
            if kind in ("phrase", "prose", "structure") or known:
                found.unlike.add(at)
            elif kind == column.kind and _is_alike(cell, column):
                found.like.add(at)
            elif kind == "code" and column.kind != "code":
                found.unlike.add(at)
        elif plain(cell) in column.values and _recurs(row, at, head):
            found.like.add(at)
            continue
        elif column.kind == "prose":
            (found.brief if _is_brief(cell, column) else found.wordy).add(at)
        if known:
            found.known.add(at)
    return found


def _is_alike(cell: str, column: Profile) -> bool:
    """`INC1` is like `INC2`, but the heading `Q1` is not, nor a year like other figures."""
    if _YEAR.fullmatch(cell):
        return any(map(_YEAR.fullmatch, column.filled))
    alike = (cell[0] == other[0] or len(cell) == len(other) > 3 for other in column.filled)
    return column.kind != "code" or any(alike)


def _recurs(row: Row, at: int, head: Sequence[Row]) -> bool:
    """In a row that is not a copy of this one, as a header may be repeated on every page."""
    value = plain(row[1][at])
    return any(cells != row[1] and plain(cells[at]) == value for _, cells in head if cells[at:])


def _is_brief(cell: str, column: Profile) -> bool:
    if "?" in cell or "\uff1f" in cell or cell.endswith(":"):
        return 2 * sum("?" in text for text in column.filled) < len(column.filled)
    return word_count(cell) <= _HEADING_WORDS and not ends_sentence(cell)


def _fittest(top: Sequence[_Evidence], is_full: Callable[[_Evidence], bool]) -> int:
    """The first row, unless it looks like a title to a later one that is more of a header."""
    best = 0
    for at, row in enumerate(top):
        first = top[best]
        apart = at > 0 and _is_apart(top[at - 1].row, row.row) and row.width >= first.width
        gain = row.for_header + is_full(row) - first.for_header - is_full(first)
        # Several lines and then a gap are a preamble, even if one of them would do as a header.
        if gain < 0 or (gain == 0 and not (apart and at > 1 and row.for_header > row.for_data)):
            continue
        if sum(not "".join(row.row[1][c : c + 1]) for c in first.unlike) > 1:
            continue  # it leaves columns without a heading
        named = 2 * len(row.known) >= row.width and row.for_header > 1 and not first.known
        if first.width < _NEARLY_FULL * row.width or named or apart:
            best = at
    return best


def _is_apart(upper: Row, lower: Row) -> bool:
    return lower[0] > upper[0] + 1 + sum(cell.count("\n") for cell in upper[1])


def _continues(header: _Evidence, row: _Evidence, columns: Sequence[Profile]) -> bool:
    """Whether a row below the header holds more headings. It takes two signs to drop a row."""
    if any(columns[at].kind in _TYPED for at in row.like):
        return False
    pairs = list(zip_longest(header.row[1], row.row[1], fillvalue=""))
    typed = [at for at in header.unlike if columns[at].share(*_TYPED) > 0.5]
    blank = [at for at in typed if not pairs[at][1] and columns[at].fullness == 1]
    repeated = any(_letters(upper) == _letters(lower) != "" for upper, lower in pairs)
    subdivides = any(lower and not upper for upper, lower in pairs[1:])
    # A heading may be long too, but the more it reads as an answer, the more gaps it takes.
    sentence = any(ends_sentence(row.row[1][at]) for at in row.wordy)
    if row.unlike:
        has_gaps = len(blank) > bool(row.wordy) + sentence
        return len(row.unlike) + repeated + subdivides + has_gaps > 1
    return bool(blank) and (subdivides or len(blank) > 1 + len(row.like) + sentence)


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell[:100])).casefold()


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """A heading that spans several columns is written once, and the row below names each."""
    names, group = [], ""
    for heading, part in zip_longest(upper, lower, fillvalue=""):
        group = heading or group
        names.append(heading or (f"{group}: {part}" if group and part else part))
    return names


def _names(cells: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = one_line(cell) or f"column {number}"
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return list(names)
