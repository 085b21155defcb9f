// One page of documents, and what can be done with those that are ticked.

import { get } from "./api.js";
import { marked, tagChips, valueOf } from "./documents-text.js";
import { counted, fill, h, number } from "./dom.js";

const COLUMNS_SHOWN = 3;

export function list({ page, view, changer, open, turn, chosen, clear }) {
  const ticked = new Set();
  let found = { total: 0, documents: [] };
  let drawn, lastTicked;
  const all = h("input", { type: "checkbox", "aria-label": "Tick all on this page", onchange: tickPage });
  const summary = h("span.grow", { role: "status" });
  const actions = h("div.row");
  const items = h("ol");
  const foot = h("div.foot");
  const element = h("section.card.list", { "aria-label": "List of documents" }, h("div.row.head", all, summary, actions), items, foot);
  const itemOf = (id) => [...items.children].find((item) => item.dataset.id === id);

  function tickPage() {
    if (all.checked) found.documents.forEach(({ id }) => ticked.add(id));
    else ticked.clear();
    drawTicks();
  }

  /** With Shift, all from the last tick to this one. */
  function tick(id, isRange) {
    const ids = found.documents.map((document) => document.id);
    if (!ids.includes(id)) return;
    const ends = [id, isRange && ids.includes(lastTicked) ? lastTicked : id].map((end) => ids.indexOf(end));
    const change = ticked.has(id) ? "delete" : "add";
    ids.slice(Math.min(...ends), Math.max(...ends) + 1).forEach((each) => ticked[change](each));
    lastTicked = id;
    drawTicks();
  }

  async function tickMatching() {
    const asked = JSON.stringify(chosen());
    const ids = await get("/documents/ids", chosen(), page.signal);
    if (asked === JSON.stringify(chosen())) ids.forEach((id) => ticked.add(id));
    drawTicks();
    all.focus();
  }

  async function act(action) {
    if (await action([...ticked])) ticked.clear();
    drawTicks();
  }

  function drawTicks() {
    const isNarrowed = view.q.trim() || view.where.length;
    for (const item of items.children) item.firstChild.checked = ticked.has(item.dataset.id);
    all.checked = ticked.size > 0 && found.documents.every(({ id }) => ticked.has(id));
    all.indeterminate = ticked.size > 0 && !all.checked;
    all.hidden = !found.total;
    fill(summary, ticked.size
      ? h("strong", `${number(ticked.size)} ticked`)
      : [h("strong", counted(found.total, "document")), isNarrowed ? h("span.muted", ` of ${number(page.outline().documents)}`) : null,
        found.total && found.closest ? h("span.muted.small.closest", found.closest) : null]);
    fill(actions, ticked.size > 0 && [
      ticked.size < found.total && h("button.quiet.link", { onclick: tickMatching }, `Tick all ${number(found.total)}`),
      h("button", { onclick: () => act(changer.retag) }, "Change topics…"),
      h("button.danger", { onclick: () => act(changer.remove) }, "Remove…"),
    ]);
  }

  function row(document) {
    const { id, title, marked_title, snippet, fields } = document;
    const sortedBy = view.sort.slice(1);
    const columns = Object.entries(fields).sort(([a], [b]) => (b === sortedBy) - (a === sortedBy))
      .filter(([name, value]) => name === sortedBy || valueOf(value).length <= 30).slice(0, COLUMNS_SHOWN);
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      open(id);
    };
    return h("li", { "data-id": id },
      h("input", { type: "checkbox", "aria-label": `Tick ${title || id}`, onclick: (event) => tick(id, event.shiftKey) }),
      h("a", { href: page.link("documents", { where: view.where, q: view.q, sort: view.sort, id }), onclick },
        title && h("strong", { dir: "auto" }, marked(marked_title)),
        snippet.length > 0 && h(title ? "span.snippet.muted" : "span.snippet", { dir: "auto" }, marked(snippet)),
        h("span.row.small", tagChips(document),
          columns.map(([name, value]) => h("span.muted.cell", `${name} `, h("bdi", valueOf(value).slice(0, 30)))))));
  }

  function draw(now, size, problem) {
    found = now;
    const state = JSON.stringify([found, problem, view.q, view.where, view.sort]);
    if (state !== drawn) {
      drawn = state;
      const focused = items.contains(document.activeElement) && document.activeElement.closest("li").dataset.id;
      const turning = foot.contains(document.activeElement) && document.activeElement.textContent;
      const { total, offset } = found;
      fill(items, found.documents.map(row));
      fill(foot,
        !total && h("div.empty",
          h("h2", problem ? "These cannot be listed" : "No document matches"),
          h("p", problem ?? (view.q.trim() ? "A document must hold every word. Try fewer words or filters." : "Try fewer filters.")),
          h("button", { onclick: clear }, "Show all documents")),
        total > size && h("div.row.pages",
          h("button", { disabled: !offset, onclick: () => turn(-1) }, "Previous"),
          h("span.muted.small", `${number(offset + 1)} to ${number(offset + found.documents.length)} of ${number(total)}`),
          h("button", { disabled: offset + size >= total, onclick: () => turn(1) }, "Next")));
      (itemOf(focused) ?? (turning && items.firstChild))?.lastChild?.focus({ preventScroll: true });
    }
    drawTicks();
  }

  function point() {
    for (const item of items.children) item.lastChild.ariaCurrent = item.dataset.id === view.id ? "true" : null;
  }

  function reveal(id, withFocus) {
    itemOf(id)?.scrollIntoView({ block: "nearest" });
    if (withFocus) itemOf(id)?.lastChild.focus({ preventScroll: true });
  }

  return { element, ticked, tick, draw, point, reveal };
}
