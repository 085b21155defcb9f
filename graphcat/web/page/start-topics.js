// The topics: typed or from a file, beside the tree as it was understood.

import { call } from "./api.js";
import { counted, fill, h, number, toast } from "./dom.js";
import { choice, encodingChoice, headerChoice, redraw, tick, ticks } from "./start-controls.js";
import { chooser, discard, send } from "./start-files.js";

const EXAMPLE = "Waiting times\nStaff\n  Doctors\n  Reception: booking and phone calls\nParking";
const TICKED = ["level-column", "by-code", "flat"];
const PAUSE = 250; // milliseconds without typing, before the text is read

/** `entry` is what a reload keeps: {text, file: {id, label}, layout}. */
export function topicsEditor(entry, changed) {
  const oninput = () => {
    Object.assign(entry, { text: area.value, layout: {} });
    look(PAUSE);
  };
  const area = h("textarea", { rows: 9, placeholder: EXAMPLE, dir: "auto", wrap: "off", "aria-describedby": "topics-hint", oninput }, entry.text);
  const typing = h("div.stack.tight",
    h("label.field", "Your topics, one a line", area),
    h("p.muted.small", { id: "topics-hint" }, "Indent a subtopic, or write ", h("code", "Staff > Doctors"), ". To describe one, write ", h("code", "Name: what it covers"), "."),
    h("div.row", chooser("Choose a file of topics", { name: "topics" }, take), h("span.muted.small", "or drop one here")));
  const [chosen, questions, tree] = [h("div.stack"), h("div.stack"), h("div.understood.stack.tight")];
  const editor = { element: h("div.sides", h("div.stack", typing, chosen, questions), tree), state: "empty", take, use };
  let asking = new AbortController();
  let isOpen = false;
  let asked = []; // a control stays once it has been answered

  function become(state) {
    editor.state = state;
    tree.setAttribute("aria-busy", state === "busy");
    changed();
  }

  async function take(files) {
    if (files.length !== 1) return toast("A list of topics is one file.", true);
    become("busy");
    try {
      use({ id: await send(files), label: files[0].name });
    } catch (failure) {
      toast(failure.message, true);
      look();
    }
  }

  function use(file) {
    if (entry.file) discard(entry.file.id);
    Object.assign(entry, { file: file && { id: file.id, label: file.label }, layout: {} });
    asked = [];
    look();
  }

  function set(changes) {
    entry.layout = { ...entry.layout, ...changes };
    look();
  }

  async function look(pause = 0) {
    asking.abort();
    const { signal } = (asking = new AbortController());
    typing.hidden = Boolean(entry.file);
    chosen.hidden = !entry.file;
    fill(chosen, entry.file && h("div.row.heading", h("h3.grow", h("bdi", entry.file.label)),
      h("button.quiet", { type: "button", "aria-label": `Remove ${entry.file.label}`, onclick: () => use(undefined) }, "Remove")));
    if (!entry.file && !entry.text.trim()) {
      fill(questions);
      fill(tree, h("p.muted", "The topics appear here as graphcat understands them. Their names are enough."));
      return become("empty");
    }
    become("busy");
    await new Promise((done) => setTimeout(done, pause));
    try {
      const preview = await call("POST", "/preview/topics", { body: givenTopics(entry), signal });
      asked = [...new Set([...(Object.keys(entry.layout).length ? asked : []), ...preview.asks])];
      redraw(questions, controls(preview));
      fill(tree, preview.problem ? h("p.note", { role: "alert" }, preview.problem) : treeOf(preview));
      become(preview.problem ? "stuck" : "ready");
    } catch (failure) {
      if (signal.aborted) return;
      fill(tree, h("p.error", { role: "alert" }, failure.message));
      become("stuck");
    }
  }

  function controls({ table }) {
    const [given, columns] = [entry.layout, table?.columns ?? []];
    const wants = (name) => asked.includes(name.replace("_", "-")) || given[name] != null;
    const column = (label, name) => columns.length > 1 && choice(label, columns, given[name], (value) => set({ [name]: value, flat: undefined }));
    const fields = [
      (table?.sheets.length > 1) && choice("Sheet", table.sheets, given.sheet, (sheet) => { entry.layout = {}; set({ sheet }); }),
      (columns.length > 0 || wants("header_row")) && headerChoice(given.header_row, null, (header_row) => set({ header_row })),
      column("Names", "name_column"), column("Descriptions", "description_column"), column("Parents", "parent_column"),
      wants("id_column") && column("Ids", "id_column"), wants("depth_column") && column("Depths", "depth_column"),
      (wants("encoding") || table?.encoding) && encodingChoice(given.encoding, table?.encoding, (encoding) => set({ encoding })),
    ].filter(Boolean);
    return [
      (asked.includes("level-column") || given.level_columns) &&
        ticks("Which columns are levels?", columns, given.level_columns ?? [], (level_columns) => set({ level_columns, flat: undefined })),
      wants("by_code") && tick("A code lies below the codes that it starts with", given.by_code, (by_code) => set({ by_code, flat: undefined })),
      wants("flat") && tick("There are no subtopics", given.flat, (flat) => set({ flat, by_code: undefined, level_columns: undefined, parent_column: undefined, depth_column: undefined })),
      fields.length > 0 &&
        h("details", { open: isOpen || asked.some((flag) => !TICKED.includes(flag)), ontoggle: ({ target }) => (isOpen = target.open) },
          h("summary", "How it is read"), h("div.fields", fields)),
    ];
  }

  look();
  return editor;
}

export const givenTopics = ({ file, text, layout }) => (file ? { upload: file.id, layout } : { text, layout });

function treeOf({ categories, first, notes }) {
  const lists = [h("ul")];
  for (const { name, level, description } of first) {
    if (level > lists.length) lists.push(lists.at(-1).lastChild.appendChild(h("ul")));
    lists.length = Math.min(lists.length, level);
    lists.at(-1).append(h("li", h("bdi", name), description && h("bdi.muted.small", description)));
  }
  return [
    h("strong", { role: "status" }, counted(categories, "topic")),
    h("div.tree", { tabindex: 0, role: "region", "aria-label": "The topics as understood" }, lists[0],
      categories > first.length && h("p.muted", `and ${number(categories - first.length)} more`)),
    notes.map((note) => h("p.muted.small", note)),
  ];
}
