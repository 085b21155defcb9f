// What Check draws. Nothing here keeps state.

import { counted, h, number, percent } from "./dom.js";
import { pathOf } from "./picker.js";

const SHOWN_COLUMNS = 12;

const key = (sign) => h("kbd", { "aria-hidden": "true" }, sign);

/** A click leaves the focus where it is, so that Enter keeps its meaning. */
export const control = (label, sign, shortcut, onclick, kind = "button") =>
  h(kind, { type: "button", "aria-keyshortcuts": shortcut, onclick, onmousedown: (event) => event.preventDefault() },
    sign && key(sign), label);

export function documentOf({ id, title, text, is_cut, is_random, fields }, link) {
  const columns = Object.entries(fields)
    .filter(([, value]) => value != null && value !== "")
    .map(([name, value]) => h("div", h("dt", name), h("dd", { dir: "auto" }, [value].flat().join(", "))));
  const others = columns.slice(SHOWN_COLUMNS);
  return [
    h("div.row.small",
      h("a.id", { href: link("documents", { id }), title: "Open it in Documents" }, id),
      is_random && h("span.chip.tag", { title: "Its answer measures the accuracy, so please do not skip it." }, "Drawn at random")),
    title && !text.startsWith(title) && h("h2", { dir: "auto" }, title),
    text.trim() ? h("p.prose", { dir: "auto" }, text.trim()) : !title && h("p.muted", "This document has no text."),
    is_cut && h("p.note", `The text is very long, so only its first ${number([...text].length)} characters are shown.`),
    columns.length > 0 && h("dl", columns.slice(0, SHOWN_COLUMNS)),
    others.length > 0 && h("details", h("summary.small.muted", counted(others.length, "more column")), h("dl", others)),
  ];
}

export function choicesOf(choices, { ticked, proposed, onChoose }) {
  if (!choices.length) return h("li.muted", "No topic is suggested for this document. Type to find one.");
  return choices.map((choice, at) => {
    const { id, name, chance } = choice;
    const shown = chance == null ? "" : chance < 0.005 ? "<1%" : chance > 0.995 ? ">99%" : percent(chance);
    const label = [h("span.grow", { dir: "auto" }, pathOf(choice)), h("span.number.small.muted", shown)];
    const answer = control(label, `${at + 1}`, `${at + 1}`, (event) => onChoose(at, event.shiftKey, event), "button.choice");
    answer.title = choice.path;
    answer.style.setProperty("--chance", percent(chance ?? 0));
    const tick = control(ticked.has(id) ? "✓" : "+", null, null, () => onChoose(at, true), "button.tick");
    Object.assign(tick, { ariaPressed: ticked.has(id), ariaLabel: `${name}, as one of several`, title: "One of several" });
    return h(ticked.has(id) ? "li.ticked" : proposed.includes(id) ? "li.proposed" : "li", answer, tick);
  });
}

export function standingOf(standing) {
  const { answers, documents, accuracy, needed, random_answers, can_measure } = standing;
  const figure = (big, small) => h("div.figure", h("strong", big), h("span.muted.small", small));
  const bar = (from, to, ...more) =>
    h("div.range", { "aria-hidden": "true" }, h("span", { style: `left: ${100 * from}%; right: ${100 - 100 * to}%` }), more);
  const measured = !can_measure ? figure("No accuracy", "Random answers cannot measure the method “sequence”.")
    : accuracy ? [
      figure(`${percent(accuracy.value)} accuracy`,
        `${percent(accuracy.low)} to ${percent(accuracy.high)} (95% interval), from ${counted(random_answers, "random answer")}`),
      bar(accuracy.low, accuracy.high, h("i", { style: `left: ${100 * accuracy.value}%` }))]
    : !needed ? figure("Accuracy not known", "It is measured again once the tags are updated.")
    : needed > documents - answers ? figure("Accuracy not known", "Too few documents are left for a random sample.")
    : [figure("No accuracy yet", `It needs ${counted(needed, random_answers ? "more random answer" : "random answer")}.`),
      bar(0, random_answers / (random_answers + needed))];
  return [
    figure(counted(answers, "answer"), `of ${counted(documents, "document")}`),
    h("div.measured", { title: "How often the first suggestion is right for documents that nobody has checked" }, measured),
  ];
}

export const unfairnessOf = (unanswered, onSkipped) => [
  `${counted(unanswered, "unanswered random question")} may bias the accuracy. `,
  control(unanswered === 1 ? "Answer it" : "Answer them", null, null, onSkipped),
];

export function restOf({ needs_classify, skipped, elsewhere }, { isTagging, link, onTag, onSkipped }) {
  if (needs_classify && isTagging) return [h("h2", "The documents are being tagged"), h("p", "The questions begin as soon as the topics are learnt.")];
  if (needs_classify) {
    return [h("h2", "The tags need updating first"), h("p", "Questions come from what graphcat has learnt of the topics as they are now. Your answers are kept."),
      h("button.primary", { onclick: onTag }, "Update the tags")];
  }
  return [
    h("h2", skipped || elsewhere ? "There is nothing else to ask" : "Every document has an answer"),
    elsewhere > 0 && h("p", `${counted(elsewhere, "document")} ${elsewhere === 1 ? "is" : "are"} open in another window.`),
    skipped > 0 ? h("button.primary", { onclick: onSkipped }, `Go back to ${counted(skipped, "skipped document")}`)
      : h("a.button.primary", { href: link("overview") }, "See the overview"),
  ];
}
