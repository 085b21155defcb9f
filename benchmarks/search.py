"""`search` on a large workspace: its time, and how many of the exact ten nearest it finds."""

import time
from pathlib import Path
from statistics import fmean, median

import neo4j
import numpy as np
import sets
from harness import arguments, table
from threadpoolctl import threadpool_limits

from graphcat import Workspace

BUILT = "CALL db.awaitIndex('graphcat_meaning', 7200)"


def measured(api, vectors, texts, **options):
    """The median and the longest time, and how many of the exact ten are found."""
    ids, seconds, found = api.document_ids(where=options.get("where", ())), [], []
    allowed = np.array([vectors[id] for id in ids])
    for text in texts[-10:]:
        api.search(text, **options)
    for text in texts[:-10]:
        started = time.perf_counter()
        hits = api.search(text, **options)
        seconds.append(time.perf_counter() - started)
        cosines = allowed @ np.array(api.embed(text), np.float32)
        found.append(
            len({hit["id"] for hit in hits} & {ids[at] for at in (-cosines).argsort()[:10]})
        )
    return f"{len(ids):,}", median(seconds), max(seconds), f"{fmean(found):.1f}"


def stored_vectors(api):
    with (
        neo4j.GraphDatabase.driver(
            (address := api.db_status()).uri, auth=("neo4j", address.password)
        ) as driver,
        driver.session() as session,
    ):
        rows = session.run("MATCH (d:Document) RETURN d.id, d.embedding")
        return {id: np.array(vector, np.float32) for id, vector in rows}


def main():
    parser = arguments(__doc__)
    parser.add_argument("home", type=Path, help="a workspace that has been classified")
    given = parser.parse_args()
    threadpool_limits(1, "blas")  # idle threads of the exact answer would slow the next search
    headlines = [record["title"] for record in sets.documents(given.data, "agnews")[:60]]
    words = [" ".join(text.split()[:2]) for text in headlines]
    with Workspace(given.home) as api:
        api.search("index")
        api.query(BUILT)
        vectors = stored_vectors(api)
        counts = [row for row in api.query("counts") if " > " not in row["path"]]
        wide, narrow = ([f"tag={row['path']}"] for row in (counts[0], counts[-1]))
        rows = [
            ["Headlines", *measured(api, vectors, headlines)],
            ["Two words", *measured(api, vectors, words)],
            ["Two words, `--by meaning`", *measured(api, vectors, words, by="meaning")],
            ["Headlines, in the largest branch", *measured(api, vectors, headlines, where=wide)],
            ["Headlines, in a small branch", *measured(api, vectors, headlines, where=narrow)],
        ]
    table("Search", ["Queries", "Documents", "Median, s", "Longest, s", "Of the exact ten"], rows)


if __name__ == "__main__":
    main()
