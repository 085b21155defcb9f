// The dialogs that edit a topic. Each says beforehand what will happen to tags and answers.

import { post } from "./api.js";
import { counted, dialog, fill, h } from "./dom.js";
import { picker } from "./picker.js";

const LATER = "No tag changes until you choose “Update the tags”.";
const quoted = (text) => `“\u2068${text}\u2069”`; // isolated, as it may run from right to left
const field = (label, control, hint) => h("label.field", label, control, hint && h("span.small", hint));
const outcome = (...sentences) => h("div.outcome", { role: "status" }, sentences.filter(Boolean).map((text) => h("p", text)));
const nameBox = (value) => h("input", { name: "name", value, required: true, maxlength: 500, dir: "auto", autocomplete: "off" });
const textBox = (name, rows, value) => h("textarea", { name, rows, dir: "auto", maxlength: 10000 }, value);
const lines = (text) => text.split("\n").filter((line) => line.trim());
const answersAbout = (count) => `Your answers about ${counted(count, "document")}`;

/** `done` gets the id of the topic to show next, and what to tell the person. */
export function edits(page, list, done) {
  const send = (edit, body, more) => post(`/categories/${edit}`, body, { taxonomy: page.taxonomy, ...more });
  const within = (topic, { id }) => Boolean(topic) && (topic.id === id || within(list.byId.get(topic.parent), { id }));

  async function ask({ title, action, body, submit, told, next }) {
    let effect;
    const content = h("div.topics.stack", body);
    await dialog({ title, action, body: content, submit: async (form) => (effect = await submit(form)) });
    if (!effect) return;
    const isBehind = !effect.tags_stand && page.outline().documents > 0;
    await done(effect.id ?? next, told(effect) + (isBehind ? " Choose “Update the tags” at the top when you are done." : ""));
  }

  /** A dialog whose outcome depends on a second topic, and is asked for as soon as that is picked. */
  function withOther({ edit, label, choices, request, describe, ...rest }) {
    let chosen = null;
    const preview = h("div", outcome(rest.hint));
    const input = picker(choices, { label, onPick });

    async function onPick(other) {
      input.input.value = other.path;
      const mine = (chosen = { other, effect: send(edit, request(other), { dry_run: true }) });
      const content = await mine.effect.then((effect) => outcome(...describe(other, effect)), ({ message }) => h("p.error", message));
      mine.isShown = true;
      if (mine === chosen) fill(preview, content);
    }

    input.input.addEventListener("input", () => ((chosen = null), fill(preview, outcome(rest.hint))));
    return ask({
      ...rest,
      body: [input, preview],
      async submit() {
        if (!chosen) throw new Error("Choose a topic from the list first.");
        const { other, effect, isShown } = chosen;
        return send(edit, request(other), { force: Boolean(isShown) && (await effect).lost_answers > 0 });
      },
    });
  }

  const add = (parent) => ask({
    title: parent ? `Add a topic below ${quoted(parent.name)}` : "Add a topic",
    action: "Add",
    body: [
      field("Name", nameBox("")),
      field("Description (optional)", textBox("description", 2, "")),
      outcome(
        `${LATER} Documents that fit the new topic then move to it. Your answers stay as they are.`,
        parent && !list.children.has(parent.id) &&
          `${quoted(parent.name)} becomes a group, and documents are then matched with the topics in it. So add one for each kind of document that it holds.`),
    ],
    submit: (form) => send("add", { name: form.get("name"), description: form.get("description"), parent: parent?.id }),
    told: ({ path }) => `Added ${quoted(path)}.`,
  });

  const describe = (topic) => ask({
    title: `Describe ${quoted(topic.name)}`,
    action: "Save",
    body: [
      field("What belongs here?", textBox("description", 2, topic.description)),
      field("Other words for it, one a line", textBox("synonyms", 2, topic.synonyms.join("\n"))),
      field("Examples of texts that belong here, one a line", textBox("examples", 3, topic.examples.join("\n"))),
      outcome(`All of this helps to match documents. ${LATER} Some may then move to or from this topic. Your answers stay as they are.`),
    ],
    submit: (form) => send("describe", {
      category: topic.id, description: form.get("description"), synonyms: lines(form.get("synonyms")), examples: lines(form.get("examples")),
    }),
    told: () => "Saved.",
  });

  function rename(topic) {
    const name = nameBox(topic.name);
    const choice = (value, title, text) =>
      h("label.choice", h("input", { type: "radio", name: "kind", value, checked: value === "label" }), h("span", h("strong", title), h("span.muted.small", text)));
    name.addEventListener("focus", () => name.select(), { once: true });
    return ask({
      title: `Rename ${quoted(topic.name)}`,
      action: "Rename",
      body: [
        field("New name", name),
        h("div.stack.tight", { role: "radiogroup", "aria-label": "What the new name does" },
          choice("label", "Change only the label", `Documents are still matched by ${quoted(topic.matched_as)}. No tag moves, so earlier figures stand.`),
          choice("match", "Match documents by the new name too", "For when the meaning changes. Tags may move once you choose “Update the tags”.")),
        h("p.muted.small", "Either way, your answers stay with the topic."),
      ],
      submit: (form) => send("rename", { category: topic.id, name: form.get("name"), rematch: form.get("kind") === "match" }),
      told: ({ path, tags_stand }) => `Renamed to ${quoted(path)}.${tags_stand ? " No tag has moved." : ""}`,
    });
  }

  const TOP = { id: null, name: "The top level", path: "The top level", synonyms: [] };
  const move = (topic) => withOther({
    edit: "move",
    title: `Move ${quoted(topic.name)}`,
    action: "Move",
    label: "Find its new place",
    hint: "The topic takes its tags, its answers and the topics below it along.",
    choices: [TOP, ...list.topics.filter((other) => !within(other, topic))].filter(({ id }) => id !== topic.parent),
    request: (other) => ({ category: topic.id, parent: other.id }),
    describe: (other, { lost_answers }) => [
      `It goes ${other.id ? `below ${quoted(other.name)}` : "to the top level"}, with its tags. A topic's place helps to match documents, so some tags may move once you choose “Update the tags”.`,
      other.id && !list.children.has(other.id) && `${quoted(other.name)} becomes a group, and documents are then matched only with the topics in it.`,
      lost_answers
        ? h("strong.danger", `${answersAbout(lost_answers)} chose this topic and ruled out its new place. That ruling is dropped.`)
        : "Your answers stay with the topic.",
    ],
    told: () => `Moved ${quoted(topic.name)}.`,
  });

  const merge = (topic) => withOther({
    edit: "merge",
    title: `Merge ${quoted(topic.name)} into another topic`,
    action: "Merge",
    label: "Find the topic to keep",
    hint: "The two topics' tags and answers are united, under the name of the one that you keep.",
    choices: list.topics.filter((other) => !within(other, topic)),
    request: (other) => ({ category: topic.id, into: other.id }),
    describe: (other, { answers, merged }) => [
      `${quoted(topic.name)} becomes part of ${quoted(other.name)} at once, with its ${counted(topic.documents, "document")}. No other tag moves, and new documents about either go to ${quoted(other.name)}.`,
      list.children.has(topic.id) && `The topics below it pass to ${quoted(other.name)}.${merged[1] ? ` There, ${counted(merged.length - 1, "pair")} of the same name will be merged too.` : ""}`,
      answers > 0 && `${answersAbout(answers)} are carried over.`,
      `To part them again, add ${quoted(topic.name)} where it is now.`,
    ],
    told: ({ path }) => `Merged into ${quoted(path)}. No other tag has moved.`,
  });

  async function remove(topic) {
    const { removed, lost_answers } = await send("remove", { category: topic.id }, { dry_run: true });
    return ask({
      title: `Remove ${quoted(topic.name)}?`,
      action: "Remove",
      next: topic.parent,
      body: [
        outcome(
          removed[1] && `The ${removed[2] ? `${counted(removed.length - 1, "topic")} below it go` : "topic below it goes"} too.`,
          topic.documents
            ? `This tag is taken off ${counted(topic.documents, "document")} at once. The documents stay, and “Update the tags” then finds other topics for them.`
            : "No document has this tag.",
          lost_answers ? h("span.danger", `What you answered about this topic for ${counted(lost_answers, "document")} is lost for good. To keep that, merge the topic instead.`) : "None of your answers is lost."),
        lost_answers > 0 && h("label.row", h("input", { type: "checkbox", required: true }), "Drop these answers"),
      ],
      submit: () => send("remove", { category: topic.id }, { force: lost_answers > 0 }),
      told: () => `Removed ${quoted(topic.name)}.`,
    });
  }

  return { add, describe, rename, move, merge, remove };
}
