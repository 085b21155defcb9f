// Shows the part that the address names, and keeps up with the workspace.
//
// A part is NAME.js with NAME.css. It exports `show(root, page)`, where `page` is made below.

import { get, post, query } from "./api.js";
import { counted, fill, h, toast } from "./dom.js";
import { stepsOf } from "./jobs.js";

const PARTS = { check: "Check", overview: "Overview", documents: "Documents", topics: "Topics", start: "Add data" };
const BEHIND = {
  unlearnt: "These topics have not been used to tag yet.",
  taxonomy: "The topics have changed since the documents were tagged.",
  documents: "Some documents have not been tagged yet.",
  answers: "The other documents' tags do not reflect the latest answers yet.",
};
const $ = (selector) => document.querySelector(selector);

let outline, jobs, showing, timer;
let chosen = localStorage.getItem("taxonomy");
const drawn = new Map();
const categoriesByRevision = new Map();

const taxonomy = () => outline.taxonomies.find(({ name }) => name === chosen) ?? outline.taxonomies[0];
const link = (part, parameters) => `#/${part}${query(parameters)}`;

/** Draws only what has changed, so that an open menu stays open. */
function draw(selector, state, children) {
  if (drawn.get(selector) === JSON.stringify(state)) return;
  drawn.set(selector, JSON.stringify(state));
  fill($(selector), children);
}

function drawContext() {
  const names = outline.taxonomies.map(({ name }) => name);
  const onchange = (event) => {
    localStorage.setItem("taxonomy", (chosen = event.target.value));
    history.replaceState(null, "", link(showing.part));
    route();
  };
  draw("#context", [outline.documents, names, chosen], [
    outline.documents > 0 && counted(outline.documents, "document"),
    names.length > 1 &&
      h("select", { "aria-label": "List of topics", onchange },
        names.map((name) => h("option", { value: name, selected: name === taxonomy().name }, name))),
  ]);
}

function drawNotice() {
  const job = jobs.find(({ state }) => state === "running" || state === "waiting");
  const behind = outline.documents > 0 && taxonomy()?.behind;
  // Start shows its own progress, and while answering, the tags are always a little behind.
  const isQuiet = showing.part === "start" || (showing.part === "check" && [false, null, "answers"].includes(behind));
  const update = () => post("/classify", {}, { taxonomy: taxonomy().name }).then(refresh);
  const content = isQuiet ? null
    : job ? stepsOf(job)
    : outline.running ? `Running: ${outline.running}`
    : behind && [BEHIND[behind], h("button", { onclick: update }, "Update the tags")];
  draw("#notice", [isQuiet, job, outline.running, behind], content);
}

async function read() {
  [outline, jobs] = await Promise.all([get("/workspace"), get("/jobs")]);
}

/** Asks what has changed. A part hears of it once the work that changed it has ended. */
async function refresh() {
  clearTimeout(timer);
  let isBusy = false;
  try {
    await read();
    isBusy = Boolean(outline.running) || jobs.some(({ state }) => state === "running" || state === "waiting");
    drawContext();
    drawNotice();
    if (!isBusy && showing.revision !== outline.revision) {
      showing.revision = outline.revision;
      await showing.onChange();
    }
  } catch (failure) {
    if (failure.name !== "AbortError") draw("#notice", failure.message, failure.message);
  }
  clearTimeout(timer);
  timer = setTimeout(() => document.hidden || refresh(), isBusy ? 500 : 2000);
}

/** The chosen taxonomy's categories, parents before their children. */
function categories() {
  const { name, revision } = taxonomy();
  const key = `${name} ${revision}`;
  if (!categoriesByRevision.has(key)) {
    categoriesByRevision.clear();
    const asked = get("/categories", { taxonomy: name });
    categoriesByRevision.set(key, asked);
    asked.catch(() => categoriesByRevision.delete(key));
  }
  return categoriesByRevision.get(key);
}

function stylesOf(part) {
  const href = `/page/${part}.css`;
  if ($(`link[href="${href}"]`)) return null;
  return new Promise((done) => document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })));
}

function nothingYet(part) {
  const missing = outline.documents ? "no topics" : "no documents";
  return h("div.empty",
    h("h1", `There are ${missing} yet`),
    h("p", `${PARTS[part]} needs documents and a list of topics.`),
    h("a.button.primary", { href: link("start") }, "Add them"));
}

async function route() {
  showing?.leaving.abort();
  const [, named, search] = location.hash.match(/^(?:#\/?)?([^?]*)\??(.*)/s);
  const mine = (showing = { leaving: new AbortController(), onChange: () => {} });
  const { signal } = mine.leaving;
  const root = h("div");
  try {
    await read();
    const isReady = outline.documents > 0 && Boolean(taxonomy());
    const part = Object.hasOwn(PARTS, named) ? named : isReady ? "overview" : "start";
    const [{ show }] = await Promise.all([import(`./${part}.js`), stylesOf(part)]);
    if (signal.aborted) return;
    Object.assign(mine, { part, revision: outline.revision });
    document.title = `${PARTS[part]} · graphcat`;
    const { start, ...others } = PARTS;
    const labels = isReady ? { ...others, start } : { start: "Start", ...others };
    fill($("nav"), Object.entries(labels).map(([name, label]) =>
      h("a", { href: link(name), "aria-current": name === part && "page" }, label)));
    drawContext();
    drawNotice();
    fill($("main"), root);
    root.className = part;
    if (!(isReady || part === "start" || (part === "topics" && (taxonomy() || outline.documents)))) {
      mine.onChange = route;
      fill(root, nothingYet(part));
      return;
    }
    await show(root, {
      taxonomy: taxonomy()?.name,
      parameters: new URLSearchParams(search),
      signal, // aborts when the part is left
      link,
      categories,
      refresh, // call it after changing something
      outline: () => outline,
      jobs: () => jobs,
      choose: (name) => localStorage.setItem("taxonomy", (chosen = name)),
      onChange: (listener) => (mine.onChange = listener),
      remember: (parameters) => history.replaceState(null, "", link(part, parameters)),
    });
  } catch (failure) {
    if (signal.aborted) return;
    mine.onChange = route;
    fill($("main"), failure.status === 401
      ? h("div.empty", h("h1", "Open your link"), h("p", "Use the link that ", h("code", "graphcat serve"), " printed. It holds the key to this workspace."))
      : h("div.empty", h("h1", "This cannot be shown"), h("p", failure.message), h("button", { onclick: route }, "Try again")));
  } finally {
    clearTimeout(timer);
    if (outline) timer = setTimeout(refresh, 1000);
  }
}

addEventListener("hashchange", () => route().then(() => scrollTo(0, 0)));
document.addEventListener("visibilitychange", () => !document.hidden && outline && refresh());
addEventListener("unhandledrejection", ({ reason }) => reason.name !== "AbortError" && toast(reason.message, true));
route();
