"""Time, memory and disk up to a million documents, and with thousands of categories."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import piles
import psutil
from harness import arguments, seconds_of, table, workspace

from graphcat import Workspace
from graphcat.store.statements import ready_queries

PARTS = {
    "short-100000": ("short", 100_000),
    "short-1000000": ("short", 1_000_000),
    "articles-100000": ("articles", 100_000),
    "categories": ("articles", 5000),
}


@contextmanager
def peak_memory(graphcat):
    """The most that graphcat, Neo4j and its supervisor held together, sampled twice a second."""
    done, peak = threading.Event(), [0]

    def watch():
        while not done.wait(0.5):
            with suppress(psutil.Error, FileNotFoundError):  # the server may be yet to start
                java = graphcat.server()
                processes = {java, java.parent(), *psutil.Process().children()}
                peak[0] = max(peak[0], sum(process.memory_info().rss for process in processes))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


def measured_run(graphcat, title, pile, size):
    file = pile.write(graphcat.folder, 0, size)
    with peak_memory(graphcat) as peak:
        seconds = graphcat("run", pile.taxonomy, file)
    disk = 0
    for path in graphcat.home.rglob("*"):
        with suppress(FileNotFoundError):  # the vector index is being built
            disk += path.stat().st_size
    row = [round(seconds), f"{peak[0] / 1e9:.2f}", f"{disk / 1e9:.2f}"]
    table(title, ["Seconds", "Peak memory, GB", "Disk, GB"], [row])


def afterwards(graphcat, pile, size):
    """All of these share the cores with Neo4j's building of the vector index."""
    for start in (size, size + 100):
        file = pile.write(graphcat.folder, start, start + 100, f"from-{start}")
        yield "`run --new` with 100 more", graphcat("run", "--new", pile.taxonomy, file)
        yield "`status`", graphcat("status")
    yield "`suggest --text`", graphcat("suggest", "--text", "The river floods in spring.")


def queries(graphcat, pile, size):
    tops = [row["path"] for row in graphcat.rows("query", "counts") if " > " not in row["path"]]
    values = {"category": tops[0], "other": tops[1], "id": pile.records[0]["id"]}
    values |= {"text": "river", "keyword": "river"}
    with Workspace(graphcat.home) as api:
        for name, query in ready_queries().items():
            ask = partial(api.query, name, {k: values[k] for k in values if k in query.parameters})
            ask()
            yield f"Query `{name}`, second call", seconds_of(ask)


def recovery(graphcat, pile, size):
    graphcat("query", "--write", "MATCH (d:Document) WITH d LIMIT 100000 SET d.seen = true")
    java = graphcat.server()
    java.kill()
    psutil.wait_procs([java], 10)
    yield "`status` after Neo4j is killed", graphcat("status")


MORE = {"queries": queries, "recovery": recovery}


def main():
    parser = arguments(__doc__, *PARTS)
    parser.add_argument("--released", metavar="PYTHON", help="a Python that has graphcat 0.1.0")
    parser.add_argument("--then", nargs="*", choices=MORE, default=[])
    given = parser.parse_args()
    for part in given.only:
        kind, size = PARTS[part]
        pile = piles.pile(given.data, kind)
        if part == "categories":
            pile = replace(pile, taxonomy=pile.taxonomy.with_name("google-products.txt"))
        if given.released and part == "articles-100000":
            with workspace(given.released, started=False) as graphcat:
                measured_run(graphcat, f"{part}, version 0.1.0", pile, size)
        with workspace(started=False) as graphcat:
            measured_run(graphcat, part, pile, size)
            for jobs in (afterwards, *(MORE[name] for name in given.then)):
                rows = [(job, f"{seconds:.2f}") for job, seconds in jobs(graphcat, pile, size)]
                table("Then", ["Job", "Seconds"], rows)


if __name__ == "__main__":
    main()
