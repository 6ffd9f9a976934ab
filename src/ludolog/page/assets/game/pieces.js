// Reading the pieces of a drawing: their words, and copies of them large enough for a phone.

import { svg } from "../ui/dom.js";
import { inertCopy } from "./outlines.js";

const SMALLEST_PIXELS = { text: 12.2, target: 44 };
/** A piece with no text is shown no larger than this, so that several fit in a row. */
const WORDLESS_PIXELS = 64;

export function titleOf(node) {
  return node.querySelector(":scope > title")?.textContent;
}

/** What a spot is called, for those who cannot see it. */
export function spotName(node) {
  return titleOf(node) ?? node.querySelector("title")?.textContent ?? node.dataset.spot;
}

/** The words of every piece in a drawing that has any, each once. */
export function allTitles(drawing) {
  return [...new Set([...drawing.querySelectorAll("title")].map((title) => title.textContent))];
}

/** For a piece of a drawing that has no narrow layout to give its size. */
function readableScale(node, width, height, shownScale) {
  const fontSizes = [...node.querySelectorAll("text")].map((text) => {
    const { a, b } = text.getScreenCTM();
    return (parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b)) / shownScale;
  });
  return Math.max(
    Math.min(1, WORDLESS_PIXELS / Math.max(width, height)),
    SMALLEST_PIXELS.text / Math.min(...fontSizes),
    SMALLEST_PIXELS.target / Math.max(width, height),
  );
}

/** A piece as a picture of its own, large enough to read and to hit. It must be on the screen. */
export function enlarged(node, drawing) {
  const { a: shownScale, e: originX, f: originY } = drawing.getScreenCTM();
  const shown = node.getBoundingClientRect();
  const [x, y] = [(shown.x - originX) / shownScale, (shown.y - originY) / shownScale];
  const [width, height] = [shown.width / shownScale + 2, shown.height / shownScale + 2];
  const scale = drawing.matches(".narrow") ? 1 : readableScale(node, width, height, shownScale);
  const attributes = {
    viewBox: `${x - 1} ${y - 1} ${width} ${height}`,
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
    "font-family": drawing.getAttribute("font-family"),
    "aria-hidden": "true",
  };
  return svg("svg", attributes, inertCopy(node, drawing));
}
