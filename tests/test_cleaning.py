import pytest
from conftest import texts, write

from graphcat.documents import Document
from graphcat.embedding import encoder
from graphcat.quotes import quotable
from graphcat.text.cleaning import own_text
from graphcat.text.html import readable
from graphcat.workspace import collection

MATTER = "The toaster burns every slice, even on the lowest setting."
NOTE = "Could you look into this one?\n\n"
POST = f'<!-- wp:p {{"id":7}} --><style>{".box{color:red}" * 50}</style><p class="big">{MATTER}</p>'


def words(title, text):
    return " ".join(own_text(title, text).split())


@pytest.mark.parametrize(
    "cell",
    [
        POST,
        f"<html><head><title>Mail</title></head><body><section>{MATTER}<o:p></o:p></section>",
        f"<!--[if mso]><xml><w:View>Normal</w:View></xml><![endif]--><span>{MATTER}</span>",
        f'<script>let a = 1 < 2</script><img alt="a > b" src="{"x" * 2000}">{MATTER}',
        f"&lt;p&gt;{MATTER}&lt;/p&gt;",
        MATTER.replace("toaster", "<b>t</b>oaster").replace(" even", "<br>even"),
    ],
    ids=range(6),
)
def test_no_markup_reaches_the_tagger(cell):
    assert words("", cell) == MATTER


@pytest.mark.parametrize(
    "text",
    [
        "It fails if a<b and c>d",
        "How do I sort a List<String> in a <select>?",
        "Where does the <script> tag go? And <!-- this?",
        "From: Leeds\nTo: Paris\nDate: 3 May, and the train never left",
        "To: whoever sold me this toaster\nIt burns every slice.",
        "Sent from my local post office\nIt never arrived at all.",
        "Here is what the plumber wrote:\nthe boiler is beyond repair",
        "On Monday at 10:30 I mailed help@shop about my toaster\nNobody has answered me yet.",
        "Parcels are charged by weight\n>5 kg costs double\n: so does express",
        f"Notes of the tenants' meeting\n--\n{MATTER}",
        "Things to do this week\n--\nPaint fence\nClear gutters",
        f"Good morning to you all,\nThanks!\nAlso this:\n{MATTER}",
        "The parcel came on time\nThanks\ntoaster dented though",
        "MY TOASTER BURNS EVERY SLICE EVEN ON ITS VERY LOWEST SETTING.",
    ],
)
def test_text_that_only_resembles_markup_or_mail_stays(text):
    assert own_text("", text) == text


def test_tags_that_a_page_shows_as_code_stay():
    assert readable("<p>Use <code>&lt;b&gt;x&lt;/b&gt;</code></p>") == "Use <b>x</b>"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("面包机坏了见https://example.org/a?b=1请换货。", "面包机坏了见 请换货。"),
        ("連絡はme@example.orgまでお願いします。", "連絡は までお願いします。"),
        ("ดูที่www.example.orgขอบคุณ", "ดูที่ ขอบคุณ"),
        ("See [the manual](https://example.org/a), or <me@example.org>.", "See [the manual] , or"),
    ],
)
def test_only_the_address_is_left_out(text, left):
    assert words("", text) == left


@pytest.mark.parametrize(
    ("title", "earlier"),
    [
        ("FW: Toast", f"From: Ann\nSent: Monday\nTo: Bo\n\n{MATTER}"),
        ("WG: Toast", f"Von: Ann\nGesendet: Montag\nAn: Bo\n\n{MATTER}"),
        ("Toast", f"-----Original Message-----\nFrom: Ann\nSent: Monday\n\n{MATTER}"),
        (
            "Re: Toast",
            f"------ Forwarded message -----\nFrom: Ann <a@example.org>\nTo: Bo\n\n{MATTER}",
        ),
        ("Toast", f"> Begin forwarded message:\n> From: a@example.org\n> To: Bo\n>\n> {MATTER}"),
        ("Fwd: Toast", f"On 3 May 2025, Ann wrote:\n> {MATTER}"),
    ],
)
def test_a_forwarded_message_is_the_subject_matter(title, earlier):
    assert words(title, NOTE + earlier) == f"Toast {NOTE.strip()} {MATTER}"


def test_a_cited_passage_stays():
    assert MATTER in own_text("Toast", f"{NOTE}The customer wrote:\n> {MATTER}")


@pytest.mark.parametrize(
    "earlier",
    [
        "From: Ann\nSent: Monday\nTo: Bo\n\nfootball",
        "Le 3 mai 2025, Ann a écrit :\n> football",
        "On Mon, 3 May 2025 at 10:00, Ann <a@example.org>\nwrote:\n> Begin forwarded message:\n> football",
    ],
)
def test_a_reply_is_about_its_own_words(earlier):
    assert words("Re: Fwd: Toast", f"{MATTER}\n\n{earlier}") == f"Toast {MATTER}"


def test_answers_between_quotations_stay():
    reply = f"On 3 May, Ann wrote:\n> Which?\nThe red one.\n> Why?\n{MATTER}"
    assert words("Re: Toast", reply) == f"Toast The red one. {MATTER}"


def test_a_postscript_stays_and_a_legal_notice_does_not():
    tail = (
        f"Kind regards\nAnn Lee\n\nPS {MATTER}\n\nThis email is confidential and may be privileged."
    )
    assert words("", NOTE + tail) == f"{NOTE.strip()} PS {MATTER}"


def test_quotes_are_readable():
    assert quotable(Document("a", "", POST.replace("burns", "<i>burns</i>"))) == [MATTER]


@pytest.mark.parametrize(
    "piece", ["<a ", "<!--", '<a b="', "<style>", "a!", "a@", "A: b\n", "--\n"]
)
def test_many_unfinished_marks_lose_nothing_after_them(piece):
    assert own_text("", piece * 40_000 + f"\n{MATTER}").endswith(MATTER)


def test_people_see_readable_text_while_the_stored_one_keeps_its_markup(ws):
    ws.add_taxonomy(write("t.txt", "Toasters\nDogs\n"))
    ws.ingest(texts(a=POST, b="dogs bark"))
    ws.classify(method="flat")
    assert {row["id"]: row["text"] for row in ws.review(random=2)}["a"] == MATTER
    assert ws.query("MATCH (d:Document {id: 'a'}) RETURN d.text AS text") == [{"text": POST}]


def test_what_was_computed_with_another_cleaning_is_computed_again(ws, monkeypatch):
    def stamps():
        return ws.query("MATCH (d:Document {id: 'a'}) RETURN properties(d) AS p")[0]["p"]

    ws.add_taxonomy(write("t.txt", "Toasters\nDogs\n"))
    ws.ingest(texts(a=MATTER, b="dogs bark"))
    ws.classify()
    before = stamps()
    for module in (collection, encoder):
        monkeypatch.setattr(module, "CLEANING_VERSION", 0)
    ws.classify()
    changed = {key for key, value in stamps().items() if before[key] != value}
    assert changed >= {"gc_embedded", "gc_keywords", "gc_scored"}
