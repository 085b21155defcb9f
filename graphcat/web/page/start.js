// Start: documents and topics in, tags out. In a workspace that has both, it adds more of either.

import { post } from "./api.js";
import { fill, h, toast } from "./dom.js";
import { documentsCard } from "./start-documents.js";
import { acceptDrops, chooser, grouped } from "./start-files.js";
import { failureOf, summaryOf, watch } from "./start-progress.js";
import { givenTopics, topicsEditor } from "./start-topics.js";

const JOB = "Adding data";
const blank = () => ({ uploads: [], topics: { text: "", layout: {} }, name: "", job: null, added: [] });

// The draft outlasts a reload. Its cards outlast a visit to another part, so that uploads go on.
let draft = JSON.parse(sessionStorage.getItem("start")) ?? blank();
let cards, topics, page;
let drawState = () => {};

function changed() {
  if (cards) draft.uploads = cards.map(({ entry }) => entry).filter(({ id }) => id);
  try {
    sessionStorage.setItem("start", JSON.stringify(draft));
  } catch {} // a pasted list may be more than the browser keeps
  drawState();
}

const owner = {
  changed,
  hasDocuments: () => page.outline().documents > 0,
  useAsTopics: (entry) => topics.use(entry),
  remove(card) {
    cards = cards.filter((other) => other !== card);
    card.element.remove();
    changed();
  },
};

export async function show(root, shown) {
  page = shown;
  draft.job ??= page.jobs().find(({ name, state }) => name === JOB && ["waiting", "running"].includes(state))?.id;
  const area = root.appendChild(h("div.stack"));
  // Otherwise a file that misses its target would take the browser away from this page.
  for (const name of ["dragover", "drop"]) {
    addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(), { signal: page.signal });
  }
  if (draft.job) follow(area, shown);
  else showForm(area);
}

async function follow(area, { signal, refresh }) {
  drawState = () => {};
  let job;
  try {
    job = await watch(area, draft.job, signal);
  } catch (failure) {
    if (signal.aborted) return;
    job = { error: failure.status === 404 ? "The service was stopped meanwhile. What it had stored is safe." : failure.message };
  }
  await refresh();
  if (signal.aborted) return;
  const labelled = (one) => ({ ...one, label: draft.uploads.find(({ id }) => id === one.upload)?.label ?? "Files" });
  const added = [...draft.added, ...(job.result?.added ?? []).map(labelled)];
  if (job.error) {
    const isLeft = ({ id }) => !added.some(({ upload }) => upload === id);
    Object.assign(draft, { job: null, added, uploads: draft.uploads.filter(isLeft) });
    cards = cards?.filter(({ entry }) => isLeft(entry));
    return showForm(area, job);
  }
  if (draft.name && job.result.tagged[0]?.taxonomy === draft.name) page.choose(draft.name);
  [draft, cards, topics] = [blank()];
  changed();
  fill(area, summaryOf(job, added, page, () => showForm(area))).querySelector("h1").focus();
}

function freeName() {
  const stem = draft.topics.file?.label.replace(/\.\w+$/, "").trim().slice(0, 100) || "topics";
  const taken = page.outline().taxonomies.map(({ name }) => name);
  let name = stem;
  for (let n = 2; taken.includes(name); n++) name = `${stem} ${n}`;
  return name;
}

