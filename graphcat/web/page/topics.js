// Topics: the tree with its counts, and the chosen topic beside it.

import { get, query } from "./api.js";
import { counted, fill, h, number, toast } from "./dom.js";
import { edits } from "./topic_edits.js";
import { proposalsView } from "./topic_proposals.js";
import { treeView } from "./topic_tree.js";

export async function show(root, page) {
  if (!page.taxonomy) return showProposalsAlone(root, page);
  const list = { topics: [], byId: new Map(), children: new Map() };
  let chosen = page.parameters.get("id");
  let drawn = "";
  let asked = 0;

  const documentsLink = (topic) => page.link("documents", { where: [`tag=${topic.path}`] });
  const tree = treeView(list, { documentsLink, onChoose: choose });
  const edit = edits(page, list, async (id, message) => {
    await load();
    choose(id);
    tree.reveal(id);
    toast(message);
    page.refresh();
  });
  const size = h("p.muted");
  const panel = h("aside.card.stack", { "aria-label": "The chosen topic" });
  const search = h("input", {
    type: "search", placeholder: "Find a topic", "aria-label": "Find a topic", autocomplete: "off",
    oninput: () => tree.find(search.value),
    onkeydown(event) {
      if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      tree.enter();
    },
  });

  function choose(id) {
    chosen = list.byId.has(id) ? id : null;
    page.remember({ id: chosen });
    tree.select(chosen);
    drawPanel();
  }

  function drawPanel() {
    const topic = list.byId.get(chosen);
    panel.classList.toggle("open", Boolean(topic));
    if (!topic) {
      return fill(panel,
        h("h2", "Shape your topics"),
        h("p.muted", "Choose a topic to describe, rename, move, merge or remove it. Before each change you are told what it does to tags and answers."),
        h("p.muted", "If a topic catches the wrong documents, a sentence of description often helps."));
    }
    const fact = (label, content) => content && [h("dt", label), h("dd", { dir: "auto" }, content)];
    const chips = (texts) => texts.length > 0 && h("span.row", texts.map((text) => h("span.chip", text)));
    const action = (label, name, style = "") => h(`button${style}`, { onclick: () => edit[name](topic) }, label);
    const isAlone = list.topics.length === 1;
    fill(panel,
      h("div.heading",
        h("div.grow",
          topic.parent && h("p.muted.small", list.byId.get(topic.parent).path),
          h("h2", h("bdi", topic.name)),
          h("a", { href: documentsLink(topic) }, counted(topic.documents, "document"))),
        h("button.quiet", { "aria-label": "Close", onclick: close }, "✕")),
      h("div.edits",
        action("Describe", "describe"), action("Rename", "rename"), action("Add below", "add"),
        !isAlone && [action("Move", "move"), action("Merge", "merge"), action("Remove", "remove", ".danger")]),
      h("dl",
        fact("Description", topic.description || h("span.muted", "None yet.")),
        fact("Other words for it", chips(topic.synonyms)),
        fact("Examples", topic.examples.length > 0 && h("ul", topic.examples.map((text) => h("li", text)))),
        fact("Matched by its earlier name", topic.matched_as !== topic.name && topic.matched_as),
        fact("Merged into it", chips(topic.merged))));
  }

  function close() {
    choose(null);
    tree.focus();
  }

  async function load() {
    const mine = ++asked;
    const topics = await get("/categories/tree", { taxonomy: page.taxonomy }, page.signal);
    const state = JSON.stringify(topics);
    if (mine !== asked || state === drawn) return;
    drawn = state;
    list.topics = topics;
    list.byId = new Map(topics.map((topic) => [topic.id, topic]));
    list.children = Map.groupBy(topics, (topic) => topic.parent);
    const tops = list.children.get(null).length;
    fill(size, counted(topics.length, "topic"), tops < topics.length && `, ${number(tops)} of them at the top`,
      ". The counts include tags that nobody has checked.");
    tree.draw();
    choose(chosen);
  }

  const groups = () => list.topics.filter(({ id }) => list.children.has(id)).map(({ path }) => path);
  const proposals = page.outline().documents > 0 && proposalsView(page, groups, () => load().then(page.refresh));
  await Promise.all([load(), proposals && proposals.load()]);
  fill(root,
    h("header.row",
      h("div.grow", h("h1", "Topics"), size),
      h("a.button", { href: `/api/taxonomies/download${query({ taxonomy: page.taxonomy })}`, download: true }, "Download the list"),
      h("button.primary", { onclick: () => edit.add(null) }, "Add a topic")),
    h("div.columns",
      h("div.stack", proposals?.element, h("section.card.stack", { "aria-label": "All topics" }, search, tree.element)),
      panel));
  if (chosen) tree.reveal(chosen);
  page.onChange(load);
  addEventListener("keydown", (event) => {
    if (event.target.closest("input, textarea, select, dialog") || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") search.focus();
    else if (event.key === "Escape" && chosen) close();
    else return;
    event.preventDefault();
  }, { signal: page.signal });
}

async function showProposalsAlone(root, page) {
  const proposals = proposalsView(page, () => [], () => dispatchEvent(new HashChangeEvent("hashchange")));
  await proposals.load();
  fill(root,
    h("header.row", h("div.grow", h("h1", "Topics"), h("p.muted", "There are none yet.")), h("a.button", { href: page.link("start") }, "Type or drop a list")),
    proposals.element);
}
