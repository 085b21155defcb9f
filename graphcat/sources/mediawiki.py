"""Wikipedia, or any other MediaWiki, through the Action API."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any
from urllib.parse import urlsplit

from graphcat.errors import SourceError
from graphcat.progress import Progress
from graphcat.sources.base import Page, Query, Topic
from graphcat.sources.remote import Busy, RemoteSource, ReplyCache

_PASSING = (
    "maxlag",
    "ratelimited",
    "cirrussearch-too-busy",
    "cirrussearch-backend",
    "internal_api",
)
# One rate limit covers all of the Wikimedia Foundation's sites.
_WIKIMEDIA = re.compile(
    r"(?:^|\.)(?:wiki(?:pedia|books|data|functions|media|news|quote|source|versity|voyage)"
    r"|wiktionary|mediawiki)\.org\.?$"
)
_QUERY_CHARACTERS = 300
_INTROS_AT_ONCE = 20


class MediaWiki(RemoteSource):
    kind = "mediawiki"

    def __init__(self, url: str, language: str, replies: ReplyCache, progress: Progress) -> None:
        super().__init__(url, language, replies, progress)
        self._path = "" if self.url.endswith(".php") else "/api.php"
        if _WIKIMEDIA.search(urlsplit(self.url).hostname or ""):
            # Wikimedia allows 200 requests a minute to those who give a contact, and else 10.
            self.interval = 0.3 if os.environ.get("GRAPHCAT_CONTACT") else 6.0
            if self.interval > 1:
                progress.note("Set GRAPHCAT_CONTACT to your e-mail address for 20 times the pace.")

    def _api(self, read: Callable[[Any], Any], **parameters: Any) -> Any:
        def checked(reply: Any) -> Any:
            code = reply.get("error", {}).get("code", "")
            warnings = str(reply.get("warnings", "")).lower()
            if code.startswith(_PASSING) or re.search(r"timed.out|partial", warnings):
                raise Busy(code or "the search timed out")
            if code:
                raise SourceError(f"{self.name} refused the request ({code}).")
            return read(reply)

        usual = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        return self.request("GET", self._path, checked, params=self.parameters | usual | parameters)

    @cached_property
    def _site(self) -> dict[str, Any]:
        def read(reply: Any) -> list[dict[str, Any]]:
            statistics, extensions = reply["query"]["statistics"], reply["query"]["extensions"]
            size = statistics["articles"] if statistics["articles"] > 1 else statistics["pages"]
            return [{"size": size, "extensions": [extension["name"] for extension in extensions]}]

        about = {"meta": "siteinfo", "siprop": "statistics|extensions"}
        return next(self.remembered("site", [""], lambda _: self._api(read, **about)))

    def size(self) -> int:
        return self._site["size"]

    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        self.announce(len(topics) * (2 + -(-limit // _INTROS_AT_ONCE)))
        for topic in topics:
            name, parent = map(self.analyzer.telling_words, (topic.name, topic.parent))
            hits: dict[int, str] = {}
            # Every word is required, so the parent's are dropped if they narrow it too far.
            for words in (name + parent, name):
                if name and len(hits) < limit:
                    query = self._stemmed(words)[:_QUERY_CHARACTERS]
                    for id, title in next(self.remembered("search", [(query, limit)], self._hits)):
                        hits.setdefault(id, title)
            ids = list(hits)[:limit]
            texts = self.remembered("page", ids, self._texts, _INTROS_AT_ONCE)
            base = self.url.removesuffix("/api.php")
            yield [
                Page.of(f"{base}/index.php?curid={id}", hits[id], text, self.analyzer)
                for id, text in zip(ids, texts, strict=True)
            ]

    def _stemmed(self, words: list[str]) -> str:
        # Quotes disarm operators. In CirrusSearch a tilde after them brings stemming back.
        tilde = "~" if "CirrusSearch" in self._site["extensions"] else ""
        return " ".join(_quoted(word) + tilde for word in words)

    def _hits(self, questions: list[tuple[str, int]]) -> list[list[tuple[int, str]]]:
        ((query, limit),) = questions

        def read(reply: Any) -> tuple[list[tuple[int, str]], Any]:
            found = [(hit["pageid"], hit["title"]) for hit in reply["query"]["search"]]
            return found, reply.get("continue")

        hits: list[tuple[int, str]] = []
        more: dict[str, Any] | None = {}
        while more is not None and len(hits) < limit:
            asked = {"list": "search", "srwhat": "text", "srsearch": query, "srprop": ""}
            found, more = self._api(read, srlimit=min(500, limit - len(hits)), **asked, **more)
            hits += found
        return [hits]

    def _texts(self, ids: list[int]) -> list[str]:
        """Each page's opening section: whole pages would cost one request each."""
        if "TextExtracts" in self._site["extensions"]:
            asked: dict[str, Any] = {"prop": "extracts", "explaintext": 1, "exintro": 1}
        else:
            asked = {"prop": "revisions", "rvprop": "content", "rvslots": "main"}
        asked["pageids"] = "|".join(map(str, ids))

        def read(reply: Any) -> tuple[dict[int, str], Any]:
            pages = reply["query"]["pages"]
            return {p["pageid"]: text for p in pages if (text := _text(p))}, reply.get("continue")

        texts: dict[int, str] = {}
        more: dict[str, Any] | None = {}
        while more is not None:
            found, more = self._api(read, **asked, **more)
            texts |= found
        return [texts.get(id, "") for id in ids]

    def count(self, queries: Sequence[Query], *, distinct: bool = False) -> list[int]:
        """The search box has no brackets, so this works by inclusion and exclusion."""
        self.announce(len(set(queries)) * 3)
        if "CirrusSearch" in self._site["extensions"]:
            return [self._by_disjunctions(query) for query in queries]
        return [self._by_conjunctions(query, frozenset()) for query in queries]

    def _by_disjunctions(self, query: Query) -> int:
        total = 0
        for size in range(1, len(query) + 1):
            for groups in combinations(query, size):
                phrases = sorted({phrase for group in groups for phrase in group})
                total += (-1) ** (size + 1) * self._total(" OR ".join(map(_quoted, phrases)))
        return total

    def _by_conjunctions(self, query: Query, required: frozenset[str]) -> int:
        """For wikis whose search knows no OR: |a or B| = |a| + |B| - |a and B|."""
        total = self._total(" ".join(map(_quoted, sorted(required)))) if required else 1
        query = tuple(group for group in query if required.isdisjoint(group))
        if not query or not total:
            return total
        if not query[0]:
            return 0
        first, rest, count = query[0][0], (query[0][1:], *query[1:]), self._by_conjunctions
        return (
            count(query[1:], required | {first})
            + count(rest, required)
            - count(rest, required | {first})
        )

    def _total(self, query: str) -> int:
        def read(reply: Any) -> list[int]:
            info = reply["query"].get("searchinfo", {})
            if "totalhits" not in info or info.get("approximate_totalhits"):
                raise self._cannot_count()
            return [info["totalhits"]]

        if len(query) > _QUERY_CHARACTERS:
            raise SourceError(f"{self.name} takes no query over {_QUERY_CHARACTERS} characters.")
        asked = {"list": "search", "srwhat": "text", "srsearch": query, "srinfo": "totalhits"}
        ask = lambda _: self._api(read, srlimit=1, srprop="", **asked)  # noqa: E731
        return next(self.remembered("count", [query], ask)) if query else 0


def _quoted(phrase: str) -> str:
    return '"' + re.sub(r'["*?\\~]', " ", phrase).strip() + '"'


def _text(page: dict[str, Any]) -> str:
    if not page.get("revisions"):
        return page.get("extract", "")
    import mwparserfromhell

    return mwparserfromhell.parse(page["revisions"][0]["slots"]["main"]["content"]).strip_code()
