// Draws a document's keyword network.
//
// The keywords stand on two arcs that face each other, one to a line, with their labels outside.
// So no two labels can meet, however the network is linked.

import { fill, h } from "./dom.js";

const LINE = 34; // pixels from one keyword to the next
const GAP = 16; // from a keyword's centre to its label

function placed(keywords, width) {
  const inSequence = keywords.filter(({ position }) => position).length;
  const onLeft = Math.max(inSequence, Math.ceil(keywords.length / 2));
  const radius = Math.min(110, width * 0.15);
  return keywords.map((keyword, at) => {
    const [side, line, lines] = at < onLeft ? [-1, at, onLeft] : [1, at - onLeft, keywords.length - onLeft];
    const height = (2 * (line + 0.5)) / lines - 1;
    const x = width / 2 + side * radius * Math.sqrt(1 - 0.8 * height ** 2);
    return { ...keyword, side, x, y: LINE * (onLeft / 2 + (height * lines) / 2), room: (side < 0 ? x : width - x) - GAP };
  });
}

function shorten(label, room) {
  const letters = [...label.textContent];
  while (letters.length > 1 && label.getComputedTextLength() > room) label.textContent = `${(letters.pop(), letters.join(""))}…`;
}

function draw(svg, { keywords, links }, width, onPick) {
  const nodes = placed(keywords, width);
  const top = Math.max(...keywords.map(({ pagerank }) => pagerank ?? 0)) || 1;
  const height = LINE * nodes.filter(({ side }) => side < 0).length;
  const lines = links.map(({ one, other }) => {
    const [a, b] = [nodes[one], nodes[other]];
    const bend = (a.x + b.x) / 2 - (a.side === b.side ? a.side * Math.min(60, Math.abs(a.y - b.y) / 2.5) : 0);
    return h("svg:path.edge", { d: `M${a.x} ${a.y} Q${bend} ${(a.y + b.y) / 2} ${b.x} ${b.y}` });
  });
  const light = (at) => () => links.forEach(({ one, other }, n) => lines[n].classList.toggle("lit", one === at || other === at));
  const labels = nodes.map(({ name, side, x, y }) => h("svg:text", { x: x + side * GAP, y, "text-anchor": side < 0 ? "end" : "start" }, name));
  const sequence = nodes.filter(({ position }) => position);
  svg.setAttribute("height", height);
  fill(svg,
    lines,
    h("svg:polyline.route", { points: sequence.map(({ x, y }) => `${x},${y}`).join(" ") }),
    nodes.map(({ name, position, pagerank, x, y }, at) =>
      h(`svg:g.keyword${position ? ".in" : ""}${position === 1 ? ".core" : ""}`, {
        role: "button", tabindex: 0, "aria-label": `Search for ${name}`,
        onclick: () => onPick(name), onkeydown: ({ key }) => key === "Enter" && onPick(name),
        onpointerenter: light(at), onfocus: light(at), onpointerleave: light(-1), onblur: light(-1),
      },
        h("svg:title", name),
        h("svg:circle", { cx: x, cy: y, r: position ? 10 : 3 + (4 * (pagerank ?? 0)) / top }),
        position && h("svg:text.order", { x, y }, String(position)),
        labels[at])));
  labels.forEach((label, at) => shorten(label, nodes[at].room));
}

export function network(document, onPick) {
  const [core, ...rest] = document.keywords.filter(({ position }) => position).map(({ name }) => h("strong", h("bdi", name)));
  const svg = h("svg:svg", { width: "100%", role: "group", "aria-label": "Keyword network" });
  const figure = h("figure.network", svg,
    h("figcaption.muted.small",
      core && ["The core, the best-linked keyword, is ", core, ". "],
      rest.length > 0 && ["From it the sequence runs to ", rest.map((name, at) => [at > 0 && ", then ", name]), ". "],
      "Choose a keyword to search for it."));
  let drawn;
  new ResizeObserver(([{ contentRect: { width } }]) => {
    if (width && width !== drawn) requestAnimationFrame(() => draw(svg, document, (drawn = width), onPick));
  }).observe(figure);
  return figure;
}
