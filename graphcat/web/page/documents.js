// Documents: search and filter them, read one, and correct one or many.

import { get } from "./api.js";
import { changes } from "./documents-changes.js";
import { filters } from "./documents-filters.js";
import { list } from "./documents-list.js";
import { reader } from "./documents-reader.js";
import { fill, h } from "./dom.js";

const PAGE = 50;
const TYPING_PAUSE = 180; // milliseconds

export async function show(root, page) {
  const { parameters, taxonomy } = page;
  const view = {
    q: parameters.get("q") ?? "",
    meaning: parameters.has("meaning") || null,
    where: parameters.getAll("where"),
    sort: parameters.get("sort") ?? "", // + or -, then what to sort by
    from: Math.max(0, parseInt(parameters.get("from")) || 0),
    id: parameters.get("id"),
  };
  const known = {};
  let found = { total: 0, offset: 0, documents: [] };
  let place = -1; // where the open document stands on this page, or last stood
  let asking, typing;

  let lacksWords = false; // no document has the words, so the closest in meaning are listed

  const chosen = () => ({ taxonomy, where: view.where, q: view.q, meaning: view.meaning || lacksWords || null });
  const changer = changes(page, known, async (removed = []) => {
    removed.forEach((id) => rows.ticked.delete(id));
    if (removed.includes(view.id)) open(null);
    await Promise.all([load(), pane.load()]);
    page.refresh();
  });
  const filter = filters(taxonomy, known, (where) => narrow({ where }));
  const rows = list({ page, view, changer, open, turn, chosen, clear: () => narrow({ q: "", where: [] }) });
  const pane = reader({ page, view, known, changer, open, step, narrow, filter });
  const search = h("input.grow", {
    type: "search", value: view.q, maxlength: 500, dir: "auto",
    placeholder: "Search for words, a “phrase” or a meaning", "aria-label": "Search the documents",
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(() => narrow({ q: search.value }), TYPING_PAUSE);
    },
  });
  const byMeaning = h("label.row.meaning", { title: "List the 100 closest documents, whatever their words" },
    h("input", { type: "checkbox", checked: view.meaning, onchange: ({ target }) => narrow({ meaning: target.checked || null }) }), "By meaning");
  const order = h("select", { "aria-label": "Order", onchange: () => narrow({ sort: order.value }) });
  const exporter = h("button.export", { onclick: () => changer.download(exporter, chosen()) }, "Export to Excel");

  function drawOrder() {
    const option = (value, label) => h("option", { value, selected: value === view.sort }, label);
    fill(order,
      option("", view.q.trim() ? "Best match" : "In order of id"),
      option("+graphcat.confidence", "Least sure first"),
      option("-graphcat.confidence", "Surest first"),
      known.columns.map((name) => [option(`+${name}`, `${name}, rising`), option(`-${name}`, `${name}, falling`)]));
  }

  const remember = () => page.signal.aborted || page.remember({ ...view, from: view.from || null });

  async function load(around) {
    asking?.abort();
    asking = new AbortController();
    const signal = AbortSignal.any([asking.signal, page.signal]);
    const asked = { sort: view.sort.slice(1), descending: view.sort[0] === "-", offset: view.from, limit: PAGE, around };
    rows.element.ariaBusy = "true";
    let problem;
    try {
      lacksWords = false;
      found = await get("/documents", { ...chosen(), ...asked }, signal);
      if (!found.total && !view.meaning && /\p{L}/u.test(view.q) && !/["“”]/.test(view.q)) {
        lacksWords = true;
        found = await get("/documents", { ...chosen(), ...asked }, signal);
      }
      found.closest = Boolean(view.q.trim()) && (lacksWords ? "None has these words. These are the closest in meaning." : view.meaning && "The closest in meaning.");
    } catch (failure) {
      if (signal.aborted) return;
      [found, problem] = [{ total: 0, offset: 0, documents: [] }, failure.message];
    }
    if (found.total && !found.documents.length && found.offset >= found.total) {
      view.from = Math.floor((found.total - 1) / PAGE) * PAGE;
      return load();
    }
    view.from = found.offset;
    rows.element.ariaBusy = "false";
    exporter.disabled = !found.total;
    rows.draw(found, PAGE, problem);
    locate();
  }

  function locate() {
    const at = found.documents.findIndex(({ id }) => id === view.id);
    if (at >= 0 || !view.id) place = at;
    root.classList.toggle("reading", Boolean(view.id));
    pane.place(at >= 0 && found.offset + at + 1, found.total);
    rows.point();
    remember();
  }

  async function narrow(change) {
    const isNewSearch = "q" in change && change.q !== view.q;
    Object.assign(view, change, { from: 0 });
    if (search.value !== view.q && "q" in change) search.value = view.q;
    if (!("sort" in change)) rows.ticked.clear(); // no action may reach documents that are hidden
    if (view.id && !rows.element.checkVisibility()) open(null);
    place = -1;
    filter.draw(view.where);
    drawOrder();
    await Promise.all([load(), isNewSearch && pane.load()]);
  }

  async function turn(pages) {
    view.from = Math.max(0, view.from + pages * PAGE);
    place = -1;
    await load();
    scrollTo(0, 0);
  }

  function open(id) {
    const before = view.id;
    view.id = id;
    locate();
    pane.load();
    if (!id) return rows.reveal(before, true);
    if (rows.element.checkVisibility()) return rows.reveal(id, rows.element.contains(document.activeElement));
    scrollTo(0, 0);
    pane.element.focus({ preventScroll: true });
  }

  /** A document that a correction has taken off the list leaves its place to the next. */
  async function step(by) {
    const hasLeft = place >= 0 && found.documents[place]?.id !== view.id;
    let at = place < 0 ? 0 : place + by - (hasLeft && by > 0);
    if (found.offset + at < 0 || found.offset + at >= found.total) return;
    if (!found.documents[at]) {
      await turn(by);
      at = by > 0 ? 0 : -1;
    }
    if (found.documents.length) open(found.documents.at(at).id);
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog")) return;
    const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
    const inList = rows.element.contains(event.target);
    const keys = isTyping
      ? { ...(event.target === search ? { Enter: first, ArrowDown: first } : { Escape: () => event.target.blur() }) }
      : {
          j: () => step(1), k: () => step(-1), x: () => rows.tick(view.id), t: pane.chooseTopic, u: changer.undo,
          "/": () => search.select(), Escape: () => view.id && open(null),
          ...(inList && { ArrowDown: () => step(1), ArrowUp: () => step(-1) }),
        };
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  }

  async function first() {
    clearTimeout(typing);
    await narrow({ q: search.value });
    if (!found.documents.length) return;
    rows.reveal(found.documents[0].id, true);
    if (matchMedia("(min-width: 901px)").matches) open(found.documents[0].id);
  }

  async function learn() {
    [known.categories, known.columns] = await Promise.all([page.categories(), get("/documents/columns", { taxonomy }, page.signal)]);
    filter.draw(view.where);
    drawOrder();
  }

  await learn();
  fill(root,
    h("h1.unseen", "Documents"),
    h("div.stack.tools", h("div.row", search, byMeaning, filter.button, order, exporter), filter.element),
    h("div.panes", rows.element, pane.element),
    changer.element);
  addEventListener("keydown", onkeydown, { signal: page.signal });
  page.signal.addEventListener("abort", () => clearTimeout(typing));
  page.onChange(() => Promise.all([learn(), load(), pane.load()]));
  locate();
  await Promise.all([load(view.id), pane.load()]);
  if (view.id) setTimeout(() => rows.reveal(view.id));
}
