"""The open web, through a SearXNG instance. It ranks pages, but cannot count them."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from graphcat.digests import digest
from graphcat.errors import SourceError
from graphcat.files.file import tidy
from graphcat.sources.base import Page, Topic
from graphcat.sources.remote import Busy, RemoteSource
from graphcat.sources.web import fetch_page

_RESULT_PAGES = 10


class SearXNG(RemoteSource):
    kind = "searxng"
    interval = 1.0  # each query reaches several public engines, which block the hasty
    fetch: Callable[[str], str | None] = staticmethod(fetch_page)

    def refusal(self, status: int) -> str:
        if status == 403:
            return f"{self.name} refuses JSON. Add `json` to search.formats in its settings.yml."
        return super().refusal(status)

    def search(self, topics: Sequence[Topic], limit: int) -> Iterator[list[Page]]:
        self.announce(len(topics) * (1 + limit // 4))
        for topic in topics:
            results = self._results(f"{topic.parent} {topic.name}", limit)
            texts = self._texts(list(results))
            yield [
                Page.of(url, title, text or snippet, self.analyzer)
                for (url, (title, snippet)), text in zip(results.items(), texts, strict=True)
            ]

    def _results(self, text: str, limit: int) -> dict[str, tuple[str, str]]:
        # A word that begins with one of these marks would be a command to the engine.
        query = " ".join(re.sub(r"(?<!\S)[!:<?\-]+", "", text.replace('"', " ")).split())
        results: dict[str, tuple[str, str]] = {}
        for number in range(1, _RESULT_PAGES + 1):
            before = len(results)
            for url, title, snippet in next(
                self.remembered("search", [(query, number)], self._ask)
            ):
                results.setdefault(url, (title, snippet))
            if len(results) in (before, 0) or len(results) >= limit:
                break
        return dict(list(results.items())[:limit])

    def _ask(self, questions: list[tuple[str, int]]) -> list[Any]:
        ((query, number),) = questions

        def read(reply: Any) -> list[Any]:
            # Some engine is nearly always down. That matters only if nothing else answered.
            # Suspended engines are listed on every page, so a later empty page is just the end.
            if number == 1 and not reply["results"] and reply.get("unresponsive_engines"):
                raise Busy("its engines did not respond")
            found = [r for r in reply["results"] if r.get("url")]
            return [
                [[tidy(r.get(key) or "") for key in ("url", "title", "content")] for r in found]
            ]

        asked = {"q": query, "format": "json", "pageno": number, "language": self.language}
        path = "" if self.url.endswith("/search") else "/search"
        statuses: list[int] = []
        hooks = {"response": lambda response, **_: statuses.append(response.status_code)}
        try:
            return self.request("GET", path, read, params=self.parameters | asked, hooks=hooks)
        except SourceError:
            if statuses[-1:] != [429]:
                raise
            raise SourceError(
                f"{self.name} refused the request (HTTP 429): its limiter blocks JSON clients. "
                "Turn it off, with `limiter: false` under `server` in its settings.yml."
            ) from None

    def _texts(self, urls: list[str]) -> list[str | None]:
        keys = {url: digest("web page", url) for url in urls}
        known = self.replies.get(list(keys.values()))
        wanted = [url for url in urls if keys[url] not in known]
        with ThreadPoolExecutor(6) as pool:
            for url, text in zip(wanted, pool.map(self.fetch, wanted), strict=True):
                if text is not None:
                    self.replies.put(self.identity, {keys[url]: text})
                    known[keys[url]] = text
        return [known.get(keys[url]) for url in urls]
