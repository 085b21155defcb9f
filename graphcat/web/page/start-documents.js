// One upload of documents: its first rows, and the choice of its columns.

import { call } from "./api.js";
import { counted, fill, h, number } from "./dom.js";
import { choice, encodingChoice, headerChoice, problemList, redraw, tick, ticks } from "./start-controls.js";
import { discard, send } from "./start-files.js";

const ROLES = { id: "Id", title: "Title", text: "Text", question: "Text", files: "Files" };
const NO_ROLES = { id: undefined, title: undefined, text: undefined, questions: undefined };

/**
 * `entry` is what a reload keeps: {label, id, columns, clash}. It has no id until `files` are sent.
 * `owner` has `changed()`, `remove(card)`, `useAsTopics(entry)` and `hasDocuments()`.
 */
export function documentsCard(entry, files, owner) {
  const [summary, body] = [h("span.muted.grow", { role: "status" }), h("div.stack")];
  const remove = () => {
    asking.abort();
    if (entry.id) discard(entry.id);
    owner.remove(card);
  };
  const element = h("section.upload.stack", { "aria-label": entry.label },
    h("div.row.heading", h("h3", h("bdi", entry.label)), summary,
      h("button.quiet", { type: "button", "aria-label": `Remove ${entry.label}`, onclick: remove }, "Remove")),
    body);
  const card = { entry, element, state: "busy" };
  let asking = new AbortController();
  let isOpen = false;

  function become(state, ...words) {
    card.state = state;
    element.setAttribute("aria-busy", state === "busy");
    fill(summary, words);
    owner.changed();
  }

  async function look() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    try {
      if (!entry.id) {
        const sent = (value) => become("busy", "Uploading ", h("progress", files.length > 1 ? { value, max: files.length } : {}));
        sent(0);
        entry.id = await send(files, signal, sent);
      }
      become("busy", "Reading ", h("progress"));
      draw(await call("POST", "/preview/documents", { body: { upload: entry.id, columns: entry.columns }, signal }));
    } catch (failure) {
      if (signal.aborted) return;
      fill(body, h("p.error", { role: "alert" }, failure.message), entry.id && failure.status !== 404 &&
        h("div", h("button", { type: "button", onclick: look }, "Try again")));
      become("stuck");
    }
  }

  function set(changes) {
    entry.columns = { ...entry.columns, ...changes };
    entry.clash = undefined;
    look();
  }

  function roleControls({ table, roles, asks }) {
    const given = entry.columns;
    const having = (...wanted) => table.columns.filter((name) => wanted.includes(roles[name]));
    const stated = [...(given.text ?? []), ...(given.questions ?? [])];
    const texts = stated.length ? stated : having("text", "question");
    const areApart = Boolean(given.questions?.length || having("question").length);
    const setTexts = (names, apart) => set({
      text: apart ? undefined : names, questions: apart ? names : undefined, only: undefined,
      ...Object.fromEntries(["id", "title"].filter((role) => names.includes(given[role])).map((role) => [role, undefined])),
    });
    const free = table.columns.filter((name) => !texts.includes(name));
    const one = (label, role) => choice(label, free, given[role] ?? having(role)[0], (name) => set({ [role]: name }), having(role).length || !Object.keys(roles).length ? "Automatic" : "None");
    return [
      ticks("Which columns hold the text to tag?", table.columns, texts, (names) => setTexts(names, areApart && names.length > 1)),
      texts.length > 1 && tick("These are separate questions: tag each answer on its own", areApart, (on) => setTexts(texts, on)),
      (given.only || (asks.includes("columns-only") && owner.hasDocuments())) &&
        tick("It holds no text: add its columns to the stored documents with these ids", given.only, (only) => set({ text: undefined, questions: undefined, only })),
      h("div.fields", one("Title", "title"), one("Id", "id")),
    ];
  }

  function fileControls({ table, asks }) {
    const given = entry.columns;
    const hasHeader = table?.header_row != null || given.header_row != null || asks.includes("header-row");
    return [
      hasHeader && headerChoice(given.header_row, table?.header_row, (header_row) => set({ ...NO_ROLES, header_row })),
      (!table || table.encoding || given.encoding || asks.includes("encoding")) &&
        encodingChoice(given.encoding, !asks.includes("encoding") && table?.encoding, (encoding) => set({ ...NO_ROLES, encoding })),
    ].filter(Boolean);
  }

  function sourceControls({ table, sheets, asks }) {
    const given = entry.columns;
    const lists = [...table.lists, [".", "The whole file, as one document"]];
    return [
      (table.sheets.length > 1 || asks.includes("sheet")) &&
        ticks("Which sheets hold the documents?", table.sheets, given.sheets?.length ? given.sheets : sheets.length || !table.columns.length ? sheets : [table.sheet],
          (names) => set({ ...NO_ROLES, header_row: undefined, sheets: names })),
      (table.lists.length > 1 || given.records || asks.includes("records")) &&
        h("div.fields", choice("Where are the documents?", lists, given.records, (records) => set({ ...NO_ROLES, records }), asks.includes("records") ? "Choose…" : "Automatic")),
    ];
  }

  function draw(preview) {
    const { table, documents, blank, unread, problems, skipped, asks, notes } = preview;
    const isUsable = documents > 0 || unread > 0 || (entry.columns.only && blank > 0);
    const isAsked = asks.some((flag) => ["header-row", "encoding"].includes(flag));
    const controls = fileControls(preview);
    const ontoggle = ({ target }) => (isOpen = target.open);
    redraw(body,
      preview.is_taxonomy && h("div.note.row", h("span.grow", "This looks like a list of topics."),
        h("button", { type: "button", onclick: () => { owner.remove(card); owner.useAsTopics(entry); } }, "Use it as the topics")),
      skipped > 0 && h("div.note.stack.tight",
        h("strong", asks.length ? "graphcat needs your help to read this" : isUsable ? "These will be left out" : "This cannot be read"),
        problemList(problems, skipped)),
      !skipped && !isUsable && h("p.note", "No document was found in this."),
      table && sourceControls(preview),
      table?.columns.length > 0 && roleControls(preview),
      table?.columns.length ? firstRows(preview) : preview.first.length > 0 && firstDocuments(preview),
      (controls.length > 0 || notes.length > 0) && h("details", { open: isOpen || isAsked, ontoggle }, h("summary", "How it is read"),
        h("div.stack", controls.length > 0 && h("div.fields", controls), notes.length > 0 && h("ul.lines.muted", notes.map((note) => h("li", note))))));
    const counts = unread ? [`${counted(preview.files, "file")}; the first ${number(preview.files - unread)} are previewed`]
      : entry.columns.only ? [counted(documents + blank, "row")]
      : [counted(documents, "document"), blank > 0 && `; ${number(blank)} without text`];
    become(isUsable ? "ready" : "stuck", isUsable && counts);
  }

  look();
  return card;
}

