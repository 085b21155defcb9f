"""Kills at random moments lose nothing."""

import os
import random
import signal
import subprocess
import sys
import threading
import time

import pytest
from conftest import graph_of, own_server

from graphcat import Progress, Workspace
from graphcat.store.lease import LEARNING, lease

# Small batches, so that kills fall between and within many transactions.
SMALL_BATCHES = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell passes on "ignore"
from graphcat.cli.main import main
from graphcat import batches, tagger
from graphcat.workspace import embeddings, ingest, keywords, tagging
batches.BATCH = embeddings._AT_ONCE = keywords._AT_ONCE = 10
tagger._CELLS = 250
print("loaded", flush=True)
main()
"""
HALF_TAGGED = """
MATCH (d:Document) WHERE NOT EXISTS { (d)-[:ABOUT]->() }
WITH d, COUNT { (d)-[:GUESS]->() } AS guesses, [(d)-[t:TAGGED]->() | t.rank] AS ranks
WHERE guesses <> size(coalesce(d.gc_scored, [])) OR any(rank IN ranks WHERE rank > size(ranks))
   OR (size(ranks) = 0 AND any(mark IN d.gc_scored WHERE NOT mark ENDS WITH '(untagged)'))
RETURN d.id
"""
COMMANDS = [["ingest", "examples/articles.csv"], ["classify"]]


def start(*words):
    process = subprocess.Popen(
        [sys.executable, "-c", SMALL_BATCHES, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    process.stdout.readline()
    return process


@pytest.mark.parametrize(
    ("least", "of_the_server", "flags"),
    [(6, (5,), []), pytest.param(20, (8, 17), ["--cluster", "local"], marks=pytest.mark.slow)],
    ids=["six", "twenty, with workers"],
)
def test_kills_then_the_graph_of_an_undisturbed_run(folder, least, of_the_server, flags):
    chance = random.Random(0)
    with own_server(folder / ".graphcat") as server, Workspace() as ws:

        def reset():
            ws.query("MATCH (n) WHERE NOT n:Graphcat DETACH DELETE n", write=True)
            ws.add_taxonomy("examples/topics.txt")

        def answer():
            ws.correct_many(["a1", "a2", "a3"], "Space")

        def finish(words):
            ws.classify() if words == ["classify"] else (ws.ingest(words[1]), answer())

        ws.run("examples/topics.txt", "examples/articles.csv")
        answer()
        ws.classify()
        expected, answers, seconds, kills = graph_of(ws), ws.corrections(), [], 0
        reset()
        for words in COMMANDS:
            process, began = start(*words, *flags), time.monotonic()
            process.communicate()
            seconds.append(time.monotonic() - began)
            finish(words)
        assert graph_of(ws) == expected
        while kills < least:
            reset()
            for words, usual in zip(COMMANDS, seconds, strict=True):
                for _ in range(3):
                    process = start(*words, *flags)
                    time.sleep(chance.uniform(0.1, 0.9 if flags else 0.7) * usual)
                    if process.poll() is not None:
                        break
                    kills += 1
                    (server.kill if kills in of_the_server else process.kill)()
                    assert "Traceback" not in process.communicate()[1]
                    status = ws.status()
                    assert ws.query(HALF_TAGGED) == []
                    if words == ["classify"]:
                        assert status.documents == 100  # as the ingest reported
                        assert ws.corrections() == answers
                        assert status.unfinished or not status.taxonomies[0]["unscored"]
                    elif 0 < status.documents < 100:
                        assert "ingest" in status.unfinished[0]
                finish(words)
            assert graph_of(ws) == expected and ws.status().unfinished == []


def test_a_second_classify_waits_and_names_the_holder(tagged, db):
    class Listening(Progress):
        def note(self, message):
            notes.append(message)
            waiting.set()

    notes, waiting, done = [], threading.Event(), []
    with Workspace(progress=Listening()) as second:
        thread = threading.Thread(target=lambda: done.append(second.classify(method="flat")))
        with lease(db, "classify", Progress()):
            thread.start()
            assert waiting.wait(60) and not done
        thread.join()
    assert f"process {os.getpid()}" in notes[0] and done[0].scored == 100


def test_a_killed_holder_on_another_machine_blocks_only_until_its_lease_ends(tagged, db):
    db.write("set_lease", job=LEARNING, holder='["classify", "elsewhere", 1, "x"]', millis=1500)
    assert "elsewhere" in tagged.status().running
    assert tagged.classify(method="flat").scored == 100


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_with_one_line(tagged, db):
    with lease(db, "classify", Progress()):
        process = start("classify")
        assert "Waiting" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 130 and line.startswith("Interrupted")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_a_long_query(tagged):
    process = start(
        "query", "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(b)"
    )
    try:
        while not tagged.query("SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND range'"):
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].startswith("Interrupted")
    finally:
        process.kill()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_ends_with_one_line(tagged, cli):
    (line,) = cli("export", "--format", "csv", "-o", "/dev/full", code=1).stderr.splitlines()
    assert "disk is full" in line
