// One document: its tags and how to change them, its whole text, and why it has those tags.

import { get } from "./api.js";
import { network } from "./documents-network.js";
import { marked, pour, tagChips, valueOf } from "./documents-text.js";
import { fill, h, number, percent } from "./dom.js";
import { picker } from "./picker.js";

const LONG = 2500; // characters; a longer text scrolls by itself, so that what follows is in reach

const lastName = (path) => path.split(" > ").at(-1);

function showMatch(text) {
  const match = text?.querySelector(".match");
  if (match && !text.scrollTop) text.scrollTop = match.getBoundingClientRect().top - text.getBoundingClientRect().top - 80;
}

export function reader({ page, view, known, changer, open, step, narrow, filter }) {
  let asking, parts;
  const count = h("span.muted.small.number");
  const key = (label, name, sign, onclick) =>
    h("button.quiet", { "aria-label": label, title: `${label} (${name})`, "aria-keyshortcuts": name, onclick }, sign, h("kbd", name));
  const body = h("div.stack.body");
  const element = h("article.card.reader", { "aria-label": "The open document", tabindex: -1, hidden: true },
    h("div.row.head",
      h("button.quiet", { onclick: () => open(null) }, "← The list"), h("span.grow"), count,
      key("Previous document", "k", "↑", () => step(-1)), key("Next document", "j", "↓", () => step(1))),
    body);

  /** Draws a part only if it has changed, so that a reload takes away no focus and no place. */
  function draw(name, state, children) {
    const part = parts[name];
    if (part.state === (part.state = JSON.stringify(state))) return;
    const hadFocus = part.contains(document.activeElement);
    fill(part, children());
    if (hadFocus) element.focus({ preventScroll: true });
  }

  function frame(id) {
    const how = h("select", { "aria-label": "What to do with the topic" },
      h("option", { value: "replace" }, "Change to"), h("option", { value: "add" }, "Add"));
    parts = {
      id, how,
      title: h("h2", { dir: "auto" }), tags: h("div.row"), choice: h("div.row.choice"), verdicts: h("div.row.verdicts"),
      legend: h("p.small.muted"), text: h("div.prose"), why: h("section.stack.tight"), columns: h("section.stack.tight"),
      network: h("section.stack.tight"), similar: h("section.stack.tight"),
    };
    fill(body,
      parts.title, h("div.stack.tight.topics", parts.tags, parts.choice, parts.verdicts),
      h("div.stack.tight", parts.text, parts.legend), parts.why, parts.columns, parts.network, parts.similar,
      h("div", h("button.danger", { onclick: () => changer.remove([id]) }, "Remove this document…")));
    body.scrollTop = 0;
  }

  function drawDocument(one) {
    const { id, tags, correction, fields } = one;
    const correct = (change) => changer.correct([id], change);
    const verdict = (label, change) => h("button", { onclick: () => correct(change) }, label);
    const refuser = (tag) => h("button.quiet", { "aria-label": `It is not about ${tag.name}`, onclick: () => correct({ refuse: [tag.id] }) }, "×");
    draw("tags", [tags, one.classified, one.corrected], () => tagChips(one, refuser));
    if (parts.categories !== (parts.categories = known.categories)) {
      const onPick = (topic) => (correct({ [parts.how.value]: [topic.id] }), element.focus({ preventScroll: true }));
      fill(parts.choice, parts.how, picker(known.categories, { label: "Find another topic", onPick }));
    }
    draw("verdicts", [tags, correction], () => [
      tags.length > 0 && !correction?.only && verdict(tags.length > 1 ? "These are right" : "This is right", { replace: tags.map((tag) => tag.id) }),
      !correction?.none && verdict("No topic fits", { undo: true, none: true }),
      correction && verdict("Let graphcat decide", { undo: true }),
    ]);
    if (parts.written !== one.text || parts.heading !== one.title) {
      [parts.written, parts.heading, parts.marks] = [one.text, one.title, null];
      fill(parts.title, one.title || null);
      const isLong = parts.text.classList.toggle("long", one.text.length > LONG);
      if (isLong) Object.assign(parts.text, { tabIndex: 0, role: "region", ariaLabel: "The whole text" });
      pour(parts.text, [{ text: one.text }]);
    }
    const cell = (name, value) => [value].flat().map((item) => valueOf(item).length > 80 || /^\d{4}-\d\d-\d\dT/.test(item)
      ? h("bdi", valueOf(item))
      : h("button.quiet.link", { title: `Show only documents with this ${name}`, onclick: () => filter.only(name, item) }, h("bdi", valueOf(item))));
    draw("columns", fields, () => [
      h("h3", "Columns"),
      h("dl", h("dt", "id"), h("dd", id), Object.entries(fields).map(([name, value]) => [h("dt", name), h("dd", cell(name, value))])),
    ]);
    draw("network", [one.keywords, one.links], () => one.keywords.length > 0 && [
      h("h3", "Keyword network"),
      network(one, (word) => narrow({ q: word.includes(" ") ? `"${word}"` : word })),
    ]);
  }

  function drawReasons(why) {
    const marks = JSON.stringify([why.words, view.q, why.text.length]);
    const isNewSearch = parts.q !== (parts.q = view.q);
    if (parts.marks !== (parts.marks = marks)) {
      fill(parts.title, marked(why.title));
      pour(parts.text, why.text).then(() => isNewSearch && showMatch(parts?.text));
    }
    const has = (kind) => [why.title, why.text].some((segments) => segments.some(({ mark }) => mark === kind || mark === "both"));
    const [isDeciding, isMatch] = [has("deciding"), has("match")];
    draw("legend", [isDeciding, isMatch, why.guess], () => [
      isDeciding && [h("mark.deciding", "These words"), ` point to ${lastName(why.guess)}. `],
      isMatch && [h("mark.match", "These"), " match the search."],
    ]);
    const isChance = why.method === "adaptive";
    draw("why", [why.explained, why.reasons, why.likeliest, why.passage], () => [
      h("h3", "Why it has its tags"),
      !why.explained && h("p.muted", "graphcat can say why once it has tagged with the topics as they are now."),
      why.reasons.map((reason) => h("p", reason)),
      why.likeliest.length > 0 && h("table.likeliest",
        h("caption.muted.small", isChance ? "graphcat’s chance for each topic" : "graphcat’s score for each topic"),
        why.likeliest.filter(({ weight }, at) => !at || weight >= 0.005).map(({ name, weight }) =>
          h("tr", h("td", name),
            h("td.bar", h("span", { style: `width: ${100 * Math.max(0, Math.min(1, weight))}%` })),
            h("td.number", isChance ? percent(weight) : weight.toFixed(2))))),
      why.passage && parts.written.length > 600 && [h("p.muted.small", "The passage that says it best"), h("blockquote", { dir: "auto" }, why.passage)],
    ]);
    const go = (id) => (event) => (event.preventDefault(), open(id));
    draw("similar", why.similar, () => why.similar.length > 0 && [
      h("h3", "Similar documents"),
      h("ul.similar", why.similar.map(({ id, title, tag }) =>
        h("li", h("a", { href: page.link("documents", { id }), dir: "auto", onclick: go(id) }, title || id),
          h("span.muted.small", tag ? lastName(tag) : "No topic")))),
    ]);
  }

  async function load() {
    asking?.abort();
    const { id, q } = view;
    element.hidden = !id;
    if (!id) return void (fill(body), (parts = null));
    asking = new AbortController();
    const signal = AbortSignal.any([asking.signal, page.signal]);
    // Until the next one has come, the last is in view, and must not be corrected in its place.
    body.inert = parts?.id !== id;
    try {
      const one = await get("/documents/one", { taxonomy: page.taxonomy, id }, signal);
      if (parts?.id !== id) frame(id);
      body.inert = false;
      drawDocument(one);
    } catch (failure) {
      if (signal.aborted) return;
      [parts, body.inert] = [null, false];
      return void fill(body, h("div.empty", h("h2", "This document cannot be shown"), h("p", failure.message)));
    }
    get("/documents/explanation", { taxonomy: page.taxonomy, id, q }, signal).then(drawReasons, (failure) =>
      signal.aborted || draw("why", failure.message, () => h("p.error", failure.message)));
  }

  return {
    element,
    load,
    chooseTopic: () => parts?.choice.querySelector("input").focus(),
    place: (at, total) => fill(count, at && `${number(at)} of ${number(total)}`),
  };
}
