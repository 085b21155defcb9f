"""The client against the real llama-server. Run with `-m servers`; see docs/contributing.md."""

import pytest
from conftest import tags_of, write
from smollm import llama_server

from graphcat import LanguageModel, Progress
from graphcat.llm import naming
from graphcat.llm.chat import Chat
from graphcat.taxonomy.reading import read_taxonomy

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def flags():
    with llama_server() as model:
        yield "--llm", model.url, "--llm-model", model.name


def test_its_answers_are_categories_and_are_found_too_weak(tagged, cli, flags):
    before = tags_of(tagged)
    assert "too weak" in cli("ask", "--limit", 30, *flags).stderr
    answers = tagged.model_answers()
    assert len(answers) == 30 and sum(not answer["failure"] for answer in answers) >= 25
    assert any(answer["categories"] for answer in answers) and tags_of(tagged) == before


def test_it_describes(ws, cli, flags):
    cli("describe", write("t.txt", "Cooking: my own\nFootball\n"), "-o", "d.csv", *flags)
    found = read_taxonomy("d.csv")
    assert found["Cooking"].description == "my own" and found["Football"].description
    assert found["Cooking"].examples and found["Football"].examples


def test_it_names_a_group(flags):
    chat = Chat(LanguageModel(*flags[1::2]), Progress())
    assert naming.name(chat, ["serve", "racket"], ["She won the second set."], ["Cooking"])
