"""How a table was read, for `inspect` to show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphcat.documents.columns import Roles
    from graphcat.files.tables import Table


@dataclass(frozen=True)
class Outline:
    header: int | None  # its line; 0 where a grid has none, and None for records
    sheet: str
    columns: tuple[tuple[str, str, str], ...]  # each one's name, role and property

    @classmethod
    def of(cls, table: "Table", roles: "Roles", properties: Mapping[str, str]) -> "Outline":
        taken = {roles.file: "files", roles.title: "title", roles.id: "id"}
        taken.update((name, "text") for name in roles.text)
        taken.update((name, "question") for name in roles.questions)
        columns = ((name, taken.get(name, "property"), kept) for name, kept in properties.items())
        return cls(table.header.line if table.header else None, table.sheet, tuple(columns))
