"""The client of language models, against a stand-in for the faults of real servers."""

import pytest
from conftest import ROOT, write
from standin import chatting, completion, serving

from graphcat import LanguageModel, Progress
from graphcat.documents import Document
from graphcat.errors import InputError, SourceError
from graphcat.llm import answering, describing
from graphcat.llm.chat import PROMPT_TOKENS, Chat, NoAnswer
from graphcat.sources import remote
from graphcat.taxonomy.reading import as_taxonomy, read_taxonomy

TOPICS = as_taxonomy(["Science > Space", "Science > Other", "Sport > Other", "Cooking"])
QUESTION = answering.question(Document("a", "", "The probe reached orbit."), TOPICS.ids, TOPICS)


def answer_to(reply):
    with chatting(lambda text, request: reply) as server:
        return answering.answer(Chat(server.model, Progress()), QUESTION)


@pytest.mark.parametrize(
    ("said", "ids"),
    [
        ({"categories": ["Science > Space", "Cooking", "Cooking"]}, ("Cooking", "Science > Space")),
        ({"categories": []}, ()),
        ('Sure!\n```json\n{"categories": ["science>space"]}\n```', ("Science > Space",)),
        ('<think>Not {"categories": ["Cooking"]}</think> ["Space"]', ("Science > Space",)),
        ("Cooking", ("Cooking",)),
        ('Here it is:\n{"categories": ["Cooking"]}', ("Cooking",)),
    ],
)
def test_a_reply_chooses_categories(said, ids):
    assert answer_to(completion(said)) == ids


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion({"categories": ["Cooking", "Hacked') DETACH DELETE n"]}), "malformed"),
        (completion({"categories": ["Other"]}), "malformed"),
        (completion({"categories": [1]}), "malformed"),
        (completion({"categories": TOPICS.ids}), "malformed"),
        (completion({"answer": "Cooking"}), "malformed"),
        (completion("It is not about Cooking."), "malformed"),
        (completion("[" * 100_000), "malformed"),
        (completion(""), "malformed"),
        ({"choices": []}, "malformed"),
        ((200, {}, [b"<html>"]), "malformed"),
        (completion({"categories": ["Cooking"]}, "length"), "cut off"),
        (completion(None, refusal="No."), "refused"),
        (completion("", "content_filter"), "refused"),
        ((400, {}, []), "refused"),
    ],
)
def test_anything_else_is_no_answer(reply, cause):
    with pytest.raises(NoAnswer, match=cause):
        answer_to(reply)


def test_a_reply_may_copy_a_categorys_whole_line():
    taxonomy = read_taxonomy(write("t.csv", "path,description\nCats,They purr\nDogs,They bark\n"))
    asked = answering.question(Document("a", "", "Woof."), taxonomy.ids, taxonomy)
    with chatting(lambda text, request: completion(["Dogs (They bark)"])) as server:
        assert answering.answer(Chat(server.model, Progress()), asked) == ("Dogs",)


def test_settings_that_a_server_refuses_are_left_out_from_then_on():
    def reply(text, request):
        return (400, {}, []) if "temperature" in request else completion(["Cooking"])

    with chatting(reply) as server:
        chat = Chat(server.model, Progress())
        assert [answering.answer(chat, QUESTION) for _ in range(2)] == [("Cooking",)] * 2
    assert len(server.texts) == 3 and "json_schema" in server.seen[-1]


def test_a_busy_server_is_waited_for(monkeypatch):
    waits, replies = [], [completion(["Cooking"]), (429, {"Retry-After": "7"}, [])]
    monkeypatch.setattr(remote, "sleep", waits.append)
    with chatting(lambda text, request: replies.pop()) as server:
        assert answering.answer(Chat(server.model, Progress()), QUESTION) == ("Cooking",)
    assert max(waits) == 7


def test_the_key_comes_from_its_variable_alone_and_is_never_shown(monkeypatch):
    monkeypatch.setenv("GRAPHCAT_LLM_KEY", "secret-key")
    monkeypatch.setenv("NETRC", str(write("netrc", "default login me password other").resolve()))
    with chatting(lambda text, request: (401, {}, [b"secret-key is wrong"])) as server:
        with pytest.raises(SourceError, match="GRAPHCAT_LLM_KEY") as caught:
            answering.answer(Chat(server.model, Progress()), QUESTION)
        assert server.seen.headers[0]["Authorization"] == "Bearer secret-key"
    assert "secret" not in str(caught.value)
    with pytest.raises(InputError, match="GRAPHCAT_LLM_KEY"):
        LanguageModel("https://me:secret@example.org/v1", "m")


def test_words_for_loopback_follow_no_proxy_and_no_redirect(monkeypatch):
    with serving(lambda path, body: completion([])) as (elsewhere, seen):
        monkeypatch.setenv("http_proxy", elsewhere)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(SourceError, match="307"):
            answer_to((307, {"Location": elsewhere}, []))
    assert seen == []


@pytest.mark.parametrize(
    ("host", "is_local"),
    [
        *((host, True) for host in ("localhost:1", "127.0.0.2", "[::1]:8080")),
        *(
            (host, False)
            for host in ("localhost.example.org", "127.0.0.1.example.org", "192.0.2.1")
        ),
    ],
)
def test_only_loopback_needs_no_leave(host, is_local):
    assert LanguageModel(f"http://{host}/v1", "m").is_local == is_local


def test_a_large_taxonomy_and_a_long_text_fit_a_small_context():
    taxonomy = as_taxonomy(
        [f"Group {n % 50} > Kind number {n}: what it holds" for n in range(5000)]
    )
    ranked = [id for id in reversed(taxonomy.ids) if taxonomy.parent[id]]
    asked = answering.question(Document("a", "", "长文本 words. " * 50_000), ranked, taxonomy)
    assert asked.tokens <= PROMPT_TOKENS
    assert list(asked.choices.values()) == ranked[: len(asked.choices)][::-1] and asked.choices


def test_the_table_of_the_prompt_reads_back_when_it_is_filled_in():
    file = write(
        "t.csv",
        'path,description,examples\nA > C* | _x_,"Mine, <b>",one \\| two|three\nA > Dogs,,\n',
    )
    before = read_taxonomy(file)
    table = (
        describing.prompt(before)
        .split("\n\n")[-1]
        .replace("Dogs |  |  |", "Dogs | Pets | Woof.<br>Sit! |")
    )
    after = read_taxonomy(
        write("reply.md", f"Here it is:\n\n```markdown\n{table}\n```\nAnything else?")
    )
    assert after["A > C* | _x_"] == before["A > C* | _x_"]
    assert (after["A > Dogs"].description, after["A > Dogs"].examples) == (
        "Pets",
        ("Woof.", "Sit!"),
    )


def test_the_prompt_needs_no_server(cli, folder):
    assert "| Science > Space |" in cli("describe", "--prompt", ROOT / "examples/topics.txt").stdout
    assert not (folder / ".graphcat").exists()