function grid(caption, headings, rows, classes) {
  return h("div.scroll", { tabindex: 0, role: "region", "aria-label": caption },
    h("table", h("caption", caption), h("thead", h("tr", headings.map((heading) => h("th", { scope: "col" }, heading)))),
      h("tbody", rows.map((row) => h("tr", row.map((cell, n) => h("td", { class: classes[n] }, h("div", { dir: "auto" }, cell))))))));
}

/** The text comes first, so that it is in view however wide the table is. */
function firstRows({ table, roles, files }) {
  const rank = (name) => ["id", "title", "text", "question"].indexOf(roles[name]);
  const order = [...table.columns.keys()].sort((a, b) => rank(table.columns[b]) - rank(table.columns[a]));
  const names = order.map((n) => table.columns[n]);
  const source = [files > 1 && table.file, table.sheets.length > 1 && `the sheet ${table.sheet}`].filter(Boolean).join(", ");
  return grid(`The first rows${source && ` of ${source}`}`,
    names.map((name) => [h("bdi", name), ROLES[roles[name]] && h("span.chip.tag", ROLES[roles[name]])]),
    table.rows.map((row) => order.map((n) => row[n])),
    order.map((n) => (table.rows.some((row) => row[n].length > 60) ? "long" : roles[table.columns[n]])));
}

const firstDocuments = ({ first }) =>
  grid("The first documents", ["Text", "Title", "Id"], first.map(({ id, title, text }) => [text, title, id]), ["long", "title", "id"]);
