// A drawing's two layouts. On a narrow screen, `data-narrow-x` takes the place of `x`.

import { parseDrawing } from "../ui/dom.js";

/** The width of a phone's screen, in the units of a narrow layout. */
export const PHONE_UNITS = 390;
export const NARROW_LAYOUT = matchMedia("(max-width: 820px), (max-height: 500px)");
const NARROW_PREFIX = "data-narrow-";

/** A drawing or a preview, laid out for this screen. */
export function laidOut(markup) {
  const root = parseDrawing(markup);
  if (!NARROW_LAYOUT.matches) return root;
  for (const node of [root, ...root.querySelectorAll("*")]) {
    for (const name of node.getAttributeNames()) {
      if (!name.startsWith(NARROW_PREFIX)) continue;
      node.setAttribute(name.slice(NARROW_PREFIX.length), node.getAttribute(name));
    }
  }
  root.classList.toggle("narrow", root.hasAttribute(`${NARROW_PREFIX}viewBox`));
  return root;
}
