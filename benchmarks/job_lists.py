"""What `jobs.py` times. Each list leaves the workspace fit for the next."""

import io
import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import sets

from graphcat import LanguageModel, Tagger, Workspace
from graphcat.documents.archives import UNPACKED
from graphcat.documents.uploads import Upload

WORD, OTHER = "water", ["Science", "Sport", "Money"]


@dataclass
class Scene:
    graphcat: object
    api: Workspace
    taxonomy: Path
    file: Path
    texts: list[str]
    ids: list[str]
    leaves: list[str]  # the largest first

    @classmethod
    def of(cls, graphcat, api, pile, size, file):
        taxonomy, largest = api.taxonomy(), sorted(api.categories(), key=lambda c: -c["documents"])
        leaves = [c["path"] for c in largest if not taxonomy.children[c["id"]]]
        texts = [record["text"] for record in pile.records[:size]]
        return cls(graphcat, api, pile.taxonomy, file, texts, api.document_ids()[:20], leaves)

    def new_text(self):
        return f"{self.texts[0]} And {time.time_ns()} more."

    def saved(self, name, content):
        path = self.graphcat.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
        return path

    def labels(self):
        rows = [{"id": id, "labels": self.leaves[:1]} for id in self.ids[10:]]
        return sets.write_lines(self.graphcat.folder / "labels.jsonl", rows)


