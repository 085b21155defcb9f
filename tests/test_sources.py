import re
import time
from itertools import repeat

import pytest
from conftest import graph_of, tags_of, texts, write
from standin import serving

from graphcat import Progress
from graphcat.errors import InputError, SourceError
from graphcat.sources import Topic, remote, web
from graphcat.sources.mediawiki import MediaWiki
from graphcat.sources.opensearch import OpenSearch
from graphcat.sources.searxng import SearXNG
from graphcat.store.formats import open_store
from graphcat.workspace.sources import open_source

PAGES = {"Cats": "Cats purr and have whiskers.", "Dogs": "Dogs bark and fetch sticks."}
HTML = {"Content-Type": "text/html"}


@pytest.fixture
def pets(ws):
    """Documents that never use the categories' names."""
    ws.add_taxonomy(write("t.txt", "Cats: confidential description\nDogs\n"))
    ws.ingest(texts(a="whiskers twitch, secretly", b="it will bark and fetch"))
    return ws


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(remote, "sleep", asked.append)
    return asked


def opensearch(path, body):
    def one(search):
        hits = [
            {"_id": t, "_source": {"title": t, "text": x}} for t, x in PAGES.items() if t in search
        ]
        return {
            "timed_out": False,
            "_shards": {"failed": 0},
            "hits": {"hits": hits, "total": {"value": 7}},
        }

    return {"responses": list(map(one, body.splitlines()[1::2]))}


def test_a_corpus_teaches_without_becoming_documents(pets, cli):
    write("corpus/p.jsonl", [{"title": title, "text": text} for title, text in PAGES.items()])
    pets.classify(method="flat")
    assert tags_of(pets) == {"a": [], "b": []}
    pets.classify(method="flat", source="corpus")
    assert tags_of(pets) == {"a": ["Cats"], "b": ["Dogs"]}
    assert pets.query("MATCH (k:Keyword {key: 'whisker'}) RETURN k.hits AS n") == [{"n": 1}]
    assert "· Cats (" in cli("taxonomy", "show", "--pages").stdout
    assert pets.explain("b").pages[0].startswith("Dogs")
    pets.classify(method="levelwise", source="corpus", source_counts=True)
    assert next(pets.keywords("a"))["sequence"] == ["whiskers"]  # the rest have no hits there


def test_a_remote_source_gets_names_only_and_nothing_twice(pets):
    with serving(opensearch) as (url, seen):
        source = f"opensearch:{url.replace('//', '//me:hunter2@')}/pages"
        pets.classify(method="flat", source=source)
        pets.classify(method="levelwise", source=source)
        assert len(seen) == 1 and not re.search("whisker|secret|bark|confidential", seen[0])
        with pytest.raises(InputError, match="--send-document-words"):
            pets.classify(source=source, source_counts=True)
        assert "whisker" not in "".join(seen)
        pets.classify(method="flat", source=source, send_document_words=True)
        assert "whisker" in seen[-1]
    assert tags_of(pets) == {"a": ["Cats"], "b": ["Dogs"]}
    assert "hunter2" not in "".join(graph_of(pets))


@pytest.mark.parametrize(
    "fault",
    [
        (503, {}, []),
        (401, {}, []),
        (200, {}, [b"<html>"]),
        {"responses": [{"timed_out": True, "_shards": {"failed": 0}}] * 2},
        {"responses": [{"timed_out": False, "_shards": {"failed": 1}}] * 2},
    ],
)
def test_a_failed_answer_is_not_kept_and_tags_stay(pets, waits, fault):
    pets.classify(method="flat", source=str(texts("c.jsonl", x=PAGES["Dogs"])))
    before, down = tags_of(pets), [True]
    with serving(lambda *asked: fault if down else opensearch(*asked)) as (url, _):
        source = f"opensearch:{url.replace('//', '//me:hunter2@')}/pages"
        with pytest.raises(SourceError) as error:
            pets.classify(method="flat", source=source)
        assert "hunter2" not in str(error.value) and tags_of(pets) == before == {
            "a": [],
            "b": ["Dogs"],
        }
        down.clear()
        pets.classify(method="flat", source=source)
    assert tags_of(pets)["a"] == ["Cats"]


