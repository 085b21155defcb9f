"""Wall-clock times of whole commands, beside peers on the same machine."""

import random
import sys
import time
from contextlib import contextmanager
from statistics import median
from textwrap import wrap

import sets
from fpdf import FPDF
from harness import arguments, table, timed, workspace

from graphcat import Progress, Workspace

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


class Stopwatch(Progress):
    def __init__(self):
        self.seconds = {}

    @contextmanager
    def step(self, label, total=None):
        started = time.perf_counter()
        yield lambda done: None
        self.seconds[label] = time.perf_counter() - started


def quick(graphcat, *words):
    return median(graphcat(*words) for _ in range(5))


def papers(taxonomy, documents):
    with workspace() as graphcat:
        graphcat("taxonomy", "add", taxonomy)
        flat = graphcat("ingest", documents) + graphcat(
            "classify", "--method", "flat", "--no-keywords"
        )
        yield "`ingest` and `classify --method flat --no-keywords`", flat
        steps = Stopwatch()
        with Workspace(graphcat.home, progress=steps) as api:
            started = time.perf_counter()
            api.keywords()
            seconds = time.perf_counter() - started
        yield "Keyword graph on its own", seconds
        # Every method reads and counts the words, with or without keywords.
        yield "Of that, the keyword step with its writes", seconds - steps.seconds["Counting words"]


def default_run(taxonomy, documents, peer):
    with workspace() as graphcat:
        yield "`run`", graphcat("run", taxonomy, documents)
        yield "`run` again", graphcat("run", taxonomy, documents)
        yield "`suggest --text`", quick(graphcat, "suggest", "--text", "The shuttle is in orbit.")
        yield "`status`", quick(graphcat, "status")
        yield "`--help`", quick(graphcat, "--help")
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
        print(
            "Its progress:",
            *[line for line in graphcat.last.stderr.split("\n") if "remaining" in line][:3],
            sep="\n  ",
        )
        yield "Peer: PDFium extracting their text", timed([sys.executable, "-c", PDFIUM, folder])[0]


def main():
    parser = arguments(__doc__, "papers", "run", "pdfs")
    parser.add_argument(
        "--peer", metavar="PYTHON", help="an interpreter with sentence-transformers"
    )
    given = parser.parse_args()
    folder = given.data / "newsgroups"
    files = folder / "taxonomy.txt", folder / "documents.jsonl.gz"
    parts = {
        "papers": papers(*files),
        "run": default_run(*files, given.peer),
        "pdfs": pdfs(given.data, given.data.parent / "taxonomies" / "iab-content-3.1.tsv"),
    }
    rows = [(job, f"{seconds:.2f}") for part in given.only for job, seconds in parts[part]]
    table("Speed", ["Job", "Seconds"], rows)


if __name__ == "__main__":
    main()
