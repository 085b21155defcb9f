// Corrects, removes and exports documents, and takes corrections back.

import { Failure, get, post, query } from "./api.js";
import { counted, dialog, fill, h, number, toast } from "./dom.js";
import { follow } from "./jobs.js";
import { picker } from "./picker.js";

const AT_ONCE = 1000; // documents in one request
const ACTIONS = {
  replace: "Make this their only topic",
  add: "Add this topic",
  refuse: "Take this topic away",
  none: "Say that no topic fits",
  undo: "Let graphcat decide",
};

/** The request that brings a document back to an earlier correction, or to none. */
function restoring({ about = [], not_about = [], only } = {}) {
  const ids = (topics) => topics.map(({ id }) => id);
  return { undo: true, [only ? "replace" : "add"]: ids(about), refuse: ids(not_about) };
}

export function changes(page, known, onDone) {
  const { taxonomy } = page;
  const element = h("div.undo", { role: "status" });
  const history = []; // each entry lists the requests that take one change back
  let queue = Promise.resolve();

  /** One at a time, so that each change knows what stood before it. */
  function inTurn(work) {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  }

  function say(message, isBusy) {
    fill(element, message && h("div.toast.row", h("span.grow", message),
      !isBusy && history.length > 0 && h("button", { onclick: undo, "aria-keyshortcuts": "u" }, "Undo"),
      !isBusy && h("button.quiet", { "aria-label": "Dismiss", onclick: () => say(null) }, "×")));
  }

  async function send(ids, change, onPart = () => {}) {
    for (let done = 0; done < ids.length; done += AT_ONCE) {
      if (ids.length > AT_ONCE) say(`Saving: ${number(done)} of ${number(ids.length)}. Keep this page open.`, true);
      const part = ids.slice(done, done + AT_ONCE);
      await post("/corrections", { ids: part, ...change }, { taxonomy });
      onPart(part);
    }
  }

  function described(count, { replace, add, refuse, none }) {
    const names = (ids) => ids.map((id) => known.categories.find((topic) => topic.id === id)?.name ?? id).join(", ");
    const documents = counted(count, "document");
    if (replace) return `Tagged ${documents} as ${names(replace)}.`;
    if (add) return `Added ${names(add)} to ${documents}.`;
    if (refuse) return `Took ${names(refuse)} away from ${documents}.`;
    return none ? `Left ${documents} with no topic.` : `Left ${documents} to graphcat.`;
  }

  const correct = (ids, change) => inTurn(async () => {
    const stored = await get("/corrections", { taxonomy, id: ids.length === 1 ? ids : [] });
    const before = new Map(stored.map((correction) => [correction.id, correction]));
    const saved = [];
    try {
      await send(ids, change, (part) => saved.push(...part));
    } finally {
      if (saved.length) history.push(Map.groupBy(saved, (id) => JSON.stringify(restoring(before.get(id)))));
      say(saved.length > 0 && described(saved.length, change));
      await onDone();
    }
  });

  const undo = () => inTurn(async () => {
    if (!history.length) return;
    let message = "The change is not wholly undone.";
    try {
      for (const [change, ids] of history.at(-1)) await send(ids, JSON.parse(change));
      history.pop();
      message = "Undone.";
    } finally {
      say(message);
      await onDone();
    }
  });

  async function retag(ids) {
    let topic, change;
    const chosen = h("p");
    const onPick = (picked) => fill(chosen, h("span.chip.answered", (topic = picked).path));
    const choice = h("div.stack.tight", picker(known.categories, { label: "Find a topic", onPick }), chosen);
    const needsTopic = () => !["none", "undo"].includes(action.value);
    const action = h("select", { "aria-label": "What to do", onchange: () => (choice.hidden = !needsTopic()) },
      Object.entries(ACTIONS).map(([value, label]) => h("option", { value }, label)));
    choice.querySelector("input").autofocus = true;
    const isGiven = await dialog({
      title: `Change the topics of ${counted(ids.length, "document")}`,
      body: [action, choice, h("p.muted.small", "graphcat takes each as your answer, and learns from it. You can undo this.")],
      action: "Change",
      submit() {
        if (needsTopic() && !topic) throw new Error("Choose a topic first.");
        change = needsTopic() ? { [action.value]: [topic.id] } : { undo: true, none: action.value === "none" };
      },
    });
    if (isGiven) await correct(ids, change);
    return isGiven;
  }

  async function remove(ids) {
    const documents = ids.length > 1 ? counted(ids.length, "document") : "this document";
    const isGiven = await dialog({
      title: `Remove ${documents}?`,
      body: h("p", `The text, the tags and any answers go from this workspace, and that cannot be undone. Your own files stay as they are.`),
      action: "Remove",
      async submit() {
        const reply = await post("/documents/remove", { ids });
        if (reply.state) await follow(reply);
      },
    });
    if (!isGiven) return false;
    const gone = new Set(ids);
    for (const groups of history) groups.forEach((each, change) => groups.set(change, each.filter((id) => !gone.has(id))));
    say(null);
    toast(`Removed ${counted(ids.length, "document")}.`);
    await onDone(ids);
    return true;
  }

  /** It is fetched, and not linked to, so that the wait shows and a refusal is put in words. */
  async function download(button, chosen) {
    if (button.ariaBusy === "true") return;
    const label = button.textContent;
    fill(button, "Writing the file…").ariaBusy = "true";
    try {
      const reply = await fetch(`/api/export${query({ ...chosen, format: "xlsx", shape: "original" })}`);
      if (!reply.ok) throw new Failure((await reply.json()).detail, reply.status);
      const href = URL.createObjectURL(await reply.blob());
      h("a", { href, download: decodeURIComponent(reply.headers.get("content-disposition").split("''")[1]) }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } finally {
      fill(button, label).ariaBusy = "false";
    }
  }

  return { element, correct, undo, retag, remove, download };
}
