import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from conftest import graph_of, tags_of, texts, write

from graphcat import Columns, Workspace
from graphcat.errors import InputError, WouldLoseWork


def test_running_twice_changes_nothing(tagged):
    before = graph_of(tagged)
    changes, ingested, classified = tagged.run("examples/topics.txt", "examples/articles.csv")
    assert (changes.any, ingested.unchanged, classified.scored) == (False, 100, 0)
    assert graph_of(tagged) == before


def test_next_weeks_export_updates_the_same_ids(ws):
    ws.ingest(
        write(
            "week1.csv",
            "id,text,state,old\n1,Refund my invoice,open,x\n2,Reset my password,open,x\n",
        )
    )
    done = ws.ingest(
        write("week2.csv", "id,text,state\n1,Refund my invoice,closed\n3,Printer jam,open\n")
    )
    assert (done.new, done.changed, done.unchanged) == (1, 1, 0)
    assert ws.query("MATCH (d:Document {id: '1'}) RETURN d.state AS s, d.old AS o") == [
        {"s": "closed", "o": "x"}
    ]


def test_unrelated_files_do_not_overwrite_each_other(ws):
    ws.ingest(texts("a.jsonl", **{"1": "Refund my invoice", "2": "Reset my password"}))
    other = texts("b.jsonl", **{"1": "Roast the potatoes", "2": "Prune roses early"})
    with pytest.raises(InputError, match=r"b\.jsonl.*a\.jsonl.*--id-prefix.*--replace"):
        ws.ingest(other)
    assert ws.ingest(other, columns=Columns(id_prefix="b")).new == 2
    assert ws.ingest(other, replace=True).changed == 2


def test_unrelated_taxonomies_of_one_name_do_not_either(ws):
    ws.add_taxonomy(write("a/taxonomy.txt", "Cats\nDogs\n"))
    with pytest.raises(InputError, match=r"b/taxonomy\.txt.*a/taxonomy\.txt.*--name.*--replace"):
        ws.add_taxonomy(write("b/taxonomy.txt", "Tea\nCoffee\n"))


def test_a_folder_skips_and_lists_what_it_cannot_read(ws, cli):
    write("in/deep/er/one.txt", "Rockets"), write("in/song.mp3", b"x"), write("in/.hidden", "x")
    result = cli("ingest", "in", code=3)
    assert "song.mp3: unsupported" in result.stderr and ".hidden" not in result.stderr
    assert ws.query("MATCH (d:Document) RETURN d.id AS id") == [{"id": "in/deep/er/one.txt"}]


@pytest.mark.parametrize(
    "given", ['{"id": "s", "text": "Rockets"}\n', "id,text\ns,Rockets\n", "Rockets"]
)
def test_standard_input(ws, cli, given):
    cli("ingest", "-", input=given)
    assert ws.query("MATCH (d:Document) RETURN d.text AS text") == [{"text": "Rockets"}]


def test_sync_removes_only_what_has_gone_and_asks_about_corrections(ws):
    files = {
        name: write(f"in/{name}.txt", f"About {name}") for name in ("cats", "dogs", "mice", "owls")
    }
    ws.run(write("t.txt", "Cats\nDogs\n"), "in", write("inn/elsewhere.txt", "Cats"), method="flat")
    ws.correct("in/dogs.txt", "Dogs")
    files["dogs"].unlink(), files["mice"].unlink(), files["owls"].write_text("")
    with pytest.raises(WouldLoseWork, match=r"in/dogs\.txt"):
        ws.ingest("in", sync=True)
    assert ws.status().documents == 5
    assert ws.ingest("in", sync=True, confirm=lambda ids: True).removed == 2
    assert sorted(tags_of(ws)) == ["in/cats.txt", "in/owls.txt", "inn/elsewhere.txt"]


def test_columns_are_typed_in_cypher_and_narrow_exports(tagged):
    found = tagged.query(
        "MATCH (d:Document) WHERE d.date < date('2025-01-10') RETURN d.date AS day ORDER BY day"
    )
    assert found == [{"day": date(2025, 1, 7)}, {"day": date(2025, 1, 9)}]
    assert list(tags_of(tagged, where=["date>=2025-06", "Edition=WEB"])) == ["a98", "a99"]
    with pytest.raises(InputError, match="date, edition"):
        tagged.export(where=["year=1"])


def test_exported_csv_is_safe_in_a_spreadsheet(ws, cli):
    write(
        "d.jsonl", [{"id": "1", "title": "=1+1 cats", "text": "Cats é", "tags": "@mine", "n": -2}]
    )
    cli("run", write("t.txt", "Cats\n"), "d.jsonl", "--method", "flat", "-o", "out.csv")
    with open("out.csv", encoding="utf-8", newline="") as stream:
        header, row = csv.reader(stream)
    assert header[:5] == ["\ufeffid", "title", "column_tags", "n", "taxonomy"]
    assert row[:4] == ["1", "'=1+1 cats", "'@mine", "-2"]
    assert "input" in cli("export", "-o", "d.jsonl", code=1).stderr


def test_several_ingests_write_at_once(ws):
    def ingest(number):
        ids = [f"shared{i}" for i in range(100)] + [f"own{number}-{i}" for i in range(100)]
        with Workspace() as own:
            return own.ingest(texts(f"{number}.jsonl", **{id: f"text of {id}" for id in ids})).new

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(ingest, range(4))) == 500
    assert (ws.status().documents, ws.status().unfinished) == (500, [])
