// Makes the conditions of `where`, and says them in plain words.

import { get } from "./api.js";
import { fill, h, number, percent } from "./dom.js";
import { picker } from "./picker.js";

const SIGNS = { "=": "is", "==": "is", "!=": "is not", "<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least" };
const DATE_SIGNS = { "<": "is before", "<=": "is up to", ">": "is after", ">=": "is from" };
const OWN = ["tag", "tags", "exacttag", "confidence", "classified", "corrected"];
const keyOf = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Only for showing a condition. The service decides what it means. */
function parsed(text, columns) {
  const column = columns.filter((name) => text.startsWith(name) && /^\s*(!=|[=<>])/.test(text.slice(name.length)))
    .sort((a, b) => b.length - a.length)[0];
  const name = column ?? text.match(/^.+?(?=\s*(!=|[=<>]))/s)?.[0] ?? text;
  const [, sign, , value] = text.slice(name.length).match(/^\s*(<=|>=|!=|==?|<|>)\s*(["']?)(.*)\2$/s) ?? [];
  const key = keyOf(name).replace(/^graphcat/, "");
  const isOwn = OWN.includes(key) && !columns.some((other) => keyOf(other) === keyOf(name));
  return { name, sign, value, own: isOwn && key };
}

function inWords(text, { columns, categories }) {
  const { name, sign, value, own } = parsed(text, columns);
  if (!sign) return text;
  const isNot = sign === "!=";
  const isYes = /^(yes|true)$/i.test(value) !== isNot;
  if (own === "corrected") return isYes ? "Decided by a person" : "Decided by graphcat";
  if (own === "classified") return isYes ? "Looked at by graphcat" : "Not tagged yet";
  if (own === "confidence") return `Confidence ${SIGNS[sign]} ${percent(Number(value))}`;
  if (own) {
    const topic = categories.find(({ id, path, name }) => [id, path, name].includes(value));
    if (!topic && /^(none|untagged|)$/i.test(value)) return isNot ? "Has a topic" : "Has no topic";
    return `Topic ${SIGNS[sign]} ${topic?.path ?? value}${own === "exacttag" ? " itself" : ""}`;
  }
  if (!value) return `${name} ${isNot ? "is filled in" : "is empty"}`;
  return `${name} ${(/^\d{4}-\d\d/.test(value) && DATE_SIGNS[sign]) || SIGNS[sign]} ${value}`;
}

const condition = (name, sign, value) => name + sign + (/^[\s'"<>]|=|\s$/.test(value) ? `"${value}"` : value);

export function filters(taxonomy, known, onChange) {
  let where = [];
  const chips = h("div.row", { role: "group", "aria-label": "Filters" });
  const panel = h("div.card.choices", { hidden: true });
  const button = h("button", { "aria-expanded": "false", onclick: () => unfold(panel.hidden) }, "Filter");
  const own = (name) => (known.columns.some((column) => keyOf(column) === name) ? `graphcat.${name}` : name);
  const field = (label, control) => h("label.field", label, control);

  function unfold(isOpen) {
    panel.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
    if (isOpen) drawPanel();
    else if (panel.contains(document.activeElement)) button.focus();
  }

  /** They take the place of earlier conditions on the same thing. */
  function add(...texts) {
    const subject = (text) => ((test) => test.own || test.name)(parsed(text, known.columns));
    onChange([...where.filter((old) => !texts.map(subject).includes(subject(old))), ...texts]);
    if (!panel.hidden) button.focus();
    unfold(false);
  }

  /** Arrow keys change a closed list at once, so a choice made by them waits for Enter. */
  function menu(prompt, options, choose = add) {
    let byKey = false;
    const select = h("select", {
      onpointerdown: () => (byKey = false),
      onkeydown({ key }) {
        byKey = key !== "Enter";
        if (!byKey && select.value) setTimeout(() => choose(select.value));
      },
      onchange: () => select.value && !byKey && choose(select.value),
    }, h("option", { value: "" }, prompt), options.map(([value, label]) => h("option", { value }, label)));
    return select;
  }

  function drawPanel() {
    const values = h("div.values");
    const confidence = (test, label) => [own("confidence") + test, label];
    const column = h("select", { onchange: () => drawValues(values, column.value) },
      h("option", { value: "" }, "Choose one"), known.columns.map((name) => h("option", { value: name }, name)));
    const onPick = ({ id, path }) => add(condition(own("tag"), "=", known.categories.some((c) => c.id === path && c.id !== id) ? id : path));
    fill(panel,
      field("Topic", picker(known.categories, { label: "Find a topic", onPick })),
      field("Confidence", menu("Any", [
        confidence(">=0.9", "At least 90%"), confidence(">=0.7", "At least 70%"),
        confidence("<0.7", "Under 70%"), confidence("<0.5", "Under 50%"), [`${own("tag")}=`, "No topic at all"],
      ])),
      field("Decided by", menu("Anyone", [[`${own("corrected")}=yes`, "A person"], [`${own("corrected")}=no`, "graphcat"]])),
      known.columns.length > 0 && field("Column", column),
      values);
  }

  async function drawValues(holder, name) {
    holder.dataset.column = name;
    fill(holder);
    if (!name) return;
    const { kind, distinct, least, greatest, commonest } = await get("/documents/values", { taxonomy, column: name });
    if (holder.dataset.column !== name) return;
    const options = commonest.map((value) => [value.condition, `${value.value} (${number(value.documents)})`]);
    const isRange = kind !== "text";
    const bound = (label, sign, value) =>
      field(label, h("input", { type: kind, step: "any", name: sign, value: kind === "date" ? value.slice(0, 10) : value }));
    const onsubmit = (event) => {
      event.preventDefault();
      const given = [...new FormData(event.target)].filter(([, value]) => value);
      const moved = given.filter(([sign, value]) => value !== event.target.elements[sign].defaultValue);
      if (given.length) add(...(moved.length ? moved : given).map(([sign, value]) => condition(name, sign, value)));
    };
    fill(holder,
      (!isRange || (kind === "number" && distinct <= 30)) &&
        field(`${name} is`, menu("Choose a value", [...options, [`${name}=`, "(empty)"]])),
      (isRange || distinct > commonest.length) &&
        h("form.row", { onsubmit },
          isRange ? [bound("From", ">=", least), bound("Up to", "<=", greatest)] : field("Or type a value", h("input", { name: "=" })),
          h("button", "Apply")));
  }

  function draw(now) {
    where = now;
    const remove = (kept) => () => (onChange(kept), button.focus());
    fill(chips,
      where.map((text) => {
        const words = inWords(text, known);
        return h("button.chip.tag", { "aria-label": `Remove the filter: ${words}`, onclick: remove(where.filter((other) => other !== text)) },
          words, h("span.muted", "×"));
      }),
      where.length > 1 && h("button.chip.quiet.muted", { onclick: remove([]) }, "Remove all"));
    chips.hidden = !where.length;
  }

  return { element: [panel, chips], button, draw, only: (name, value) => add(condition(name, "=", String(value))) };
}
