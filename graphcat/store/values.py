"""The driver's values as plain Python."""

from typing import Any

from neo4j import graph, spatial, time


def plain(value: Any) -> Any:
    if isinstance(value, time.Date | time.DateTime | time.Time):
        return value.to_native()
    if isinstance(value, time.Duration):
        return value.iso_format()
    if isinstance(value, graph.Path):
        return [plain(node) for node in value.nodes]
    if isinstance(value, graph.Entity):  # ask for `d.embedding` to see the numbers
        return {k: plain(v) for k, v in value.items() if k != "embedding" and k[:3] != "gc_"}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | spatial.Point):
        return [plain(item) for item in value]
    return f"<{len(value):,} bytes>" if isinstance(value, bytes | bytearray) else value
