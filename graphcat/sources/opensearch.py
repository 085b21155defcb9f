"""One index of OpenSearch or Elasticsearch."""

import json
from collections.abc import Iterator, Sequence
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
        return self.parameters.get("fields", "title,text,body,content").split(",")

    def _match(self, text: str, kind: str, boost: float = 1) -> dict[str, Any]:
        return {
            "multi_match": {"query": text, "fields": self._fields, "type": kind, "boost": boost}
        }

    def _msearch(self, bodies: list[dict[str, Any]]) -> list[dict[str, Any]]:
        def read(answer: Any) -> list[dict[str, Any]]:
            for part in answer["responses"]:
                if "error" in part and 400 <= part.get("status", 500) < 429:
                    raise SourceError(f"{self.name} refused the search ({part['error']['type']}).")
                if "error" in part or part["timed_out"] or part["_shards"]["failed"]:
                    raise Busy("some shards failed or timed out")
            if len(answer["responses"]) != len(bodies):
                raise Busy("some answers are missing")
            return [part["hits"] for part in answer["responses"]]

        lines = "".join("{}\n" + json.dumps(body) + "\n" for body in bodies)
        headers = {"Content-Type": "application/x-ndjson"}
        return self.request("POST", "/_msearch", read, data=lines.encode(), headers=headers)

    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        self.announce(len(topics) // _SEARCHES_AT_ONCE)
        words = self.analyzer.telling_words
        for start in range(0, len(topics), _SEARCHES_AT_ONCE):
            some = topics[start : start + _SEARCHES_AT_ONCE]
            asked = [(" ".join(words(t.name)), " ".join(words(t.parent)), limit) for t in some]
            for hits in self.remembered("search", asked, self._pages, _SEARCHES_AT_ONCE):
                yield [Page.of(id, title, text, self.analyzer) for id, title, text in hits]

    def _pages(self, questions: list[tuple[str, str, int]]) -> list[list[tuple[str, str, str]]]:
        bodies = [
            {
                "size": limit,
                "_source": self._fields,
                "query": {
                    "bool": {
                        "must": self._match(name, "cross_fields", 2),
                        "should": self._match(parent, "cross_fields"),
                    }
                },
            }
            for name, parent, limit in questions
        ]
        return [list(map(self._page, part["hits"])) for part in self._msearch(bodies)]

    def _page(self, hit: dict[str, Any]) -> tuple[str, str, str]:
        title, *texts = (cell_text(hit["_source"].get(field)) for field in self._fields)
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