def test_mediawiki_waits_when_told_and_follows_pages(db, waits):
    open_store(db, Progress(), create=True)
    faults = [(429, {"Retry-After": "18"}, []), {"error": {"code": "maxlag"}}]

    def wiki(path, body):
        if faults:
            return faults.pop()
        if "siteinfo" in path:
            extensions = [{"name": "CirrusSearch"}, {"name": "TextExtracts"}]
            return {"query": {"statistics": {"articles": 99}, "extensions": extensions}}
        if "totalhits" in path:
            return {"query": {"searchinfo": {"totalhits": 8 if " OR " in path else 5}}}
        if "extracts" in path:
            return {"query": {"pages": [{"pageid": n, "extract": "purring"} for n in (1, 2)]}}
        more = {} if "sroffset" in path else {"continue": {"sroffset": 1}}
        return {"query": {"search": [{"pageid": 1 if more else 2, "title": "Page"}]}} | more

    with serving(wiki) as (url, seen):
        source = open_source(db, f"mediawiki:{url}", "en", Progress())
        (pages,) = source.search([Topic('-Cats "NOT" incategory:x')], 2)
        assert source.count([(("a",), ("b",))]) == [5 + 5 - 8]
    assert [page.terms["pur"] for page in pages] == [1, 1] and 18 in waits
    assert any('srsearch="Cats"~ "NOT"~ "incategory"~ "x"~' in asked for asked in seen)


def test_searxng_fetches_only_allowed_pages_and_cannot_count(pets, db, waits, monkeypatch):
    with serving(lambda *asked: (200, HTML, [b"<nav>menu</nav><p>Dogs bark loudly</p>"])) as (
        site,
        visits,
    ):
        results = {"results": [{"url": site, "title": "Dogs", "content": "snippet"}]}
        with serving(lambda *asked: results) as (url, seen):
            source = open_source(db, f"searxng:{url}", "de", Progress())
            ((page,),) = source.search([Topic("!g Dogs")], 5)
            assert "snippet" in page.terms and visits == []
            assert "q=g Dogs" in seen[0] and "language=de" in seen[0]
            results["results"][0]["url"] += "/other"
            monkeypatch.setattr(
                SearXNG, "fetch", staticmethod(lambda url: web.fetch_page(url, lambda ip: True))
            )
            ((page,),) = source.search([Topic("Dogs")], 5)
            assert "bark" in page.terms and "menu" not in page.terms
            with pytest.raises(SourceError, match="cannot count"):
                pets.classify(source=f"searxng:{url}", send_document_words=True)


class Kept(dict):
    """Answers in memory."""

    def get(self, keys):
        return {key: self[key] for key in keys if key in self}

    def put(self, source, replies):
        self.update(replies)


def pages_from(kind, answer, query=""):
    with serving(answer) as (url, _):
        (pages,) = kind(url + query, "en", Kept(), Progress()).search([Topic("Dogs")], 5)
    return pages


def test_searxng_ends_at_an_empty_page_though_an_engine_is_suspended(waits, monkeypatch):
    def answer(path, body):
        found = [{"url": "dogs", "title": "Dogs"}] if "pageno=1" in path else []
        return {"results": found, "unresponsive_engines": [["one", "Suspended: CAPTCHA"]]}

    monkeypatch.setattr(SearXNG, "fetch", staticmethod(lambda url: ""))
    assert [page.title for page in pages_from(SearXNG, answer)] == ["Dogs"]


