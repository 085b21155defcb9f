// Shows a document's words and tags.

import { fill, h, percent } from "./dom.js";

const BLOCK = 4000; // characters; a browser lays out only the blocks that are in view
const BLOCKS_A_FRAME = 25;

export const valueOf = (value) => [value].flat().join("; ");
export const marked = (segments) => segments.map(({ text, mark }) => (mark ? h(mark === "both" ? "mark.match.deciding" : `mark.${mark}`, text) : text));

export function tagChips({ tags, classified, corrected }, ending = () => null) {
  if (!tags.length) return h("span.chip.muted", corrected ? "No topic ✓" : classified ? "No topic" : "Not tagged yet");
  return tags.map((tag) =>
    h(tag.by_person ? "span.chip.answered" : "span.chip.tag", { title: tag.path },
      h("bdi", tag.name),
      tag.by_person ? h("span", { role: "img", "aria-label": "decided by a person" }, "✓") : h("span.muted.number", percent(tag.confidence)),
      tag.by_model && h("span.muted", { title: `Chosen by the language model ${tag.by_model}` }, "LLM"),
      ending(tag)));
}

/** Cuts at a line's end if it can, or else at a sentence's or a word's, but never in a character. */
function cutIn(text, start, room) {
  const near = text.slice(start + room, start + room + BLOCK);
  const found = [/\n/, /[.!?] |。/, / /].map((end) => end.exec(near)).find(Boolean);
  if (found) return start + room + found.index + found[0].length;
  return near.length < BLOCK ? null : start + room + BLOCK - /[\ud800-\udbff]$/.test(near);
}

function* blocksOf(segments) {
  let block = [];
  let room = BLOCK;
  for (const { text, mark } of segments) {
    let start = 0;
    for (let cut; (!mark || room < -BLOCK) && (cut = room < -BLOCK ? 0 : cutIn(text, start, Math.max(0, room))) !== null; start = cut) {
      yield [...block, { text: text.slice(start, cut) }];
      [block, room] = [[], BLOCK];
    }
    block.push({ text: text.slice(start), mark });
    room -= text.length - start;
  }
  yield block;
}

/** Puts in a whole text, a little each frame. Blocks are reused, so the reader keeps their place. */
export async function pour(element, segments) {
  const mine = (element.pouring = {});
  let count = 0;
  for (const block of blocksOf(segments)) {
    fill(element.children[count] ?? element.appendChild(h("div")), marked(block));
    if (++count % BLOCKS_A_FRAME) continue;
    await new Promise(requestAnimationFrame);
    if (element.pouring !== mine || !element.isConnected) return;
  }
  while (element.children.length > count) element.lastChild.remove();
}
