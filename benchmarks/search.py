"""`search` on a large workspace: its time, and how many of the exact ten nearest it finds."""

import time
from pathlib import Path
from statistics import fmean, median

import sets
from harness import arguments, table

from graphcat import Workspace

EXACT = """
MATCH (d:Document) WHERE $ids IS NULL OR d.id IN $ids
RETURN d.id AS id ORDER BY vector.similarity.cosine(d.embedding, $vector) DESC, id LIMIT 10
"""
BUILT = "CALL db.awaitIndex('graphcat_meaning', 7200)"


def measured(api, texts, exactly, **options):
    """The median and the longest time. The exact answer is computed only for the first few."""
    where, seconds, found = options.get("where"), [], []
    ids = api.document_ids(where=where) if where else None
    for text in texts[-10:]:
        api.search(text, **options)
    for number, text in enumerate(texts[:-10]):
        started = time.perf_counter()
        hits = api.search(text, **options)
        seconds.append(time.perf_counter() - started)
        if number < exactly:
            exact = api.query(EXACT, {"ids": ids, "vector": api.embed(text)})
            found.append(len({hit["id"] for hit in hits} & {row["id"] for row in exact}))
    return f"{len(ids):,}" if ids else "All", median(seconds), max(seconds), f"{fmean(found):.1f}"


def main():
    parser = arguments(__doc__)
    parser.add_argument("home", type=Path, help="a workspace that has been classified")
    given = parser.parse_args()
    headlines = [record["title"] for record in sets.documents(given.data, "agnews")[:60]]
    words = [" ".join(text.split()[:2]) for text in headlines]
    with Workspace(given.home) as api:
        api.search("index")
        api.query(BUILT)
        counts = [row for row in api.query("counts") if " > " not in row["path"]]
        wide, narrow = ([f"tag={row['path']}"] for row in (counts[0], counts[-1]))
        rows = [
            ["Headlines", *measured(api, headlines, 20)],
            ["Two words", *measured(api, words, 20)],
            ["Two words, `--by meaning`", *measured(api, words, 20, by="meaning")],
            ["Headlines, in the largest branch", *measured(api, headlines, 5, where=wide)],
            ["Headlines, in a small branch", *measured(api, headlines, 5, where=narrow)],
        ]
    table("Search", ["Queries", "Documents", "Median, s", "Longest, s", "Of the exact ten"], rows)


if __name__ == "__main__":
    main()
