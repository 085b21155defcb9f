"""Finds roles among nested fields as if they were not nested: `fields.summary` is a summary."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from graphcat.documents import columns
from graphcat.documents.columns import Profiles, Roles
from graphcat.documents.record import Columns
from graphcat.files.profiles import Profile
from graphcat.files.tables import Table, column_key, named

_Named = TypeVar("_Named", Columns, Roles)


class RoleFinder:
    def __init__(self, table: Table, profiles: Profiles, given: Columns) -> None:
        self._file = table.file
        short = {name: table.role_name(name) for name in profiles}
        stated = {}
        for name in given.names:
            is_short = name in short.values() and not named(profiles, [column_key(name)])
            if not is_short:
                column = columns.stated_column(table.file, list(profiles), name)
                stated[name] = short[column] = short[column] or column
        self._full = {name: column for column, name in short.items() if name}
        self._short = {column: name for name, column in self._full.items()}
        self._original = profiles
        self._profiles = {
            name: profiles[column] if name == column else replace(profiles[column], name=name)
            for name, column in self._full.items()
        }
        self._given = _renamed(given, lambda name: stated.get(name, name))

    def id_column(self, is_key: Callable[[Profile], bool]) -> str | None:
        def holds_keys(column: Profile) -> bool:
            return is_key(self._original[self._full[column.name]])

        names = list(self._profiles)
        found = columns.id_column(self._file, names, self._given, self._profiles, holds_keys)
        return found and self._full[found]

    def roles(self, id: str | None, *, only: bool) -> Roles:
        given = replace(self._given, only=only)
        found = columns.find_roles(self._file, self._profiles, given, id and self._short[id])
        return _renamed(found, self._full.__getitem__)


def _renamed(roles: _Named, rename: Callable[[str], str]) -> _Named:
    return replace(
        roles,
        id=roles.id and rename(roles.id),
        title=roles.title and rename(roles.title),
        file=roles.file and rename(roles.file),
        text=tuple(map(rename, roles.text)),
        questions=tuple(map(rename, roles.questions)),
    )
