// The job at work, what it asks, and what it has done.

import { get } from "./api.js";
import { counted, fill, h, number } from "./dom.js";
import { stepsOf } from "./jobs.js";
import { problemList } from "./start-controls.js";

const STEPS = {
  Embedding: "Reading for meaning",
  "Embedding category names": "Reading the topics",
  "Storing category profiles": "Storing what was learnt",
};
const ANSWERS = {
  keep_both: ["Keep both", "The new documents get the file's name before their ids."],
  edited: ["They are edits of the same ones", "The stored texts are overwritten, and their corrections are kept."],
  columns_only: ["Add only the columns", "The stored texts stay as they are."],
  replace: ["Replace the stored documents", "Their texts and corrections are lost."],
};
const TOPIC_ANSWERS = {
  replace: ["Replace that list", "Its topics and tags are lost."],
  force: ["Drop these corrections", "To keep them, rename or merge the topics under Topics instead."],
};

/** Draws the job until it has ended, and gives it then. */
export async function watch(root, id, signal) {
  const [done, now, hint, notes] = [h("ul.done"), h("div.stack.tight"), h("p.muted", { role: "status" }), h("ul.lines.muted")];
  const heading = h("h1", { tabindex: -1 }, "Reading and tagging your documents");
  fill(root, h("div.card.stack.working", heading, h("div.stack.tight", done, now), hint, notes));
  heading.focus();
  const seen = new Set();
  for (let drawn; ; await new Promise((resolve) => setTimeout(resolve, 300))) {
    const job = await get(`/jobs/${id}`, {}, signal);
    if (job.state === "done" || job.state === "failed") return job;
    if (drawn === JSON.stringify(job)) continue;
    drawn = JSON.stringify(job);
    job.steps.forEach((step) => (step.label = STEPS[step.label] ?? step.label));
    const running = job.steps.map(({ label }) => label);
    running.forEach((label) => seen.add(label));
    fill(done, [...seen].filter((label) => !running.includes(label)).map((label) => h("li", label)));
    fill(now, stepsOf({ ...job, name: job.state === "waiting" ? "Waiting for other work to end" : "Working" }));
    const words = running.some((label) => label.startsWith("Fetching"))
      ? "The language model is downloaded once, which can take some minutes. Your documents stay on this machine."
      : "You can close or reload this page. The work goes on.";
    if (hint.textContent !== words) fill(hint, words);
    fill(notes, job.notes.slice(-6).map((note) => h("li", note)));
  }
}

/** Why the job failed. If there are ways to go on, each is a button that calls `answer`. */
export function failureOf({ error, result }, answer) {
  const { upload, answers = [] } = result?.question ?? {};
  const offered = Object.entries(upload ? ANSWERS : TOPIC_ANSWERS).filter(([name]) => answers.includes(name));
  return h("div.note.stack.failure", { role: "alert", tabindex: -1 },
    h("div.stack.tight", h("h2", offered.length ? "What should happen to what is stored?" : "That did not work"), h("p", error)),
    offered.map(([name, [label, meaning]]) =>
      h("div.answer", h(["replace", "force"].includes(name) ? "button.danger" : "button", { type: "button", onclick: () => answer(upload, name) }, label), h("span", meaning))));
}

function countsOf({ new: fresh, changed, unchanged, moved, blank }) {
  const counts = [[fresh, "new"], [changed, "updated"], [moved, "under another id"], [unchanged, "already stored"]].filter(([count]) => count);
  const words = counts.map(([count, how], n) => `${n ? number(count) : counted(count, "document")} ${how}`.replace(/(documents?) new$/, "$1 added"));
  return [...words, ...(blank ? [`${number(blank)} without text`] : [])].join(", ");
}

/** `added` has the result of each upload, with its label. */
export function summaryOf(job, added, page, again) {
  const { tagged } = job.result;
  const tagsOf = ({ taxonomy, categories, documents, untagged, topics_hardly_fit }) => [
    h("p", tagged.length > 1 && h("strong", h("bdi", taxonomy), ": "),
      `${number(documents - untagged)} of ${counted(documents, "document")} got a tag from your ${counted(categories, "topic")}.`,
      untagged > 0 && ` For the ${untagged > 1 ? `other ${number(untagged)}` : "other one"}, no topic seemed to fit.`),
    topics_hardly_fit && h("p.note", "These topics hardly fit these documents. Look at a few, and change or describe the topics if the tags seem wrong."),
  ];
  const lead = (part, label, words, kind = "") => h("div.stack.tight", h(`a.button${kind}`, { href: page.link(part) }, label), h("p.muted.small", words));
  return h("div.card.stack.finished",
    h("h1", { tabindex: -1 }, tagged.length ? "Your documents are tagged" : "Your data is stored"),
    h("div.stack.tight", tagged.map(tagsOf)),
    added.length > 0 && h("ul.done", added.map((one) => h("li", h("bdi", one.label), `: ${countsOf(one)}.`))),
    added.filter(({ skipped }) => skipped).map(({ label, problems, skipped }) =>
      h("div.note.stack.tight", h("strong", "Left out of ", h("bdi", label)), problemList(problems, skipped))),
    tagged.length > 0 && h("div.sides",
      lead("check", "Check some tags", "Each answer improves the other tags, and shows how accurate they are.", ".primary"),
      lead("overview", "See the overview", "Which topics are large, which are growing, and what people wrote.")),
    job.notes.length > 0 && h("details", h("summary", "Notes"), h("ul.lines.muted", job.notes.map((note) => h("li", note)))),
    h("div", h("button", { type: "button", onclick: again }, "Add more")));
}
