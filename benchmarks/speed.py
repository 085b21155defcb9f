"""Wall-clock times of whole commands, beside peers on the same machine."""

import random
import sys
from functools import partial
from statistics import median
from textwrap import wrap

import piles
import sets
from fpdf import FPDF
from harness import arguments, plain_script, seconds_of, table, timed, workspace

from graphcat import Workspace

SENTENCE_TRANSFORMERS = """
import gzip, json, sys, time
from sentence_transformers import SentenceTransformer
texts = [r.get("title", "") + "\\n" + r["text"] for r in map(json.loads, gzip.open(sys.argv[1]))]
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
started = time.perf_counter()
model.encode(texts)
print(time.perf_counter() - started)
"""
PDFIUM = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).iterdir():
    [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
"""
BERTOPIC = """
import json, sys, time
from bertopic import BERTopic
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
names = open(sys.argv[2]).read().splitlines()
for _ in range(2):  # the first fit also compiles UMAP
    started = time.perf_counter()
    model = "sentence-transformers/all-MiniLM-L6-v2"
    BERTopic(embedding_model=model, zeroshot_topic_list=names, zeroshot_min_similarity=0).fit(texts)
    print(time.perf_counter() - started)
"""
TAGGER = """
import json, sys, time
from graphcat import Tagger
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
for _ in range(2):
    started = time.perf_counter()
    Tagger(sys.argv[2]).fit(texts).tag(texts)
    print(time.perf_counter() - started)
"""
SIZE, REPEATS = 2000, 5


def everyday(data):
    """Each repeat does new work: another document, answer or threshold."""
    pile = piles.pile(data, "abstracts")
    paths, records = pile.taxonomy.read_text("utf-8").splitlines(), pile.records
    with workspace() as graphcat:
        file = pile.write(graphcat.folder, 0, SIZE)
        before, first = plain_script(file), graphcat("run", pile.taxonomy, file)
        plain = (before + plain_script(file)) / 2

        def one_more(n):
            return graphcat("run", pile.taxonomy, pile.write(graphcat.folder, 0, SIZE + n + 1))

        jobs = {
            "A full `run` with one more document": one_more,
            "`run` with nothing changed": lambda n: graphcat("run", pile.taxonomy, file),
            "`correct`, then `classify`": lambda n: (
                graphcat("correct", records[n]["id"], paths[n + 2]) + graphcat("classify")
            ),
            "`classify` with another `--min-confidence`": lambda n: graphcat(
                "classify", "--min-confidence", 0.3 + n / 10
            ),
            "`export`": lambda n: graphcat("export"),
            "`explain`": lambda n: graphcat("explain", records[n]["id"]),
        }
        times = {job: list(map(work, range(REPEATS))) for job, work in jobs.items()}
        with Workspace(graphcat.home) as api:
            api.warm()
            for name, key in (("a title", "title"), ("an abstract", "text")):
                times[f"A warm `Workspace.suggest`, for {name}"] = [
                    seconds_of(partial(api.suggest, text=record[key])) for record in records[-200:]
                ]
    times = {"Peer: the plain script": [plain], "The whole `run`": [first]} | times
    rows = [
        [job, *(f"{x:.3g}" for x in (found[0], median(found), median(found) / plain))]
        for job, found in times.items()
    ]
    table("2,000 abstracts", ["Job", "First, s", "Median, s", "Share of the peer's"], rows)
    return []


def short(data, peer):
    taxonomy = data / "banking77" / "taxonomy.txt"
    with workspace() as graphcat:
        file = sets.write_lines(graphcat.folder / "a.jsonl", sets.documents(data, "banking77"))
        yield "`run` on 2,000 short questions", graphcat("run", taxonomy, file)
        programs = {"`Tagger`, to fit and tag them": (sys.executable, TAGGER)}
        programs |= {"Peer: BERTopic's zero-shot mode": (peer, BERTOPIC)} if peer else {}
        for name, (python, script) in programs.items():
            whole, done = timed([python, "-c", script, file, taxonomy])
            first, second = map(float, done.stdout.split()[-2:])
            yield f"{name}, as a program of its own", whole - second
            yield f"{name}, after the imports", first
            yield f"{name}, a second time", second


def posts(data, peer):
    taxonomy, documents = (data / "newsgroups" / n for n in ("taxonomy.txt", "documents.jsonl.gz"))
    with workspace() as graphcat:
        yield "`run` on 5,000 posts", graphcat("run", taxonomy, documents)
    if peer:
        seconds = float(timed([peer, "-c", SENTENCE_TRANSFORMERS, documents])[1].stdout)
        yield "Peer: sentence-transformers' `encode` of the same texts", seconds


def write_pdfs(folder, articles):
    """300 files of 20 pages, each some 3,000 characters of Wikipedia under a running header."""
    texts = (article["text"].encode("ascii", "ignore").decode() for article in articles)
    long = [" ".join(text.split()) for text in texts if len(text) > 3000]
    folder.mkdir()
    for number in range(300):
        pdf = FPDF()
        pdf.set_font("Helvetica", size=9)
        for page, text in enumerate(random.Random(number).sample(long, 20), 1):
            pdf.add_page()
            for line, words in enumerate(
                [f"Report {number}, page {page}", *wrap(text[:3000], 110)]
            ):
                pdf.text(15, 15 + 6 * line, words)
        pdf.output(folder / f"report-{number}.pdf")


def pdfs(data, taxonomy):
    with workspace() as graphcat:
        folder = graphcat.folder / "pdfs"
        write_pdfs(folder, sets.read_lines(data / "wikipedia" / "simplewiki.jsonl.gz"))
        yield (
            f"`run` on 300 twenty-page PDFs, against `{taxonomy.name}`",
            graphcat("run", taxonomy, folder),
        )
        yield "Peer: PDFium extracting their text", timed([sys.executable, "-c", PDFIUM, folder])[0]


def main():
    parser = arguments(__doc__, "everyday", "short", "posts", "pdfs")
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has bertopic")
    given = parser.parse_args()
    parts = {
        "everyday": partial(everyday, given.data),
        "short": partial(short, given.data, given.peer),
        "posts": partial(posts, given.data, given.peer),
        "pdfs": partial(pdfs, given.data, given.data.parent / "taxonomies" / "iab-content-3.1.tsv"),
    }
    for part in given.only:
        if rows := [(job, f"{seconds:.1f}") for job, seconds in parts[part]()]:
            table(part, ["Job", "Seconds"], rows)


if __name__ == "__main__":
    main()
