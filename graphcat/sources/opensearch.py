"""One index of OpenSearch or Elasticsearch."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from graphcat.documents.columns import cell_text
from graphcat.errors import SourceError
from graphcat.sources.base import Page, Query, Topic
from graphcat.sources.remote import Busy, RemoteSource

_SEARCHES_AT_ONCE = 10
_COUNTS_AT_ONCE = 200


class OpenSearch(RemoteSource):
    kind = "opensearch"

    @property
    def _fields(self) -> list[str]:
        """The title's field, then the text's."""
        given = self.parameters.get("fields", "title,text,body,content")
        return [field.strip() for field in given.split(",")]

    @property
    def _paths(self) -> list[str]:
        """The fields without their boosts, as in `title^2`."""
        return [field.partition("^")[0] for field in self._fields]

    def _match(self, text: str, kind: str, boost: float = 1) -> dict[str, Any]:
        return {
            "multi_match": {"query": text, "fields": self._fields, "type": kind, "boost": boost}
        }

    def _msearch(self, bodies: list[dict[str, Any]]) -> list[dict[str, Any]]:
        def read(reply: Any) -> list[dict[str, Any]]:
            for part in reply["responses"]:
                if "error" in part and 400 <= part.get("status", 500) < 429:
                    raise SourceError(f"{self.name} refused the search ({part['error']['type']}).")
                if "error" in part or part["timed_out"] or part["_shards"]["failed"]:
                    raise Busy("some shards failed or timed out")
            if len(reply["responses"]) != len(bodies):
                raise Busy("some replies are missing")
            return [part["hits"] for part in reply["responses"]]

        lines = "".join("{}\n" + json.dumps(body) + "\n" for body in bodies)
        headers = {"Content-Type": "application/x-ndjson"}
        return self.request("POST", "/_msearch", read, data=lines.encode(), headers=headers)

    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        self.announce(len(topics) // _SEARCHES_AT_ONCE)
        words = self.analyzer.telling_words
        for start in range(0, len(topics), _SEARCHES_AT_ONCE):
            some = topics[start : start + _SEARCHES_AT_ONCE]
            asked = [(" ".join(words(t.name)), " ".join(words(t.parent)), limit) for t in some]
            for hits in self.remembered("pages", asked, self._pages, _SEARCHES_AT_ONCE):
                yield [Page.of(id, title, text, self.analyzer) for id, title, text in hits]

    def _pages(self, questions: list[tuple[str, str, int]]) -> list[list[tuple[str, str, str]]]:
        bodies = [
            {
                "size": limit,
                "_source": self._paths,
                "query": {
                    "bool": {
                        "must": self._match(name, "cross_fields", 2),
                        "should": self._match(parent, "cross_fields"),
                    }
                },
            }
            for name, parent, limit in questions
        ]
        found = [list(map(self._page, part["hits"])) for part in self._msearch(bodies)]
        if not any(title or text.strip() for pages in found for _, title, text in pages):
            self._check_fields(matched=any(found))
        return found

    def _check_fields(self, *, matched: bool) -> None:
        """Tells fields that give no text from names that merely match nothing."""
        fields = ", ".join(self._paths)
        if matched:
            cause = f"its hits have no text in the fields {fields} of their _source"
        else:
            filled = [{"exists": {"field": path}} for path in self._paths]
            query = {"bool": {"should": filled, "minimum_should_match": 1}}
            if self._msearch([{"size": 0, "query": query}])[0]["total"]["value"]:
                return
            cause = f"no document has any of the fields {fields}"
        raise SourceError(
            f"{self.name} gives no pages with text: {cause}. "
            "Name the stored fields by adding ?fields=TITLE,TEXT to the address."
        )

    def _page(self, hit: dict[str, Any]) -> tuple[str, str, str]:
        stored = hit.get("_source", {})
        title, *texts = (cell_text(list(_values(stored, path))) for path in self._paths)
        return hit["_id"], title[:200], "\n\n".join(texts or [title])

    def size(self) -> int:
        return self.count([()])[0]

    def count(self, queries: Sequence[Query], *, distinct: bool = False) -> list[int]:
        self.announce(len(queries) // _COUNTS_AT_ONCE)
        return list(self.remembered("count", queries, self._counts, _COUNTS_AT_ONCE))

    def _counts(self, queries: list[Query]) -> list[int]:
        def any_of(group: tuple[str, ...]) -> dict[str, Any]:
            phrases = [self._match(phrase, "phrase") for phrase in group] or [{"match_none": {}}]
            return {"bool": {"should": phrases, "minimum_should_match": 1}}

        bodies = [
            {"size": 0, "track_total_hits": True, "query": {"bool": {"filter": [*map(any_of, q)]}}}
            for q in queries
        ]
        return [part["total"]["value"] for part in self._msearch(bodies)]


def _values(value: Any, field: str, above: str = "") -> Iterator[Any]:
    """What a field holds. A dot in its name may lead into an object, or be part of a key."""
    if isinstance(value, list):
        for item in value:
            yield from _values(item, field, above)
    elif isinstance(value, dict):
        for key, item in value.items():
            if fnmatchcase(above + key, field):
                yield item
            else:
                yield from _values(item, field, f"{above}{key}.")
