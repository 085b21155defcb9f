"""Rows of CSV and TSV files, whatever their separator."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

from graphcat import limits
from graphcat.files.file import File, Problem

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

_LONG_QUOTE = 100  # lines; an unclosed quote that swallowed more is not followed again
_LONG_TEXT = 2000  # lines

csv.field_size_limit(limits.DOCUMENT_CHARACTERS + 1)


def read_delimited(file: File) -> tuple[str, Iterator[Row | Problem]]:
    """The separator, and the rows."""
    lines = file.lines()
    head = list(islice(lines, 200))
    if sum(line.count('"') for line in head) % 2:  # they end within a text
        head += islice(lines, _LONG_TEXT)
    stated = re.fullmatch(r'"?sep=([^"\n])"?\s*', head[0]) if head else None
    if stated:
        head[0] = "\n"
    choices = "\t,;|" if file.suffix == ".tsv" else ",;\t|"
    separator = stated[1] if stated else max(choices, key=lambda s: _regularity(file, head, s))
    tabs = Counter(line.count("\t") for line in head if line.strip() and separator == "\t")
    usual = max(tabs, key=tabs.__getitem__, default=0)
    return separator, _rows(file, chain(head, lines), separator, usual)


def _regularity(file: File, head: list[str], separator: str) -> tuple[int, int]:
    """How many lines are in rows of one width, if the separator splits them at all.

    Lines count, and not rows, or the bars and commas within a few long texts would win.
    """
    lines: Counter[int] = Counter()
    for row in _rows(file, iter(head), separator):
        if not isinstance(row, Problem) and len(row[1]) > 1:
            lines[len(row[1])] += 1 + sum(cell.count("\n") for cell in row[1])
    return max(((count, width) for width, count in lines.items()), default=(0, 0))


def _rows(
    file: File, lines: Iterator[str], separator: str, tabs: int = 0
) -> Iterator[Row | Problem]:
    """`tabs` is the usual number on a line of a tab-separated file.

    Many such files quote nothing. So a quote that would join whole rows is only a character.
    """

    def is_whole(line: str) -> bool:
        return line.count("\t") == tabs > 0

    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line
            if number < doomed:
                return

    # A quote left open on a line before this one would run into the fault that was met there.
    number, doomed = 1, 0
    while True:
        taken.clear()
        row: Row | Problem
        try:
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            row = number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error) and len(taken) == 1:
                yield Problem(file.place(number), "a cell is past the size limit. Split it.")
                number += 1
                continue
            if "".join(taken).count('"') % 2 == 0 and "expected after" in str(error):
                # Text follows a closing quote, as in `"Hello" she said`: nothing is swallowed.
                row = number, next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
            else:
                row = Problem(file.place(number), 'a quote (") is not closed. Close or double it.')
        joins_rows = len(taken) > 1 and all(is_whole(line) for line in taken if line.strip())
        if joins_rows or isinstance(row, Problem):
            if is_whole(taken[0]):
                row = number, taken[0].rstrip("\n").split("\t")
            if len(taken) > _LONG_QUOTE:
                doomed = number + len(taken) - 1
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
        yield row
        number += len(taken)
