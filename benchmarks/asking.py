"""What `ask` adds on the nine described sets, through a workspace and real requests.

Gold labels stand in for the model: a server on loopback gives them for 85% of the documents, and
for the rest a wrong category at random. `--llm` adds a real model, on one set.
"""

import json
import random
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import sets
from harness import arguments, table, with_mean, workspace

from graphcat import LanguageModel, Workspace
from graphcat.text.cleaning import own_text

_OPENING = 600  # characters by which a document is known again


@contextmanager
def answerer(records, gold, rate):
    """With no `rate`, it picks any category."""
    openings = (own_text(r.get("title", ""), r["text"])[:_OPENING] for r in records)
    labels = dict(zip(openings, gold, strict=True))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            schema = request["response_format"]["json_schema"]["schema"]["properties"]["categories"]
            text, offered = request["messages"][-1]["content"][:_OPENING], schema["items"]["enum"]
            draw, right = random.Random(text), [label for label in labels[text] if label in offered]
            wrong = [name for name in offered if not rate or name not in right]
            chosen = right[: schema["maxItems"]] if draw.random() < rate else [draw.choice(wrong)]
            message = {"content": json.dumps({"categories": chosen})}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *message):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield LanguageModel(f"http://127.0.0.1:{server.server_port}", f"right {rate:.0%}")
        server.shutdown()


class Trial:
    def __init__(self, api, data, name):
        self.api, self.task, self.records = api, sets.whole(data, name), sets.documents(data, name)
        api.query("MATCH (n) WHERE NOT n:Graphcat DETACH DELETE n", write=True)
        api.run(data / name / "described.csv", data / name / "documents.jsonl.gz", keywords=None)

    def accuracy(self):
        guess = {record["id"]: record["guess"] for record in self.api.export()}
        return self.task.accuracy([guess.get(record["id"]) for record in self.records])

    def after(self, model, *shares):
        """The accuracy after each share of the documents. The answers are then dropped."""
        found = []
        for share in shares:
            self.api.ask(model, int(share * len(self.records)))
            found.append(self.accuracy())
        self.api.drop_model_answers(model.name)
        return found

    def simulated(self, rate, *shares):
        with answerer(self.records, self.task.gold, rate) as model:
            return self.after(model, *shares)


def main():
    parser = arguments(__doc__, *sets.NINE)
    parser.add_argument("--llm", nargs=3, metavar=("URL", "MODEL", "SET"))
    given, rows, real = parser.parse_args(), [], []
    with workspace() as graphcat, Workspace(graphcat.home) as api:
        for name in given.only:
            trial = Trial(api, given.data, name)
            rows.append(
                [
                    name,
                    trial.accuracy(),
                    *trial.simulated(0.85, 0.1, 0.25),
                    *trial.simulated(0, 0.1),
                ]
            )
            if given.llm and name == given.llm[2]:
                real.append([name, rows[-1][1], *trial.after(LanguageModel(*given.llm[:2]), 0.1)])
    headings = [
        "Set",
        "Asking nothing",
        "85% right, a tenth",
        "85% right, a quarter",
        "At chance, a tenth",
    ]
    table("Top-1 accuracy on the whole set", headings, with_mean(rows))
    if real:
        table(given.llm[1], ["Set", "Asking nothing", "A tenth"], real)


if __name__ == "__main__":
    main()
