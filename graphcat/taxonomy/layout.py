"""What a person says about a taxonomy file, where its content does not tell."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """Each field is the flag of `taxonomy add` with the same name."""

    sheet: str | None = None
    header_row: int | None = None  # 0 where there is none
    id_column: str | None = None
    name_column: str | None = None
    parent_column: str | None = None
    level_columns: Sequence[str] = ()  # from the top down
    depth_column: str | None = None
    description_column: str | None = None
    separator: str | None = None  # between the levels of a path
    by_code: bool = False  # a code lies below the codes that it starts with
    flat: bool = False  # infer no levels from codes, separators or columns

    @property
    def names_columns(self) -> bool:
        columns = (self.id_column, self.name_column, self.parent_column, self.depth_column)
        return any((*columns, self.level_columns, self.description_column))
