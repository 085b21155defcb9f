"""The service: `suggest`, beside Annif's server; answers; the page; and many clients at once."""

import csv
import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import httpx2
import psutil
import sets
from harness import Scratch, arguments, table, timed, workspace
from playwright.sync_api import sync_playwright
from traffic import form_request, json_request, send

CLIENTS = 16
PARTS = ("check", "overview", "documents", "topics", "start")

# Notes when the page last changed or got a reply. Its polling for news does not count.
WATCH = """
const state = (window.watched = { last: 0, open: 0 }), plain = window.fetch;
const note = () => (state.last = performance.now());
new MutationObserver(() => requestAnimationFrame(note))
  .observe(document, { subtree: true, childList: true, characterData: true });
window.fetch = (address, ...rest) => {
  const isPoll = /api\\/(workspace|jobs)$/.test(address) && document.querySelector("nav a");
  if (isPoll) return plain(address, ...rest);
  state.open++;
  return plain(address, ...rest).finally(() => (state.open--, note()));
};
addEventListener("keydown", () => (state.pressed = note()), true);
"""
SETTLED = (
    "() => document.querySelector('nav a') && !watched.open "
    "&& performance.now() - watched.last > 700"
)


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Service:
    def __init__(self, process):
        self.process, self.link = psutil.Process(process.pid), process.stdout.readline().strip()
        self.address, self.token = self.link.split("/?token=")
        self.port = int(self.address.rpartition(":")[2])
        self.client = httpx2.Client(
            base_url=f"{self.address}/api",
            headers={"authorization": f"Bearer {self.token}"},
            timeout=300,
            trust_env=False,
        )
        outline = self("GET", "/workspace")
        (self.taxonomy,) = (found["name"] for found in outline["taxonomies"])
        self.categories = [category["id"] for category in self("GET", "/categories")]
        self.size = f"{outline['documents']:,} documents, {len(self.categories):,} categories"

    def __call__(self, method, path, body=None):
        return self.client.request(method, path, json=body).raise_for_status().json()

    def finish(self, job):
        while job["state"] in ("waiting", "running"):
            time.sleep(0.5)
            job = self("GET", f"/jobs/{job['id']}")
        return job


@contextmanager
def serving(graphcat):
    """A new process for each measure. The answers that it gave are taken back afterwards."""
    command = graphcat.command("serve", "--port", "0", "--no-open")
    with running(command, stdout=subprocess.PIPE, text=True) as process:
        service = Service(process)
        before = {row["id"] for row in service("GET", "/corrections")}
        yield service
        if ids := sorted({row["id"] for row in service("GET", "/corrections")} - before):
            service("POST", "/corrections", {"ids": ids, "undo": True})
            service.finish(service("POST", "/learn"))


def spread(seconds):
    return [f"{1000 * s:.1f}" for s in (median(seconds), quantiles(seconds, n=20)[-1])]


def suggest_requests(service, texts):
    return [json_request("/api/suggest", {"text": text}, service.token) for text in texts]


def suggest(service, given, texts):
    requests = suggest_requests(service, texts)
    (first,) = send(service.port, requests[:1], clients=1, count=1)
    seconds = send(service.port, requests[1:], clients=1, count=500)
    words = median(len(text.split()) for text in texts)
    table(
        f"`/api/suggest`, one client; {service.size}",
        ["Words, median", "First, ms", "Median, ms", "95th percentile, ms"],
        [[round(words), f"{1000 * first:.1f}", *spread(seconds)]],
    )


def rate_row(name, port, requests, seconds):
    send(port, requests, clients=CLIENTS, seconds=seconds / 4)  # every worker loads its model
    alone = send(port, requests, clients=1, count=200)
    started = time.perf_counter()
    together = send(port, requests, clients=CLIENTS, seconds=seconds)
    return [name, round(len(together) / (time.perf_counter() - started)), spread(alone)[0]]


