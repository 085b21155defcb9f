// Finds a category by typing any parts of its path.

import { fill, h, number } from "./dom.js";

const SHOWN = 30;
let pickers = 0;

export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** A path with its last name in front, as that is what tells categories apart. */
export function pathOf({ name, path }) {
  const above = path.slice(0, -name.length).replace(/ > $/, "");
  return [name, above && h("span.muted.small", ` in ${above}`)];
}

function matches(entries, typed) {
  const wanted = fold(typed).replaceAll(">", " ").trim();
  const words = wanted.split(/\s+/);
  const rank = ({ name }) =>
    name === wanted ? 0 : name.startsWith(wanted) ? 1 : ` ${name}`.includes(` ${wanted}`) ? 2 : name.includes(words.at(-1)) ? 3 : 4;
  const found = entries.filter(({ all }) => words.every((word) => all.includes(word)));
  return wanted ? found.sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length) : found;
}

/** `onPick` gets the category and the event. The element's `input` is the text box. */
export function picker(categories, { label, onPick }) {
  const id = `picker-${++pickers}`;
  const entries = categories.map((category) => ({
    category,
    name: fold(category.name),
    all: fold([category.path, ...category.synonyms].join(" ")),
  }));
  let shown = [];
  let active = 0;
  const list = h("ul", { id, role: "listbox", hidden: true, onmousedown: (event) => event.preventDefault() });
  const input = h("input", {
    role: "combobox", placeholder: label, autocomplete: "off", spellcheck: "false",
    "aria-label": label, "aria-controls": id, "aria-expanded": "false",
    oninput: search, onclick: search, onblur: close, onkeydown,
  });

  function search() {
    const found = matches(entries, input.value);
    shown = found.slice(0, SHOWN).map((entry) => entry.category);
    fill(list,
      shown.map((category, at) =>
        h("li", { id: `${id}-${at}`, role: "option", onclick: (event) => pick(category, event) }, pathOf(category))),
      !found.length && h("li.muted", "No topic matches."),
      found.length > SHOWN && h("li.muted.small", `${number(found.length - SHOWN)} more. Type to narrow them down.`));
    list.hidden = false;
    input.ariaExpanded = "true";
    activate(0);
  }

  function activate(at) {
    if (!shown.length) return;
    list.children[active]?.removeAttribute("aria-selected");
    active = (at + shown.length) % shown.length;
    list.children[active].ariaSelected = "true";
    list.children[active].scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
  }

  function close() {
    list.hidden = true;
    input.ariaExpanded = "false";
  }

  function pick(category, event) {
    input.value = "";
    close();
    onPick(category, event);
  }

  function onkeydown(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (move && list.hidden) search();
    else if (move) activate(active + move);
    else if (event.key === "Enter" && !list.hidden) shown.length && pick(shown[active], event);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return Object.assign(h("div.picker", input, list), { input });
}
