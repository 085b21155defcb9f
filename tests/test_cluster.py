"""Real Dask workers, each in a folder of its own, give the graph that one machine gives."""

import os
import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from conftest import articles, graph_of, write
from distributed import Client, LocalCluster
from fpdf import FPDF
from test_ocr import KETTLE, picture
from test_ocr import pdf as scanned

from graphcat import GraphcatError, Progress, Workspace, cluster
from graphcat.corpus import basis
from graphcat.documents import ocr
from graphcat.workspace import embeddings, keywords

TOPICS = "examples/topics.txt"
# Such a worker fails if it opens a file of the client's, or connects to Neo4j.
WORKER = """
import sys
from distributed.cli.dask_worker import main
def refuse(event, given):
    if event == "open" and str(given[0]).startswith({folders!r}) or event == "socket.connect" and {port} in given[1]:
        raise PermissionError(given)
sys.addaudithook(refuse)
main()
"""


@pytest.fixture
def remote(folder, login, tmp_path_factory):
    from huggingface_hub import constants

    script = WORKER.format(
        folders=(f"{folder}/", constants.HF_HUB_CACHE), port=login[0].rpartition(":")[2]
    )
    with LocalCluster(n_workers=0, dashboard_address="127.0.0.1:0") as scheduler:
        address, workers = scheduler.scheduler_address, []

        def add(count, prelude=""):
            for _ in range(count):
                own = tmp_path_factory.mktemp("worker")
                command = [sys.executable, "-c", prelude + script, address, "--no-nanny"]
                command += ["--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
                environment = {"PATH": os.environ["PATH"], "HOME": str(own), "TMPDIR": str(own)}
                workers.append(subprocess.Popen(command, cwd=own, env=environment))
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(len(workers), timeout=120)

        try:
            yield SimpleNamespace(address=address, workers=workers, add=add, stop=scheduler.close)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_workers_give_one_machines_graph_even_if_one_dies(ws, db, remote, monkeypatch):
    class Killing(Progress):
        def step(self, label, total=None):
            if label == "Embedding":
                threading.Timer(0.3, remote.workers[0].kill).start()
            return super().step(label, total)

        def note(self, message):
            notes.append(message)

    remote.add(2)
    monkeypatch.setattr(basis, "MOST", 60)  # so that workers count words too
    monkeypatch.setattr(basis, "FEWEST", 20)
    monkeypatch.setattr(embeddings, "_AT_ONCE", 10)
    monkeypatch.setattr(keywords, "_AT_ONCE", 25)
    pdf, notes = FPDF(), []
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.multi_cell(0, text=articles()[0]["text"] * 2)
    write("files/a.pdf", bytes(pdf.output()))
    write("files/broken.docx", b"PK\x03\x04 not whole")
    write("files/old.txt", "Le café de la gare était fermé, à côté du théâtre. " * 9, "cp1252")
    given = TOPICS, "examples/articles.csv", "files"

    def result(workspace):
        db.query("MATCH (n) DETACH DELETE n", {}, write=True)
        ingested = workspace.run(*given)[1]
        workspace.correct("a1", "Space")
        workspace.classify()
        return ingested, graph_of(workspace)

    expected = result(ws)
    assert expected[0].new == 102 and len(expected[0].skipped) == 1
    for name in ("workspace.scoring.taggings_of", "embedding.encoder.Encoder.documents"):
        monkeypatch.setattr(f"graphcat.{name}", lambda *_: pytest.fail("This is a worker's job."))
    monkeypatch.setattr("graphcat.documents.many.read_whole", None)
    monkeypatch.setattr("graphcat.keywords.extractor.KeywordExtractor.networks", None)
    with Workspace(cluster=remote.address, progress=Killing()) as spread:
        assert result(spread) == expected
        assert remote.workers[0].poll() is not None
        assert any("encoding" in note and "old.txt" in note for note in notes)
        assert spread.classify(method="sequence").scored == 102
        with monkeypatch.context() as patch:  # as if that worker had joined late
            patch.setattr(cluster, "_source_hash", lambda: "another")
            with pytest.raises(GraphcatError, match="this very version"):
                spread.classify(top=2)
        remote.workers[1].kill()
        monkeypatch.setattr(cluster, "PATIENCE", 0.5)
        with pytest.raises(GraphcatError, match="has no workers"):
            spread.classify(top=1)


@pytest.fixture
def connected(remote):
    remote.add(1)
    with closing(cluster.Cluster(remote.address, Progress())) as workers:
        assert workers.each(sorted, [2, 1]) == [1, 2]
        yield workers


def test_a_worker_reads_a_scan(remote, ws, monkeypatch):
    remote.add(1)
    monkeypatch.delattr(ocr, "_recognise")
    with Workspace(cluster=remote.address) as spread:
        spread.ingest(scanned(picture(KETTLE)))
    assert ws.query("MATCH (d:Document) RETURN d.text AS text")[0]["text"].startswith(KETTLE)


def test_a_late_worker_without_graphcat_drops_out_and_the_job_goes_on(remote, connected):
    remote.add(1, "import sys; sys.modules['graphcat'] = None")
    assert connected.each(sorted, list(range(1000))) == list(range(1000))
    remote.workers[1].wait(30)


def test_a_lost_scheduler_is_explained(remote, connected):
    def batches():
        yield None, [2, 1]
        remote.stop()
        yield from [(None, [2, 1])] * 5

    with pytest.raises(GraphcatError, match="run again"):
        list(connected.map(sorted, batches()))


def test_a_local_cluster_listens_on_loopback_and_admits_nobody_else():
    workers, known = cluster.Cluster("local", Progress()), set(psutil.Process().children(True))
    before = set(psutil.Process().net_connections())
    try:
        assert workers.each(sorted, [2, 1]) == [1, 2]
        started = set(psutil.Process().children(True)) - known
        sockets = {c for p in (psutil.Process(), *started) for c in p.net_connections()} - before
        assert {c.laddr.ip for c in sockets if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        with pytest.raises(OSError):
            Client(workers._client.scheduler.address.replace("tls:", "tcp:"), timeout=1)
    finally:
        workers.close()


def test_a_wrong_address_is_refused_before_anything_is_stored(db, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING", 0.3)
    for address in ("tcp://127.0.0.1:1", "nonsense://"):
        said = cli("run", TOPICS, "examples/articles.csv", "--cluster", address, code=1).stderr
        assert "Cannot reach a Dask scheduler" in said
    assert db.query("MATCH (n) RETURN n", {}, write=False) == []


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "--extra cluster" in cli("classify", "--cluster", "local", code=1).stderr