def train_annif(program, folder, documents, task):
    uri = {path: f"http://example.org/{number}" for number, path in enumerate(task.paths)}
    (folder / "projects.cfg").write_text(
        "[tfidf]\nname=tfidf\nlanguage=en\nbackend=tfidf\nanalyzer=snowball(english)\nvocab=v\n"
    )
    with open(folder / "v.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("uri", "label_en"), *((u, path) for path, u in uri.items())])
    with open(folder / "train.tsv", "w", encoding="utf-8") as file:
        for document, labels in zip(documents, task.gold, strict=False):
            subjects = " ".join(f"<{uri[label]}>" for label in labels)
            file.write(f"{' '.join(whole_text(document).split())}\t{subjects}\n")
    timed([program, "load-vocab", "v", "v.csv"], cwd=folder)
    timed([program, "train", "tfidf", "train.tsv"], cwd=folder)


@contextmanager
def annif_server(program, folder, workers):
    """As Annif is run in production, with one thread of arithmetic a worker and no access log."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program.with_name("gunicorn"), "annif:create_app()", "--log-level=error"]
    command += [f"--bind=127.0.0.1:{port}", f"--workers={workers}", "--keep-alive=75"]
    command += ["--worker-class=uvicorn.workers.UvicornWorker", "--timeout=300"]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with running(command, cwd=folder, env=environment) as process:
        while process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        yield port


def rate(service, given, texts):
    def forms(project, token=""):
        return [form_request(f"/v1/projects/{project}/suggest", {"text": t}, token) for t in texts]

    ours = {
        "graphcat, `/api/suggest`": suggest_requests(service, texts),
        "graphcat, Annif's API": forms(service.taxonomy, service.token),
    }
    rows = [rate_row(name, service.port, asked, given.seconds) for name, asked in ours.items()]
    if given.annif:
        with tempfile.TemporaryDirectory() as folder:
            task = sets.whole(given.data, given.set)
            train_annif(given.annif, Path(folder), split(given)[0], task)
            for workers in given.annif_workers:
                with annif_server(given.annif, folder, workers) as port:
                    name = f"Annif, tfidf, workers: {workers}"
                    rows.append(rate_row(name, port, forms("tfidf"), given.seconds))
    headings = ["Server", f"Requests a second, {CLIENTS} clients", "Median of one client, ms"]
    table(f"Requests a second; {service.size}", headings, rows)


@contextmanager
def chromium(service):
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("GRAPHCAT_TEST_BROWSER", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        context = browser.new_context(viewport={"width": 1280, "height": 800})
        context.set_default_timeout(300_000)
        context.add_init_script(WATCH)
        context.request.get(service.link)  # only for the cookie
        yield context
        browser.close()


def settled(page, since="0"):
    """Seconds until the last change that was drawn, or the last reply."""
    page.wait_for_function(SETTLED, polling=100)
    if page.get_by_text("This cannot be shown").count():
        raise RuntimeError(page.inner_text("main"))
    return page.evaluate(f"() => watched.last - {since}") / 1000


def answers(service, given, texts):
    def next_question():
        return service("POST", "/review/next", {"window": "benchmark"})["question"]

    started, asked, by_api = time.perf_counter(), next_question(), []
    first = time.perf_counter() - started
    for _ in range(given.answers):
        started, chosen = time.perf_counter(), [choice["id"] for choice in asked["choices"][:1]]
        answer = {"id": asked["id"], "hash": asked["hash"], "categories": chosen}
        service("POST", "/review/answer", answer)
        asked = next_question()
        by_api.append(time.perf_counter() - started)
    with chromium(service) as browser:
        page, by_key = browser.new_page(), []
        page.goto(f"{service.address}/#/check")
        settled(page)
        for _ in range(given.answers // 4):
            with page.expect_response("**/api/review/answer*"):
                page.keyboard.press("1")
            by_key.append(settled(page, "watched.pressed"))
    table(
        f"From an answer to the next question; {service.size}; the first took {first:.2f} s",
        ["Measured", "Answers", "Median, ms", "95th percentile, ms"],
        [
            ["Through the API", len(by_api), *spread(by_api)],
            ["In Chromium, from the key", len(by_key), *spread(by_key)],
        ],
    )


def page(service, given, texts):
    """Each visit loads the whole page anew. The first also fills the service's caches."""
    rows = []
    with chromium(service) as browser:
        for part in PARTS:
            seconds = []
            for _ in range(4):
                with browser.new_page() as tab:
                    tab.goto(f"{service.address}/#/{part}")
                    seconds.append(settled(tab))
            rows.append([part.title(), f"{seconds[0]:.2f}", f"{median(seconds[1:]):.2f}"])
    table(f"The page; {service.size}", ["Part", "First visit, s", "Later, median, s"], rows)


def megabytes(processes):
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return round(total / 1e6)


def load(service, given, texts):
    """Each client tags texts, reads, and answers for documents of its own, with no pause."""
    ids = [row["id"] for row in service("GET", "/review?limit=400")]
    acknowledged, errors, times, done = {}, Counter(), {}, threading.Event()

    def client(number):
        draw = random.Random(number)
        while not done.is_set():
            id, category = draw.choice(ids[number::CLIENTS]), draw.choice(service.categories)
            (asked,) = draw.choices(
                [
                    ("POST", "/suggest", {"text": draw.choice(texts)}),
                    ("POST", "/corrections", {"ids": [id], "replace": [category]}),
                    ("GET", "/documents"),
                    ("GET", "/workspace"),
                ],
                [14, 2, 2, 2],
            )
            started = time.perf_counter()
            try:
                service(*asked)
            except httpx2.HTTPError as error:
                errors[f"{asked[1]}: {error}".splitlines()[0]] += 1
                acknowledged.pop(id if asked[1] == "/corrections" else None, None)
            else:
                times.setdefault(asked[1], []).append(time.perf_counter() - started)
                if asked[1] == "/corrections":
                    acknowledged[id] = [category]

    def classify():
        """Another number of pages makes each run learn afresh. It ends with the default."""
        runs = []
        while not done.is_set() or len(runs) % 2:
            runs.append(service.finish(service("POST", "/classify", {"pages": 19 + len(runs) % 2})))
        errors.update(f"classify: {job['error']}" for job in runs if job["error"])
        return len(runs)

    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        runs, clients, memory = pool.submit(classify), pool.map(client, range(CLIENTS)), []
        for tenth in range(1, 11):
            time.sleep(given.load_seconds / 10)
            held = megabytes([service.process]), megabytes(service.process.children())
            memory.append([round(tenth * given.load_seconds / 10), *held])
        done.set()
        list(clients)
    stored = {row["id"]: [c["id"] for c in row["about"]] for row in service("GET", "/corrections")}
    lost = sum(stored.get(id) != categories for id, categories in acknowledged.items())
    table(
        f"{CLIENTS} clients for {given.load_seconds} s, during `classify`; {service.size}",
        ["Requests", "Runs of `classify`", "Errors", "Documents answered", "Answers lost"],
        [[sum(map(len, times.values())), runs.result(), errors.total(), len(acknowledged), lost]],
    )
    rows = [[f"`{path}`", len(seconds), *spread(seconds)] for path, seconds in times.items()]
    table("Their requests", ["Route", "Requests", "Median, ms", "95th percentile, ms"], rows)
    table("Memory", ["Second", "The service, MB", "Its job, MB"], memory)
    if errors:
        table("Errors", ["Error", "Times"], errors.most_common())


MEASURES = {measure.__name__: measure for measure in (suggest, rate, answers, page, load)}


def whole_text(document):
    return f"{document.get('title', '')} {document['text']}".strip()


def split(given):
    """Documents to store, and texts to ask about. A stored text would be answered from memory."""
    documents = sets.documents(given.data, given.set)
    size = min(given.documents, len(documents) * 3 // 4)
    stored = {whole_text(document) for document in documents[:size]}
    return documents[:size], [t for t in map(whole_text, documents[size:]) if t not in stored]


@contextmanager
def prepared(given):
    if given.home:
        graphcat = Scratch(given.home.parent)
        graphcat.home = given.home
        yield graphcat
        return
    with workspace() as graphcat:
        file = sets.write_lines(graphcat.folder / "documents.jsonl", split(given)[0])
        graphcat("run", given.data / given.set / "taxonomy.txt", file)
        yield graphcat


def main():
    parser = arguments(__doc__, *MEASURES)
    add = parser.add_argument
    add("--set", default="agnews", help="the documents, and the texts that are asked about")
    add("--documents", type=int, default=2000, help="how many of them are stored")
    add("--home", type=lambda path: Path(path).resolve(), help="use a copy of a tagged workspace")
    add("--annif", type=lambda path: Path(path).absolute(), help="Annif's program, beside gunicorn")
    add("--annif-workers", type=int, nargs="+", default=[1, 2, 3])
    add("--seconds", type=int, default=20, help="for each rate")
    add("--answers", type=int, default=100)
    add("--load-seconds", type=int, default=300)
    given = parser.parse_args()
    with prepared(given) as graphcat:
        for name in given.only:
            with serving(graphcat) as service:
                MEASURES[name](service, given, split(given)[1])


if __name__ == "__main__":
    main()
