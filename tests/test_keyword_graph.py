"""Keywords that are worth querying."""

from conftest import articles, texts, write

from graphcat.arguments import as_documents
from graphcat.keywords.candidates import Candidates
from graphcat.keywords.lexicon import Lexicon
from graphcat.sources.indexed import IndexedSource

TERMS = (
    "Order for {} pounds online. Genuine products, replacement guarantee, complimentary shipping."
)


def keywords_of(given, stop_words=()):
    source = IndexedSource.of("", "", "en", as_documents(given))
    found = Candidates(Lexicon.of(source, stop_words), "en").of_each(source.index)
    return [[candidate.name.lower() for candidate in group] for group in found]


def test_repeated_boilerplate_gives_no_keyword():
    own = [article["text"] for article in articles()]
    given = [f"{TERMS.format(n)} {text}" if n % 4 == 0 else text for n, text in enumerate(own)]
    *others, bare = keywords_of([*given, TERMS.format(0)])
    said = " ".join(word for group in others for word in group)
    assert not any(word in said for word in ("genuine", "guarantee", "complimentary", "shipping"))
    assert all(others) and bare


def test_no_subject_is_banned():
    found = keywords_of(["My phone is broken", "The email bounced", "A fax on Monday"])
    assert "phone" in found[0] and "email" in found[1] and "fax" in found[2]


def test_a_stop_word_counts_in_any_form_and_in_phrases():
    given = ["Acme widgets rust", "Acme widgets shine", "Gears", "Springs", "Levers"]
    assert "acme widgets" in keywords_of(given)[0]
    assert keywords_of(given, ["Widget"])[0] == ["rust"]


def test_a_small_categorys_keywords_say_what_it_is_about_and_follow_stop_words(tagged, cli):
    def keywords(category):
        return [
            row["keyword"]
            for row in tagged.query("category_keywords", {"category": category, "limit": 6})
        ]

    science = keywords("Science")
    assert not {"market", "square"} & set(science)
    assert all(word in tagged.portrait("Science") for word in science)
    assert {"rocket", "telescope"} <= set(keywords("Space"))
    cli("classify", "--stop-words", write("stop.txt", "\ufeff# mine\r\nRockets, telescope\r\n"))
    cli("classify", "--top", 2)
    assert not any(word in " ".join(keywords("Space")) for word in ("rocket", "telescope"))
    cli("keywords", "--stop-words", write("stop.txt", "# none"))
    assert {"rocket", "telescope"} <= set(keywords("Space"))


def test_every_document_that_says_a_word_is_found(ws):
    many = {f"d{n}": f"Shirt number {n} of COTTON" for n in range(30)}
    ws.ingest(
        texts(
            **many,
            joined="Fabric:Cotton",
            plural="Two cottons",
            other="Cottonwood, size S",
            cjk="纯棉衬衫",
        )
    )

    def found(word):
        return {row["id"] for row in ws.query("documents_with_keyword", {"keyword": word})}

    assert found("Cotton") == {*many, "joined", "plural"} and found("shirt number 7") == {"d7"}
    assert found("衬衫") == {"cjk"} and found('" OR *') == found("") == found("a/b\\") == set()