function showForm(area, failed) {
  const outline = page.outline();
  const [hasDocuments, hasTopics] = [outline.documents > 0, outline.taxonomies.length > 0];
  const isFirst = !(hasDocuments && hasTopics);
  drawState = () => {};
  cards ??= draft.uploads.map((entry) => documentsCard(entry, [], owner));
  topics ??= topicsEditor(draft.topics, changed);

  const list = h("div.uploads", cards.map(({ element }) => element));
  function take(files) {
    if (!files.length) toast("There is no file in that, apart from hidden ones.", true);
    for (const group of grouped(files)) {
      cards.push(documentsCard({ label: group.label, columns: {} }, group.files, owner));
      list.append(cards.at(-1).element);
    }
    changed();
  }
  const zone = h("div.zone",
    h("p.lead", "Drop files or folders here"),
    h("div.row", chooser("Choose files", { multiple: true, name: "documents" }, take), chooser("Choose a folder", { webkitdirectory: true, name: "folder" }, take)),
    h("p.muted.small.kinds", "Excel, CSV, JSON, PDF, Word, mail, text, zip and more"));

  const name = h("input", { value: draft.name, maxlength: 200, oninput: () => { draft.name = name.value.trim(); changed(); } });
  const nameTaken = h("p.note", "A list has this name already. It will be changed to match these topics.");
  const naming = h("div.stack.tight", h("div.fields", h("label.field", "Name of this list", name)), nameTaken);
  const go = h("button.primary.go", { type: "button", onclick: () => submit() });
  const [waiting, trouble] = [h("p.muted", { role: "status" }), h("div")];

  function obstacle() {
    const states = cards.map(({ state }) => state);
    if (states.includes("stuck")) return `Settle or remove ${cards[states.indexOf("stuck")].entry.label} first.`;
    if (topics.state === "stuck") return "The topics cannot be read yet.";
    if (!cards.length && !hasDocuments) return "Add some documents first.";
    if (topics.state === "empty" && !hasTopics) return "Now name your topics.";
    if (states.includes("busy") || topics.state === "busy") return "Reading…";
    return cards.length || topics.state === "ready" || failed ? "" : "Add documents, topics or both.";
  }

  drawState = () => {
    zone.classList.toggle("small", cards.length > 0);
    naming.hidden = !hasTopics || topics.state === "empty";
    name.placeholder = freeName();
    nameTaken.hidden = !outline.taxonomies.some((taxonomy) => taxonomy.name === draft.name);
    fill(go, isFirst || !cards.length ? "Tag the documents" : "Add and tag");
    fill(waiting, obstacle());
    go.disabled = Boolean(obstacle());
  };

  /** `consent` answers a question about the topics. It holds only for the list that was refused. */
  async function submit(consent = {}) {
    if (obstacle()) return toast(obstacle(), true);
    const hasList = topics.state === "ready";
    if (hasList) draft.name ||= freeName();
    const list = { ...givenTopics(draft.topics), name: draft.name };
    const earlier = draft.consent?.list === JSON.stringify(list) ? draft.consent.given : {};
    draft.consent = { list: JSON.stringify(list), given: { ...earlier, ...consent } };
    go.disabled = true;
    fill(trouble);
    try {
      draft.job = (await post("/start", {
        documents: draft.uploads.map(({ id, columns, clash }) => ({ upload: id, columns, clash })),
        topics: hasList ? { ...list, ...draft.consent.given } : undefined,
      })).id;
      changed();
      follow(area, page);
    } catch (failure) {
      tell({ error: failure.message });
    }
  }

  function tell(job) {
    const answer = (upload, given) => {
      const entry = draft.uploads.find(({ id }) => id === upload);
      if (entry) entry.clash = given;
      submit(upload ? {} : { [given]: true });
    };
    fill(trouble, failureOf(job, answer)).firstChild.focus();
    changed();
  }

  const step = (n, title, words, ...content) =>
    h("section.card.stack", h("div.stack.tight", h("h2", isFirst && h("span.count", `${n}`), title), words && h("p.muted", words)), content);
  const topicsStep = step(2, hasTopics ? "Another list of topics" : "Topics",
    hasTopics && "Every document is tagged with it too. The lists that you have stay as they are.", topics.element, naming);
  const form = h("div.stack",
    h("div.stack.tight.intro",
      h("h1", isFirst ? "Tag your documents by topic" : "Add data"),
      h("p.muted", isFirst
        ? "Bring documents and name the topics. graphcat needs no examples, and sends your texts to no outside service."
        : "Add more documents, another list of topics, or both.")),
    trouble,
    step(1, hasDocuments ? "More documents" : "Documents",
      hasDocuments && "They are tagged with what has been learnt. A file that you added before is updated, and its corrections are kept.",
      draft.added.length > 0 && h("ul.done", draft.added.map(({ label }) => h("li", h("bdi", label), " is stored."))), list, zone),
    topicsStep,
    h("div.row.last", go, waiting));
  fill(area, form);
  acceptDrops(form, zone, take, page.signal);
  acceptDrops(topicsStep, topicsStep, topics.take, page.signal);
  if (failed) tell(failed);
  changed();
}
