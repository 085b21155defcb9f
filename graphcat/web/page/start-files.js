// Takes files from a drop or a chooser, and sends them to the service.

import { call, post } from "./api.js";
import { counted, h } from "./dom.js";

const TABLE = /\.(csv|tsv|tab|xls[xmb]?|ods|json|jsonl|ndjson|parquet|zip)(\.gz)?$/i;
const HIDDEN = /(^|\/)(\.|~\$|(thumbs\.db|desktop\.ini|__macosx)(\/|$))/i;
const APART = 6; // more tables of one kind than this share their columns
const AT_ONCE = 4;
const MOST_BYTES = 2e9;

const visible = (files) => files.filter(({ name }) => !HIDDEN.test(name));

/** A button that opens the system's chooser. `take` gets [{name, file}]. */
export function chooser(label, attributes, take) {
  const onchange = () => {
    take(visible([...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }))));
    input.value = "";
  };
  const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return [h("button", { type: "button", onclick: () => input.click() }, label), input];
}

async function filesUnder(entry) {
  if (HIDDEN.test(entry.name)) return [];
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((done, fail) => entry.file(done, fail)) }];
  const [reader, found] = [entry.createReader(), []];
  for (;;) { // a reader gives some at a time
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

/** Files that are dropped on `target` go to `take`, and `marked` lights up meanwhile. */
export function acceptDrops(target, marked, take, signal) {
  const on = (name, listener) => target.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    marked.classList.toggle("over", name === "dragover");
    listener?.(event);
  }, { signal });
  on("dragover");
  on("dragleave");
  on("drop", async ({ dataTransfer }) => {
    const found = [...dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesUnder(entry) : [{ name: file.name, file }];
    });
    take(visible((await Promise.all(found)).flat()));
  });
}

/** Each table and each folder has columns of its own, so each is an upload. The rest share one. */
export function grouped(files) {
  const kindOf = ({ name }) => name.includes("/") ? `${name.split("/")[0]}/` : name.match(TABLE)?.[1].toLowerCase() ?? "";
  return [...Map.groupBy(files, kindOf)].flatMap(([kind, alike]) => {
    if (kind.endsWith("/")) return [{ label: kind, files: alike }];
    if (kind && alike.length <= APART) return alike.map((one) => ({ label: one.name, files: [one] }));
    const others = alike.length > 1 ? ` and ${counted(alike.length - 1, "other file")}` : "";
    return [{ label: alike[0].name + others, files: alike }];
  });
}

export const discard = (id) => call("DELETE", `/uploads/${id}`).catch(() => {}); // it may have grown old

/** Gives the upload's id. `onSent` hears how many of the files have arrived. */
export async function send(files, signal, onSent = () => {}) {
  const large = files.find(({ file }) => file.size > MOST_BYTES);
  if (large) throw new Error(`${large.name} is past the limit of 2 GB. Split it.`);
  const { id } = await post("/uploads");
  const waiting = [...files];
  let sent = 0;
  const sendSome = async () => {
    for (let next; (next = waiting.pop()); onSent(++sent)) {
      await call("PUT", `/uploads/${id}`, { parameters: { name: next.name }, body: next.file, signal });
    }
  };
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, sendSome));
    return id;
  } catch (failure) {
    waiting.length = 0;
    discard(id);
    throw failure;
  }
}
