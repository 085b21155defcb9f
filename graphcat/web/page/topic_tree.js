// The tree of topics. Only open branches are drawn, and long ones a part at a time.

import { counted, fill, h, number } from "./dom.js";
import { fold, pathOf } from "./picker.js";

const ROWS = 200; // drawn at first, and added by each "Show more"
const SMALL = 60; // a tree of up to this many topics starts with every branch open

export function treeView(list, { documentsLink, onChoose }) {
  const toggled = new Map();
  const rows = h("div.tree", { role: "tree", "aria-label": "Topics", onkeydown });
  const footer = h("div.row", { role: "status" });
  const heading = h("div.legend.muted.small", { "aria-hidden": "true" }, h("span", "Topic"), h("span", "Documents"));
  let shown = [];
  let limit = ROWS;
  let wanted = "";
  let selected = null;

  const below = (id) => list.children.get(id) ?? [];
  const isOpen = (id) => toggled.get(id) ?? list.topics.length <= SMALL;
  const branch = (id, level) =>
    below(id).flatMap((topic) => [{ topic, level }, ...(isOpen(topic.id) ? branch(topic.id, level + 1) : [])]);
  const indexOf = (id) => shown.findIndex(({ topic }) => topic.id === id);

  function matches() {
    const words = wanted.split(/\s+/);
    const found = list.topics.filter((topic) => {
      topic.folded ??= fold(topic.name);
      topic.all ??= fold([topic.path, topic.matched_as, topic.description, ...topic.synonyms, ...topic.merged].join(" "));
      return words.every((word) => topic.all.includes(word));
    });
    const rank = ({ folded }) => (folded === wanted ? 0 : folded.startsWith(wanted) ? 1 : folded.includes(words.at(-1)) ? 2 : 3);
    return found.sort((a, b) => rank(a) - rank(b)).map((topic) => ({ topic, level: 1 }));
  }

  function row({ topic, level }, most) {
    const { id, documents } = topic;
    const isBranch = !wanted && below(id).length > 0;
    const twist = (event) => isBranch && (event.stopPropagation(), toggle(id));
    const element = h("div.topic", {
      role: "treeitem", tabindex: -1, "aria-level": level, "aria-expanded": isBranch && String(isOpen(id)),
      onclick: (event) => event.target.closest("a") || onChoose(id),
      ondblclick: twist,
    },
      h("span.twist", { onclick: twist, ondblclick: (event) => event.stopPropagation(), "aria-hidden": "true" }),
      h("span.grow",
        h("span.name", wanted ? pathOf(topic) : h("bdi", topic.name)),
        topic.description && h("span.about.muted.small", h("bdi", topic.description))),
      h("span.bar"),
      h(documents ? "a.count.number" : "a.count.number.muted",
        { href: documentsLink(topic), tabindex: -1, "aria-label": counted(documents, "document") }, number(documents)));
    element.style.setProperty("--level", Math.min(level - 1, 8));
    element.style.setProperty("--share", `${(100 * documents) / most}%`);
    return element;
  }

  function draw() {
    const focused = shown[[...rows.children].indexOf(document.activeElement)]?.topic.id;
    const all = wanted ? matches() : branch(null, 1);
    const most = Math.max(1, ...below(null).map(({ documents }) => documents));
    shown = all.slice(0, limit);
    fill(rows, shown.map((entry) => row(entry, most)));
    heading.hidden = !all.length;
    fill(footer,
      !all.length && h("p.muted", "No topic matches. Try fewer words."),
      all.length > limit && [h("button", { onclick: more }, "Show more"), h("span.muted.small", `${number(limit)} of ${number(all.length)} shown`)]);
    select(selected);
    rows.children[indexOf(focused)]?.focus({ preventScroll: true });
  }

  function more() {
    const first = limit;
    limit += ROWS;
    draw();
    rows.children[first].focus();
  }

  function toggle(id) {
    toggled.set(id, !isOpen(id));
    limit = Math.max(limit, indexOf(id) + ROWS);
    draw();
  }

  function select(id) {
    selected = id;
    const at = indexOf(id);
    [...rows.children].forEach((element, index) => {
      element.ariaSelected = String(index === at);
      element.tabIndex = index === Math.max(at, 0) ? 0 : -1;
    });
  }

  function go(at) {
    if (at >= shown.length && shown.length === limit && footer.firstChild) more();
    if (!shown[at]) return;
    onChoose(shown[at].topic.id);
    rows.children[at].focus();
  }

  function onkeydown(event) {
    const at = [...rows.children].indexOf(event.target);
    if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const { id, parent } = shown[at].topic;
    const open = event.target.ariaExpanded;
    const act = {
      ArrowDown: () => go(at + 1),
      ArrowUp: () => go(at - 1),
      Home: () => go(0),
      End: () => go(shown.length - 1),
      Enter: () => go(at),
      " ": () => go(at),
      ArrowRight: () => (open === "false" ? toggle(id) : open && go(at + 1)),
      ArrowLeft: () => (open === "true" ? toggle(id) : go(indexOf(parent))),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  /** Opens the branches above a topic, and puts it in view. */
  function reveal(id) {
    for (let above = list.byId.get(id)?.parent; above; above = list.byId.get(above).parent) toggled.set(above, true);
    if (!wanted) limit = Math.max(limit, branch(null, 1).findIndex(({ topic }) => topic.id === id) + 20);
    draw();
    focus();
  }

  function find(typed) {
    wanted = fold(typed).replaceAll(">", " ").trim();
    limit = ROWS;
    draw();
  }

  const focus = () => rows.querySelector('[tabindex="0"]')?.focus();
  return { element: h("div", heading, rows, footer), draw, select, reveal, find, focus, enter: () => go(0) };
}
