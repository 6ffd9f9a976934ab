// Outlines round spots, of whatever shape, drawn above everything so that no neighbour hides them.

import { svg } from "../ui/dom.js";

/** The colour and thickness of each kind of outline. */
const OUTLINES = {
  changed: ["#8a2be2", 2.5],
  next: ["#ff7300", 2],
  pointed: ["#4a94ff", 2],
  picked: ["#1456d8", 3.5],
  focused: ["#111", 5],
};

const LIVE_ATTRIBUTES = [
  "data-spot",
  "data-front",
  "data-hand",
  "data-question",
  "data-watch",
  "tabindex",
  "role",
  "aria-label",
  "aria-pressed",
];

/** Filters that turn a shape into a band along its edge. */
export function outlineFilters() {
  const filter = ([kind, [colour, radius]]) =>
    svg(
      "filter",
      { id: `outline-${kind}`, x: -0.4, y: -0.4, width: 1.8, height: 1.8 },
      svg("feMorphology", { in: "SourceAlpha", operator: "dilate", radius, result: "grown" }),
      svg("feMorphology", { in: "SourceAlpha", operator: "erode", radius: 1, result: "inside" }),
      svg("feFlood", { "flood-color": colour }),
      svg("feComposite", { in2: "grown", operator: "in" }),
      svg("feComposite", { in2: "inside", operator: "out" }),
    );
  return svg("defs", {}, Object.entries(OUTLINES).map(filter));
}

/** An inert copy of an element, which keeps its place when put at the drawing's top level. */
export function inertCopy(node, drawing) {
  let copy = node.cloneNode(true);
  for (let above = node.parentNode; above !== drawing; above = above.parentNode) {
    const wrapper = above.cloneNode(false);
    wrapper.append(copy);
    copy = wrapper;
  }
  for (const part of [copy, ...copy.querySelectorAll(LIVE_ATTRIBUTES.map((name) => `[${name}]`))]) {
    for (const name of LIVE_ATTRIBUTES) part.removeAttribute(name);
  }
  return copy;
}

export function outline(node, drawing, kind) {
  const attributes = {
    class: kind,
    "data-outline": node.dataset.spot ?? "",
    filter: `url(#outline-${kind})`,
  };
  return svg("g", attributes, inertCopy(node, drawing));
}
