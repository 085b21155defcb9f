// The controls that settle how a file is read. Each has a `name`, by which it keeps the focus.

import { fill, h } from "./dom.js";

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)", "utf-16": "Unicode (UTF-16)", cp1252: "Western (Windows)", "mac-roman": "Western (Mac)",
  cp1250: "Central European", cp1251: "Cyrillic", cp1253: "Greek", cp1254: "Turkish", cp1255: "Hebrew", cp1256: "Arabic",
  cp1257: "Baltic", cp874: "Thai", gb18030: "Chinese (simplified)", big5: "Chinese (traditional)", cp932: "Japanese", cp949: "Korean",
};

export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.name;
  fill(element, children);
  if (focused) element.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
}

/** `options` are texts, or [value, text] pairs. `unset` names the choice of none. */
export function choice(label, options, value, change, unset = "Automatic") {
  const pairs = [["", unset], ...options.map((option) => (Array.isArray(option) ? option : [option, option]))];
  return h("label.field", label,
    h("select", { name: label, onchange: ({ target }) => change(target.value || undefined) },
      pairs.map(([key, text]) => h("option", { value: key, selected: key === (value ?? "") }, text))));
}

export const tick = (label, checked, change, name = label) =>
  h("label.tick", h("input", { type: "checkbox", name, checked: Boolean(checked), onchange: ({ target }) => change(target.checked) }), h("bdi", label));

export function ticks(legend, options, chosen, change) {
  const toggle = (option) => (on) => change(options.filter((other) => (other === option ? on : chosen.includes(other))));
  return h("fieldset", h("legend", legend),
    h("div.ticks", options.map((option) => tick(option, chosen.includes(option), toggle(option), `${legend} ${option}`))));
}

export function headerChoice(given, found, change) {
  const lines = Array.from({ length: Math.max(30, found + 10, given ?? 0) }, (_, n) => [`${n + 1}`, `In row ${n + 1}`]);
  const unset = given != null || found == null ? "Automatic" : `Automatic (${found ? `row ${found}` : "none"})`;
  return choice("Headings", [["0", "There are none"], ...lines], given?.toString(), (line) => change(line && Number(line)), unset);
}

export const encodingChoice = (given, found, change) =>
  choice("Encoding", Object.entries(ENCODINGS), given, change, found && !given ? `Automatic (${found})` : "Automatic");

export const problemList = (problems, total) =>
  h("ul.lines", problems.map(({ place, cause }) => h("li", h("bdi", place), `: ${cause}`)),
    total > problems.length && h("li", `and ${(total - problems.length).toLocaleString("en")} more`));
