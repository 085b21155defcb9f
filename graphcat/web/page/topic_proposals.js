// The topics that the list lacks, and those in it that are empty or too alike.

import { get, post } from "./api.js";
import { counted, dialog, fill, h, toast } from "./dom.js";
import { follow } from "./jobs.js";

const SHOWN_EMPTY = 12;
// Earlier proposals start folded, as they would push the list of topics off the screen.
let isUnfolded = false;

/** `groups` gives the paths that a new topic may go below. `done` gets the paths that were added. */
export function proposalsView(page, groups, done) {
  const which = { taxonomy: page.taxonomy };
  const element = h("section.card.stack.proposals", { "aria-label": "Missing topics" });
  const look = h("button", { onclick: discover }, "Look for them");

  async function discover() {
    fill(look, "Looking…").disabled = true;
    try {
      await follow(await post("/proposals", undefined, which));
      isUnfolded = true;
      await load();
    } finally {
      fill(look, "Look again").disabled = false;
    }
  }

  async function send(body) {
    const paths = await post("/proposals/accept", body, which);
    isUnfolded = true;
    toast(`Added ${paths.length > 1 ? counted(paths.length, "topic") : `“${paths[0]}”`}. Choose “Update the tags” at the top when you are done.`);
    await done(paths);
    await load();
  }

  const accept = ({ number, name, parent }) => dialog({
    title: "Add this topic",
    action: "Add",
    body: h("div.stack",
      h("label.field", "Name", h("input", { name: "name", value: name, required: true, maxlength: 500, dir: "auto", autocomplete: "off" })),
      groups().length > 0 && h("label.field", "Below",
        h("select", { name: "parent" }, h("option", { value: "" }, "The top level"),
          groups().map((path) => h("option", { value: path, selected: path === parent }, path)))),
      h("p.muted.small", "Its keywords become its description, and its quotes its examples.")),
    submit: (form) => send({ numbers: [number], name: form.get("name"), parent: form.get("parent") ?? "" }),
  });

  const card = (one) =>
    h("li.stack.tight",
      h("div.row",
        h("h3.grow", h("bdi", one.name)),
        one.accepted ? h("span.muted", "Added") : h("button", { "aria-label": `Add ${one.name}`, onclick: () => accept(one) }, "Add")),
      h("p.muted.small", counted(one.documents.length, "document"), one.now_in && [", now mostly in ", h("bdi", one.now_in)]),
      h("div.row", one.keywords.map((word) => h("a.chip", { href: page.link("documents", { q: word }) }, word))),
      one.quotes.slice(0, 2).map((quote) => h("blockquote", { dir: "auto" }, quote)));

  const list = (proposals) =>
    h("details", { open: isUnfolded || !page.taxonomy, ontoggle: ({ target }) => { isUnfolded = target.open; } },
      h("summary", counted(proposals.length, "proposal")),
      h("ul", proposals.map(card)));

  async function load() {
    const found = await get("/proposals", which, page.signal);
    const open = found?.proposals.filter(({ accepted }) => !accepted) ?? [];
    if (found && !look.disabled) fill(look, "Look again");
    fill(element,
      h("div.row",
        h("div.grow", h("h2", page.taxonomy ? "Missing topics" : "Topics from your documents"),
          h("p.muted", page.taxonomy ? "Groups of documents that no topic describes well." : "Groups of documents that are about the same thing.")),
        h("div.row", open.length > 1 && h("button", { onclick: () => send({ numbers: open.map(({ number }) => number) }) }, "Add all"), look)),
      found && [
        found.proposals.length ? list(found.proposals) : h("p", "No further topic stands out."),
        found.alike.map(([one, other]) => h("p.note", `“${one}” and “${other}” are hard to tell apart. Describe them, or merge them.`)),
        found.empty.length > 0 && h("p.muted", `No document has: ${found.empty.slice(0, SHOWN_EMPTY).join(", ")}`,
          found.empty.length > SHOWN_EMPTY ? ` and ${found.empty.length - SHOWN_EMPTY} more.` : "."),
      ]);
  }

  return { element, load };
}
