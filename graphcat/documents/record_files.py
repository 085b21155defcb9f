"""JSON files of one record each. Those of one shape are read as the rows of one table.

One record says little about its columns, and working them out for each file would be slow.
"""

import pickle
import posixpath
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from typing import Any

from graphcat.documents.choices import Choices
from graphcat.documents.columns import is_heading
from graphcat.documents.record import Document
from graphcat.documents.rows import Rows
from graphcat.files.file import File, Problem, Unreadable
from graphcat.files.json_lists import WHOLE, OneOrMany
from graphcat.files.json_records import json_values, table_of_values
from graphcat.files.ownership import is_own_table
from graphcat.files.tables import Record
from graphcat.progress import Progress, counted

_SMALL = 1_000_000  # bytes; a larger file is not parsed only to see whether it holds one record
_SHAPES = 50  # a shape is compared with this many of the commonest

Shape = frozenset[str]


@dataclass(eq=False)
class _Member:
    file: File
    origin: str
    shape: Shape
    offset: int  # of its record in the spool
    notes: list[str]
    is_sure: bool  # that it is one record


class _Pool(Rows):
    """Gives its rows back one at a time, each as the table of its own file."""

    _own: Record | Problem | None = None
    _waiting: Iterator[Record | Problem] | None = None

    def _items(self) -> Iterator[Record | Problem]:
        return iter([self._own]) if self._own else super()._items()

    def next_file(self, member: _Member) -> Rows:
        self._waiting = self._waiting or self._items()
        part, item = copy(self), next(self._waiting)
        if isinstance(item, Problem):
            part._own = Problem(member.file.name, item.cause)
        else:
            part._own = 1, item[1]
        part.file, part.origin = member.file, member.origin
        part._layout = replace(self._layout, name=member.file.name)
        return part


class RecordFiles:
    def __init__(self, choices: Choices, progress: Progress) -> None:
        self._choices, self._progress = choices, progress
        self._stated = choices.headings
        self._is_heading = cache(partial(is_heading, stated=self._stated))
        self._stack = ExitStack()
        self._spool = self._stack.enter_context(tempfile.SpooledTemporaryFile(50_000_000))  # noqa: SIM115
        self._members: dict[File, _Member] = {}
        self._shapes: dict[Shape, Shape] = {}
        self._pools: dict[_Member, _Pool | Problem] = {}

    def close(self) -> None:
        self._stack.close()

    def __contains__(self, file: File) -> bool:
        return file in self._members

    def offer(self, file: File, origin: str) -> None:
        """Takes the file if it holds one record. What is wrong with it, its own reader says."""
        with suppress(Unreadable, OSError):
            if file.path.stat().st_size > _SMALL:
                return
            try:
                self._take(file, origin, self._choices.records(origin), is_sure=True)
            except OneOrMany:
                self._take(file, origin, WHOLE, is_sure=False)

    def _take(self, file: File, origin: str, path: str | None, *, is_sure: bool) -> None:
        values, notes, _ = json_values(file, self._is_heading, path)
        head = list(islice(values, 2))
        record = head[0][1] if len(head) == 1 and isinstance(head[0], tuple) else None
        if isinstance(record, dict) and record and not is_own_table(record):
            shape = self._shapes.setdefault(frozenset(record), frozenset(record))
            self._members[file] = _Member(file, origin, shape, self._spool.tell(), notes, is_sure)
            pickle.dump(record, self._spool)

    def learn(self) -> None:
        """Finds the columns' roles, once all of the files have been offered."""
        # A ticket with many replies is one record if the tickets with few plainly are.
        sure = {member.shape for member in self._members.values() if member.is_sure}
        self._members = {file: m for file, m in self._members.items() if m.shape in sure}
        leaders = _leaders(list(self._members.values()))
        groups = defaultdict(list)
        for member in self._members.values():
            groups[leaders[member.shape]].append(member)
        for members in groups.values():
            self._learn(members)

    def documents(self, file: File) -> Iterator[Document | Problem]:
        """Call it once for each file, in the order in which they were offered."""
        member = self._members[file]
        for note in member.notes:
            self._progress.note(f"{file.name}: {note}")
        if isinstance(pool := self._pools[member], Problem):
            return iter([Problem(file.name, pool.cause)])
        return pool.next_file(member).documents()

    def _learn(self, members: Sequence[_Member]) -> None:
        shapes = {member.shape for member in members}
        pool = self._pool(members)
        apart = shapes if isinstance(pool, Problem) else _misfits(pool, shapes)
        if apart and len(shapes) > 1:
            groups = defaultdict(list)
            for member in members:
                groups[member.shape if member.shape in apart else None].append(member)
            for group in groups.values():
                self._learn(group)
            return
        self._pools |= dict.fromkeys(members, pool)
        for note in () if isinstance(pool, Problem) else pool.notes():
            self._progress.note(note)

    def _pool(self, members: Sequence[_Member]) -> _Pool | Problem:
        first, others = members[0].file, counted(len(members) - 1, "file")
        file = replace(first, name=f"{first.name} and {others} like it") if members[1:] else first
        values = ((line, self._record(member)) for line, member in enumerate(members, 1))
        try:
            table = table_of_values(file, values, self._is_heading, self._stated)
            pool = _Pool(table, self._choices, self._origin(members))
        except Unreadable as error:
            return error.problem
        return self._stack.enter_context(closing(pool))

    def _record(self, member: _Member) -> dict[str, Any]:
        self._spool.seek(member.offset)
        return pickle.load(self._spool)

    def _origin(self, members: Sequence[_Member]) -> str:
        """The name under which the choice of their columns is remembered."""
        origins = [member.origin for member in members]
        known = set(origins) & {choice.file for choice in self._choices.earlier}
        folder = posixpath.dirname(posixpath.commonprefix(origins))
        return min(known) if known else folder if origins[1:] else origins[0]


def _leaders(members: Sequence[_Member]) -> dict[Shape, Shape]:
    """Programs leave out empty fields, so a shape joins a commoner one with most of its keys."""
    leaders: dict[Shape, Shape] = {}
    common: list[Shape] = []
    for shape, _ in Counter(member.shape for member in members).most_common():
        alike = (c for c in common[:_SHAPES] if 2 * len(c & shape) > max(len(c), len(shape)))
        leaders[shape] = next(alike, shape)
        common += [shape] * (leaders[shape] is shape)
    return leaders


def _misfits(pool: Rows, shapes: set[Shape]) -> set[Shape]:
    """Those without the field that has a role, and with a field that may have it instead."""
    roles = pool.roles

    def has(shape: Shape, column: str) -> bool:
        return any(f"{column}.".startswith(f"{key}.") for key in shape)

    taken = [column for column in (roles.id, roles.title, *roles.text) if column]
    complete = [shape for shape in shapes if all(has(shape, column) for column in taken)]
    usual = frozenset[str]().union(*complete)
    return {
        shape
        for shape in shapes
        if not shape <= usual or (roles.text and not any(has(shape, c) for c in roles.text))
    }