def test_searxng_fails_if_no_engine_gives_a_first_page(waits):
    with pytest.raises(SourceError, match="engines did not respond"):
        pages_from(SearXNG, lambda *_: {"results": [], "unresponsive_engines": [["one", "x"]]})


def test_searxng_says_to_turn_its_limiter_off(waits):
    with pytest.raises(SourceError, match="limiter: false"):
        pages_from(SearXNG, lambda *_: (429, {}, []))


def index_of(*stored, total=1):
    hits = {"hits": [{"_id": "1", "_source": s} for s in stored], "total": {"value": total}}
    return lambda *_: {"responses": [{"timed_out": False, "_shards": {"failed": 0}, "hits": hits}]}


@pytest.mark.parametrize(
    ("field", "stored"),
    [
        ("attachment.content", {"attachment": {"content": "bark", "author": "me"}}),
        ("attachment.content", {"attachment.content": "bark"}),
        ("a.b.c", {"a": [{"b.c": "bark"}, {"b": {"d": "purr"}}]}),
        ("attachment.*", {"attachment": {"content": "bark"}}),
        ("text^2", {"text": "bark"}),
    ],
)
def test_opensearch_reads_a_field_however_it_is_stored(field, stored):
    (page,) = pages_from(OpenSearch, index_of(stored), f"/i?fields=title,{field}")
    assert page.terms == {"bark": 1}


def test_opensearch_refuses_fields_that_give_only_empty_pages():
    with pytest.raises(SourceError, match=r"no text in the fields title, text\.english"):
        pages_from(OpenSearch, index_of({"text": "bark"}), "/i?fields=title,text.english")


def test_opensearch_refuses_fields_that_no_document_has():
    with pytest.raises(SourceError, match="no document has any of the fields titel"):
        pages_from(OpenSearch, index_of(total=0), "/i?fields=titel")


def test_opensearch_accepts_a_name_that_matches_nothing():
    assert pages_from(OpenSearch, index_of(), "/i") == []


@pytest.mark.parametrize(
    ("host", "interval"),
    [
        ("en.wikipedia.org", 6),
        ("de.wiktionary.org", 6),
        ("commons.wikimedia.org", 6),
        ("wikisource.org", 6),
        ("www.wikidata.org", 6),
        ("notwikipedia.org", 0),
        ("wikinews.org.example", 0),
    ],
)
def test_wikimedias_pace_holds_on_all_of_its_sites(host, interval, monkeypatch):
    """Only constructs the source: nothing is contacted."""
    monkeypatch.delenv("GRAPHCAT_CONTACT", raising=False)
    assert MediaWiki(f"https://{host}/w/api.php", "en", Kept(), Progress()).interval == interval


def test_a_redirect_is_checked_like_the_first_address():
    verdicts = [False, True]
    with (
        serving(lambda *asked: (200, HTML, [b"private"])) as (inner, visits),
        serving(lambda *asked: (302, {"Location": inner}, [])) as (outer, first),
    ):
        assert web.fetch_page(outer, lambda address: verdicts.pop()) == ""
    assert (len(first), visits) == (1, [])


def test_which_addresses_are_public():
    """Only classifies: nothing is contacted."""
    private = [
        "127.0.0.1",
        "10.0.0.1",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "224.0.0.1",
    ]
    assert not any(map(web.is_public, private)) and web.is_public("93.184.216.34")


def test_pages_are_bounded_in_size_and_time(monkeypatch):
    def dripping():
        for _ in range(200):
            time.sleep(0.05)
            yield b"x"

    plain = {"Content-Type": "text/plain"}
    with serving(lambda *asked: (200, plain, repeat(b"x" * 10**5, 100))) as (url, _):
        assert len(web.fetch_page(url, lambda address: True)) == web.PAGE_BYTES
    monkeypatch.setattr(web, "PAGE_SECONDS", 0.3)
    with serving(lambda *asked: (200, plain, dripping())) as (url, _):
        assert web.fetch_page(url, lambda address: True) is None
