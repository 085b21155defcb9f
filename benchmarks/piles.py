"""Unlabelled documents of several lengths, for timing."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import sets

KINDS = ("short", "abstracts", "articles", "long", "german")
_ARTICLES_A_FILE = 30


@dataclass
class Pile:
    taxonomy: Path
    records: list[dict]
    as_files: bool = False

    def write(self, folder, start, stop, name="documents"):
        """Writes these of its records, and gives the path to ingest."""
        if not self.as_files:
            return sets.write_lines(folder / f"{name}.jsonl", self.records[start:stop])
        (folder / name).mkdir(exist_ok=True)
        for record in self.records[start:stop]:
            (folder / name / f"{record['id']}.txt").write_text(record["text"], "utf-8")
        return folder / name


@cache
def _articles(data):
    found = [a for file in sorted((data / "wikipedia").iterdir()) for a in sets.read_lines(file)]
    random.Random(0).shuffle(found)
    return found


def pile(data, kind):
    iab = data.parent / "taxonomies" / "iab-content-3.1.tsv"
    if name := {"abstracts": "arxiv", "german": "gnad-de"}.get(kind):
        return Pile(data / name / "taxonomy.txt", sets.documents(data, name))
    articles = _articles(data)
    if kind == "articles":
        return Pile(iab, articles)
    if kind == "long":
        starts = range(0, len(articles), _ARTICLES_A_FILE)
        texts = (
            "\n\n".join(a["text"] for a in articles[at : at + _ARTICLES_A_FILE]) for at in starts
        )
        return Pile(iab, [{"id": f"f{n}", "text": text} for n, text in enumerate(texts)], True)
    found = (s for a in articles for s in re.split(r"(?<=[.!?])\s+|\n+", a["text"]))
    sentences = list(dict.fromkeys(s for s in found if 30 <= len(s) <= 300))
    random.Random(0).shuffle(sentences)
    return Pile(iab, [{"id": f"s{n}", "text": text} for n, text in enumerate(sentences)])