def _filled(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        return {name: _filled(part) for name, part in schema["properties"].items()}
    if schema.get("type") == "array":
        return [_filled(schema["items"])] * max(1, schema.get("minItems", 1))
    return "Some words that say what it is about."


@contextmanager
def instant_model():
    """A language model that takes no time, so that only graphcat's own is measured."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            content = json.dumps(_filled(request["response_format"]["json_schema"]["schema"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

        def log_message(self, *message):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield LanguageModel(f"http://127.0.0.1:{server.server_port}", "instant")
        server.shutdown()


def methods(clock, scene):
    api, id, leaf = scene.api, scene.ids[0], scene.leaves[0]

    def call(timing, name, *given, **options):
        return timing(name, partial(getattr(api, name.split(", ")[0]), *given, **options))

    once, twice = partial(call, clock.once), partial(call, clock.twice)
    once("warm")
    once("warm_page")
    for name in (
        *("create", "opener", "tree", "taxonomies", "taxonomy", "taxonomy_name", "categories"),
        *("is_ingesting", "documents", "document_ids", "column_names", "options", "tagger"),
        *("classify_command", "can_suggest", "keywords", "corrections", "standing", "estimate"),
        *("export", "export_rows", "columns", "counts", "report", "overview", "status", "outline"),
        *("label_prefix", "browse", "db_status", "model_answers", "proposals"),
    ):
        twice(name)
    for name, *given in (
        *(("document", id), ("marked", id), ("explain", id), ("search", WORD), ("embed", WORD)),
        *(("rank", scene.texts[:1]), ("quotes", leaf), ("portrait", leaf), ("query", "counts")),
        *(("query_text", "counts"), ("check_output", "none.csv"), ("evaluate", scene.labels())),
        ("read_taxonomy", "\n".join(OTHER)),
    ):
        twice(name, *given)
    twice("suggest", text=scene.new_text())
    twice("write_export", io.BytesIO(), format="csv")
    twice("write_review", twice("review"), io.BytesIO(), format="csv")
    question = once("next_question", "a").question
    once("claim", "a", question.id)
    once("answer", question.id, question.hash, [leaf])
    once("correct", id, leaf)
    once("correct_many", scene.ids[:10], leaf)
    once("correct_from", scene.labels())
    api.correct_many(scene.ids[10:], undo=True)  # or there would be nothing left to evaluate
    once("learn")
    ids = once("add_documents", [{"text": scene.new_text(), "fields": {"year": 2020}}]).ids
    ids += once("add_answered", [scene.new_text()], [leaf])
    twice("column_values", "year")
    upload = Upload(scene.saved(f"{UNPACKED}a/b/one.txt", scene.new_text()).parent)
    twice("preview_upload", upload)
    once("ingest_upload", upload)
    once("classify, new", new=True)
    once("remove", *ids, "one.txt")
    once("ingest, unchanged", scene.file)
    once("classify, after a removal")
    once("run, unchanged", scene.taxonomy, scene.file)
    clock.once("edit, rename", lambda: api.edit().rename(leaf, "Renamed"))
    once("add_taxonomy", scene.taxonomy, revert=True)
    with instant_model() as model:
        once("describe", model, scene.saved("few.txt", "\n".join(OTHER)))
        once("ask, 20", model, 20)
        once("drop_model_answers", model.name)
    if once("discover").proposals:
        api.edit().remove(*once("accept", 1))
    once("put_taxonomy", "other", OTHER)
    once("remove_taxonomy", "other")
    once("close")
    api.classify()


def tagger(clock, scene):
    texts, file = scene.texts, scene.graphcat.folder / "tagger"
    fitted = clock.once("fit", partial(Tagger(scene.taxonomy).fit, texts))
    for name in ("predict", "predict_proba", "tag", "review"):
        clock.once(name, partial(getattr(fitted, name), texts))
    clock.once("score", partial(fitted.score, texts, [scene.leaves[0]] * len(texts)))
    clock.twice("explain", partial(fitted.explain, texts[0]))
    clock.once("teach", partial(fitted.teach, texts[:1], scene.leaves[:1]))
    clock.once("save", partial(fitted.save, file))
    clock.once("load", partial(Tagger.load, file))


def routes(clock, scene, service):
    id, leaf, text = scene.ids[0], scene.leaves[0], scene.new_text()

    def send(route, inside="", **given):
        """Waits for any job that it starts."""
        method, path = route.split()
        path = path.replace("{id}", inside).replace("{project_id}", service.taxonomy)
        reply = service.client.request(method, service.address + path, **given)
        is_json = reply.content and reply.headers.get("content-type", "").endswith("json")
        found = reply.json() if is_json else None
        if reply.is_error:
            raise RuntimeError(f"{route}: {found}")
        while reply.status_code == 202 and found["state"] in ("waiting", "running"):
            time.sleep(0.02)
            found = service("GET", f"/jobs/{found['id']}")
        return found

    def once(route, inside="", **given):
        return clock.once(route, partial(send, route, inside, **given))

    def get(path, inside="", **parameters):
        return clock.twice(f"GET {path}", partial(send, f"GET {path}", inside, params=parameters))

    for path in (
        *("counts", "overview", "report", "health", "workspace", "status", "jobs", "corrections"),
        *("documents", "documents/ids", "documents/columns", "review", "review/standing", "export"),
        *("taxonomies", "taxonomies/download", "categories", "categories/tree", "proposals"),
    ):
        get(f"/api/{path}")
    for path in ("", "projects", "vocabs", "projects/{project_id}"):
        get(f"/v1/{path}")
    get("/api/quotes", category=leaf)
    get("/api/overview/portrait", category=leaf)
    get("/api/documents/one", id=id)
    get("/api/documents/explanation", id=id)
    get("/api/search", q=WORD)
    once("POST /api/suggest", json={"text": text})
    once("POST /v1/projects/{project_id}/suggest", data={"text": text})
    once("POST /v1/projects/{project_id}/suggest-batch", json={"documents": [{"text": text}]})
    once("POST /v1/detect-language", json={"text": text, "languages": ["en"]})
    question = once("POST /api/review/next", json={"window": "a"})["question"]
    once("PUT /api/review/claim", json={"window": "a", "id": question["id"]})
    answer = {"id": question["id"], "hash": question["hash"], "categories": [leaf]}
    once("POST /api/review/answer", json=answer)
    once("POST /api/corrections", json={"ids": [id], "replace": scene.leaves[1:2]})
    get("/api/jobs/{id}", once("POST /api/learn")["id"])
    more = [{"id": name, "text": text + name, "fields": {"year": 2020}} for name in "ab"]
    once("POST /api/documents", json={"documents": more})
    get("/api/documents/values", column="year")
    once("DELETE /api/documents", params={"id": "a"})
    once("POST /api/documents/remove", json={"ids": ["b"]})
    once("POST /api/classify", json={})
    subjects = [{"uri": service.categories[-1]}]
    once("POST /v1/projects/{project_id}/learn", json=[{"text": text, "subjects": subjects}])
    upload = once("POST /api/uploads")["id"]
    once("PUT /api/uploads/{id}", upload, params={"name": "two.txt"}, content=scene.new_text())
    once("POST /api/preview/documents", json={"upload": upload})
    once("POST /api/preview/topics", json={"text": "\n".join(OTHER)})
    once("POST /api/start", json={"documents": [{"upload": upload}]})
    once("DELETE /api/uploads/{id}", send("POST /api/uploads")["id"])
    if once("POST /api/proposals")["result"]["proposals"]:
        once("POST /api/proposals/accept", json={"numbers": [1]})
    other = {"taxonomy": "other"}
    once("PUT /api/taxonomies", params=other, json={"paths": OTHER})
    for edit, body in {
        "add": {"name": "Art"},
        "describe": {"category": "Art", "description": "Painting"},
        "rename": {"category": "Art", "name": "Arts"},
        "move": {"category": "Arts", "parent": "Sport"},
        "merge": {"category": "Arts", "into": "Money"},
        "remove": {"category": "Science"},
    }.items():
        once(f"POST /api/categories/{edit}", params=other, json=body)
    once("DELETE /api/taxonomies", params=other)
    send("POST /api/classify", json={})


def commands(clock, scene):
    id, leaf = scene.ids[0], scene.leaves[0]

    def call(timing, name, *given):
        timing(name, partial(scene.graphcat, *name.split(", ")[0].split(), *given))

    once, twice = partial(call, clock.once), partial(call, clock.twice)
    for name, *given in (
        *(("status",), ("taxonomy list",), ("taxonomy show",), ("keywords",), ("export",)),
        *(("review",), ("report",), ("db status",), ("explain", id), ("search", WORD)),
        *(("quotes", leaf), ("query", "counts"), ("browse", "--no-open")),
        *(("suggest", "--text", scene.texts[0][:2000]), ("inspect", scene.file)),
        ("evaluate", scene.labels()),
    ):
        twice(name, *given)
    once("correct", id, scene.leaves[2])
    once("classify, after an answer")
    once("ingest, one more", one := scene.saved("three.txt", scene.new_text()))
    once("classify, new", "--new")
    once("remove", one.name)
    once("discover")
    with instant_model() as model:
        flags = "--llm", model.url, "--llm-model", model.name
        once("describe", scene.saved("few.txt", "\n".join(OTHER)), "-o", "described.csv", *flags)
        once("ask, 20", "--limit", 20, *flags)
    once("taxonomy add", scene.saved("other.txt", "\n".join(OTHER)))
    once("taxonomy rename", "Money", "Cash", "--taxonomy", "other")
    once("taxonomy merge", "Cash", "Sport", "--taxonomy", "other")
    once("taxonomy remove", "other")


def server(clock, scene):
    """`Workspace.db_dump` and the like do the same work."""
    for name, *given in (
        *(("db stop",), ("db start",), ("db dump", "dump"), ("db restore", "dump", "--force")),
        *(("db purge",), ("db clear", "--yes")),
    ):
        clock.once(name, partial(scene.graphcat, *name.split(), *given))
