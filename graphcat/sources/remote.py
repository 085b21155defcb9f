"""What sources and language models share: polite requests, and replies asked for only once."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic, sleep
from typing import Any, Protocol, TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

import requests

from graphcat import __version__
from graphcat.digests import digest
from graphcat.errors import InputError, SourceError
from graphcat.progress import Progress
from graphcat.sources.base import Source
from graphcat.text.words import Analyzer
from graphcat.tls import UNTRUSTED, is_untrusted, system_session

ATTEMPTS = 4
LONGEST_WAIT = 300  # seconds; a server that asks for more is taken to be down
_Question = TypeVar("_Question")


class ReplyCache(Protocol):
    """Where a source's replies are kept."""

    def get(self, keys: Sequence[str]) -> dict[str, Any]: ...

    def put(self, source: str, replies: dict[str, Any]) -> None: ...


class Busy(Exception):
    """A reply that is partial, or that asks to be asked again."""


class Refused(SourceError):
    """The server will not take the request as it is."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Garbled(SourceError):
    """The reply is not of the kind that this sort of server gives."""


class Remote:
    kind: str
    identity: str  # of the replies
    interval = 0.0  # the least seconds between requests
    timeout = (5, 30)  # seconds to connect, and to reply
    lacks = ""  # what a remembered source needs before it can be asked anything new

    def __init__(self, url: str, progress: Progress) -> None:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise InputError(f"The {self.kind} address must look like https://host:port/path.")
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        self.parameters = dict(parse_qsl(parts.query))  # these may hold a key, so are never shown
        self.name = f"{self.kind}:{self.url}"
        self.progress = progress
        self.session = system_session()
        self.session.headers["User-Agent"] = user_agent()
        self._last_request = 0.0

    def request(self, method: str, path: str, read: Callable[[Any], Any], **options: Any) -> Any:
        """`read` takes the JSON reply apart, and raises Busy to have it asked for again."""
        if self.lacks:
            raise SourceError(f"{self.name} must be asked again. {self.lacks}")
        cause, wait = "", 0.0
        for attempt in range(ATTEMPTS):
            sleep(max(wait, self._last_request + self.interval - monotonic(), 0))
            self._last_request, wait = monotonic(), 0.5 * 2**attempt
            try:
                response = self.session.request(
                    method, self.url + path, timeout=self.timeout, **options
                )
                wait = max(wait, _retry_after(response))
                if response.status_code == 429 or response.status_code >= 500:
                    raise Busy(f"HTTP {response.status_code}")
                if response.status_code >= 300:
                    raise Refused(self.refusal(response.status_code), response.status_code)
                return read(response.json())
            except Busy as busy:
                cause = str(busy)
            except (requests.JSONDecodeError, LookupError, TypeError, AttributeError):
                raise Garbled(f"{self.name} does not reply as {self.kind} does.") from None
            except requests.RequestException as error:  # its text may quote credentials
                if is_untrusted(error):
                    raise SourceError(f"Cannot ask {self.name}: {UNTRUSTED}") from None
                cause = type(error).__name__
            if wait > LONGEST_WAIT:
                cause += f"; it asks for a pause of {wait:.0f} s"
                break
        raise SourceError(f"{self.name} gave no full reply ({cause}). Run again later.")

    def refusal(self, status: int) -> str:
        remedy = "credentials" if status in (401, 403) else "address"
        return f"{self.name} refused the request (HTTP {status}). Check the {remedy}."


class RemoteSource(Remote, Source):
    address = ""  # as it is remembered

    def __init__(self, url: str, language: str, replies: ReplyCache, progress: Progress) -> None:
        super().__init__(url, progress)
        self.identity = digest(self.name, language, self.parameters.get("fields"))
        self.language, self.analyzer, self.replies = language, Analyzer(language), replies
        parts = urlsplit(url)
        user = unquote(parts.username or "") or os.environ.get("GRAPHCAT_SOURCE_USERNAME")
        password = unquote(parts.password or "") or os.environ.get("GRAPHCAT_SOURCE_PASSWORD", "")
        self.session.auth = (user, password) if user else None

    def remembered(
        self,
        what: str,
        questions: Sequence[_Question],
        ask: Callable[[list[_Question]], list[Any]],
        at_once: int = 1,
    ) -> Iterator[Any]:
        return remembered(self.replies, self.identity, what, questions, ask, at_once)

    def announce(self, requests_at_most: int) -> None:
        minutes = requests_at_most * max(self.interval, 0.1) / 60
        if minutes >= 1:
            self.progress.note(
                f"Asking {self.name} takes up to {requests_at_most:,} requests, about "
                f"{minutes:,.0f} min. Replies are kept, so an interrupted run resumes."
            )


def remembered(
    replies: ReplyCache,
    identity: str,
    what: str,
    questions: Sequence[_Question],
    ask: Callable[[list[_Question]], list[Any]],
    at_once: int = 1,
) -> Iterator[Any]:
    """Each question's reply. Those not yet kept are asked for, and kept as they come, but None."""
    keys = [digest(identity, what, question) for question in questions]
    known = replies.get(keys)
    wanted = {k: q for k, q in zip(keys, questions, strict=True) if k not in known}
    pending = list(wanted)
    for start in range(0, len(pending), at_once):
        some = pending[start : start + at_once]
        fresh = dict(zip(some, ask([wanted[key] for key in some]), strict=True))
        replies.put(identity, {key: reply for key, reply in fresh.items() if reply is not None})
        known |= fresh
    return (known[key] for key in keys)


def user_agent() -> str:
    contact = os.environ.get("GRAPHCAT_CONTACT")
    agent = f"graphcat/{__version__}" + (f" ({contact})" if contact else "")
    return f"{agent} requests/{requests.__version__}"


def _retry_after(response: requests.Response) -> float:
    value = response.headers.get("Retry-After", "0")
    try:
        if value.isdigit():
            return float(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0
