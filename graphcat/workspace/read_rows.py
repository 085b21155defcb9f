"""What an ingest has read. It waits on disk until it is planned."""

from collections.abc import Iterator

from graphcat.batches import BATCH
from graphcat.documents import Document
from graphcat.documents.record import Layout
from graphcat.files.spool import Spooled
from graphcat.identity.records import Content, Incoming, Sketch, Spool
from graphcat.workspace.source_rows import Position, SourceRows


class ReadRows:
    def __init__(self, place: str, texts: Spool, tables: SourceRows) -> None:
        self._place, self._texts, self._tables = place, texts, tables
        self._layouts: dict[Layout | None, int] = {}
        self._rows = Spooled[tuple[Sketch, int, int, bool, Position | None]](page=BATCH)

    def append(self, d: Document) -> None:
        offset = self._texts.put(Content(d.title, d.text, d.fields))
        layout = self._layouts.setdefault(d.layout, len(self._layouts))
        sketch = Sketch.of(d, self._place)
        self._rows.append((sketch, layout, offset, d.incomplete, self._tables.note(d)))

    def __len__(self) -> int:
        return len(self._rows)

    def rows(self, *, placed: bool = True) -> Iterator[Incoming]:
        """If `placed`, the tables are told where each one stands."""
        layouts = list(self._layouts)
        for sketch, layout, offset, incomplete, position in self._rows:
            row = Incoming(sketch, layouts[layout], offset, incomplete)
            if placed and position:
                self._tables.attach(row, position)
            yield row
