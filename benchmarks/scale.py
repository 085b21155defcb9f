"""Time, memory and disk at 100,000 documents, and with thousands of categories."""

import json
import random
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import sets
from harness import arguments, table, workspace

from graphcat import Workspace
from graphcat.store.statements import ready_queries


def server(graphcat):
    return psutil.Process(json.loads((graphcat.home / "neo4j" / "server.json").read_text())["pid"])


@contextmanager
def peak_memory(graphcat):
    """The most that graphcat, Neo4j and its supervisor held together, sampled twice a second."""
    java, done, peak = server(graphcat), threading.Event(), [0]

    def watch():
        while not done.wait(0.5):
            with suppress(psutil.Error):
                processes = {java, java.parent(), *psutil.Process().children()}
                peak[0] = max(peak[0], sum(process.memory_info().rss for process in processes))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    done.set()


def measured_run(graphcat, taxonomy, articles):
    file = sets.write_lines(graphcat.folder / "articles.jsonl", articles)
    with peak_memory(graphcat) as peak:
        seconds = graphcat("run", taxonomy, file)
    disk = sum(path.stat().st_size for path in graphcat.home.rglob("*") if path.is_file())
    row = [
        f"{len(articles):,}",
        taxonomy.name,
        round(seconds),
        f"{peak[0] / 1e9:.2f}",
        f"{disk / 1e9:.2f}",
    ]
    table("Run", ["Documents", "Taxonomy", "Seconds", "Peak memory, GB", "Disk, GB"], [row])


def warm(graphcat, taxonomy, more):
    file = sets.write_lines(graphcat.folder / "more.jsonl", more)
    yield "`run --new` with 100 more", graphcat("run", "--new", taxonomy, file)
    tops = [row["path"] for row in graphcat.rows("query", "counts") if " > " not in row["path"]]
    values = {
        "category": tops[0],
        "other": tops[1],
        "id": more[0]["id"],
        "text": "river",
        "keyword": "river",
    }
    with Workspace(graphcat.home) as api:
        for name, query in ready_queries().items():
            given = {key: value for key, value in values.items() if key in query.parameters}
            api.query(name, given)
            started = time.perf_counter()
            api.query(name, given)
            yield f"Query `{name}`, second call", time.perf_counter() - started
    yield "`status`", graphcat("status")
    yield "`suggest --text`", graphcat("suggest", "--text", "The river floods in spring.")
    yield "`report`", graphcat("report")
    for name in ("tagged.csv", "tagged.xlsx", "tagged.parquet"):
        yield f"`export --original -o {name}`", graphcat("export", "--original", "-o", name)
    graphcat("query", "--write", "MATCH (d:Document) SET d.seen = true")  # work to recover
    java = server(graphcat)
    java.kill()
    psutil.wait_procs([java], 10)
    yield "`status` after Neo4j is killed", graphcat("status")


def main():
    given = arguments(__doc__, "10000", "100000", "categories").parse_args()
    taxonomies = given.data.parent / "taxonomies"
    iab = taxonomies / "iab-content-3.1.tsv"
    articles = [a for f in sorted((given.data / "wikipedia").iterdir()) for a in sets.read_lines(f)]
    random.Random(0).shuffle(articles)
    for part in given.only:
        with workspace() as graphcat:
            if part == "categories":
                measured_run(graphcat, taxonomies / "google-products.txt", articles[:5000])
                times = [("`report`", graphcat("report"))]
            else:
                measured_run(graphcat, iab, articles[: int(part)])
                times = list(warm(graphcat, iab, articles[-100:]))
            table("Then", ["Job", "Seconds"], [(job, f"{seconds:.2f}") for job, seconds in times])


if __name__ == "__main__":
    main()
