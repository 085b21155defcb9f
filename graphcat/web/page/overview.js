// The Overview. The service draws it, with the code that draws the report, and this adds the controls.

import { get, query } from "./api.js";
import { dialog, fill, h } from "./dom.js";
import { picker } from "./picker.js";

const SIGNS = { "=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most" };

// Which folds were opened or closed, so that coming back from Documents finds them the same.
const folds = new Map();

export async function show(root, page) {
  const { taxonomy, parameters, signal } = page;
  const state = { where: parameters.getAll("where"), by: parameters.getAll("by"), under: parameters.get("under") };
  const filters = h("div.row.filters.grow");
  const download = h("a.button", { download: true }, "Download as a report");
  const content = h("div.stack", h("p.muted", { role: "status" }, "Counting…"));
  let drawing;

  async function draw() {
    drawing?.abort();
    drawing = new AbortController();
    content.ariaBusy = true;
    try {
      // The service has escaped every text in it.
      content.innerHTML = await get("/overview", { taxonomy, ...state }, AbortSignal.any([signal, drawing.signal]));
    } catch (failure) {
      if (failure.name === "AbortError") return;
      const reset = () => change({ where: [], by: [], under: null });
      fill(content, h("div.empty", h("h2", "This cannot be shown"), h("p", failure.message), h("button", { onclick: reset }, "Show everything")));
    }
    content.ariaBusy = false;
    for (const fold of content.querySelectorAll("details[data-key]")) fold.open = folds.get(fold.dataset.key) ?? fold.open;
    download.href = `/api/report${query({ taxonomy, where: state.where, by: state.by })}`;
    fill(filters, state.where.map(chipOf), h("button", { onclick: addFilter }, "Add a filter"));
  }

  /** `section` is where the reader should then be. It stays where it is on the screen, if it is there. */
  async function change(changes, section, focused) {
    const sections = () => [...content.querySelectorAll("section")];
    const place = sections().indexOf(section);
    const top = section?.getBoundingClientRect().top;
    page.remember(Object.assign(state, changes));
    await draw();
    const drawn = sections()[place];
    if (!drawn) return;
    scrollBy(0, drawn.getBoundingClientRect().top - (top > 0 && top < innerHeight / 2 ? top : 12));
    drawn.querySelector(focused)?.focus({ preventScroll: true });
  }

  function chipOf(test) {
    const remove = () => change({ where: state.where.filter((other) => other !== test) }).then(() => filters.lastChild.focus());
    return h("span.chip.tag", h("bdi", test), h("button.quiet", { "aria-label": `Remove the filter ${test}`, onclick: remove }, "×"));
  }

  async function addFilter() {
    const columns = [...content.querySelectorAll("#overview-columns option")].map(({ value }) => value);
    const values = h("datalist", { id: "overview-values" });
    const value = h("input", { list: values.id, autocomplete: "off" });
    const sign = h("select", Object.entries(SIGNS).map(([value, label]) => h("option", { value }, label)));
    const column = h("select", { onchange: offer }, h("option", { value: "" }, "Topic"), columns.map((name) => h("option", { value: name }, name)));
    const topics = picker(await page.categories(), { label: "Find a topic", onPick: ({ path }) => (topics.input.value = path) });
    const valueField = h("label.field", "Value, or nothing for documents without one", value, values);

    async function offer() {
      const name = column.value;
      topics.hidden = Boolean(name);
      valueField.hidden = !name;
      for (const option of [...sign.options].slice(2)) option.hidden = !name;
      if (!name) return (sign.selectedIndex %= 2);
      fill(values);
      const [{ unit, groups }] = (await get("/counts", { taxonomy, by: name }, signal)).splits;
      value.placeholder = ["value", "range"].includes(unit) ? "" : "2025, 2025-03 or 2025-03-01";
      if (name === column.value && ["value", "month"].includes(unit)) fill(values, groups.map(({ label }) => h("option", { value: label })));
    }

    async function submit() {
      const ours = columns.some((name) => /^\W*tags?\W*$/i.test(name)) ? "graphcat.tag" : "tag";
      const typed = column.value ? value.value : topics.input.value.trim();
      const test = `${column.value || ours}${sign.value}${/^[\s'"<>]|=|\s$/.test(typed) ? `"${typed}"` : typed}`;
      await get("/counts", { taxonomy, where: test }, signal); // a refusal shows in the dialog
      await change({ where: [...new Set([...state.where, test])] });
    }

    column.selectedIndex = Math.min(1, columns.length);
    offer();
    const body = [h("label.field", "Column", column), h("label.field", "Comparison", sign), valueField, topics];
    await dialog({ title: "Count only some documents", body, action: "Filter", submit });
    filters.lastChild.focus();
  }

  async function drawPortrait(box) {
    const asked = { taxonomy, where: state.where, category: box.dataset.topic };
    fill(box, h("p.muted.small", "Reading…"));
    try {
      box.innerHTML = await get("/overview/portrait", asked, signal);
      const place = box.querySelector(".quotes");
      if (!place) return;
      fill(place, h("p.muted.small", "Choosing quotes…"));
      const quotes = await get("/quotes", { ...asked, limit: 4 }, signal);
      fill(place, quotes.map(({ id, quote }) => h("blockquote", { dir: "auto" }, h("a", { href: page.link("documents", { id }) }, quote))));
    } catch (failure) {
      fill(box.querySelector(".quotes") ?? box, h("p.error", failure.message));
    }
  }

  content.addEventListener("toggle", ({ target }) => {
    folds.set(target.dataset.key, target.open);
    const box = target.querySelector(":scope > .portrait");
    if (target.open && box && (!box.hasChildNodes() || box.querySelector(".error"))) drawPortrait(box);
  }, true);
  content.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-under]");
    if (!button) return;
    const section = button.closest("section");
    change({ under: button.dataset.under }, button.closest(".tree") ? section.nextElementSibling : section, "[data-under]");
  });
  content.addEventListener("change", ({ target }) => {
    const by = [...content.querySelectorAll("[data-by]")].map((element) => element.value ?? element.dataset.by);
    change({ by: by.filter(Boolean) }, target.closest("section"), "select");
  });

  fill(root, h("div.stack", h("div.row", h("h1", "Overview"), filters, download), content));
  page.onChange(draw);
  await draw();
}
