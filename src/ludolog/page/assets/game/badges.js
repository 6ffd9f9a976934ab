// Short words on the spots that would complete a move, such as what a walk there costs.

import { svg } from "../ui/dom.js";

/** `badges` maps spots to words. They keep one size on the screen, however the drawing is scaled. */
export function spotBadges(badges, drawing) {
  if (!badges.size || !drawing.isConnected) return [];
  const fromScreen = drawing.getScreenCTM().inverse();
  return [...badges].map(([spot, words]) => {
    const node = drawing.querySelector(`[data-spot="${CSS.escape(spot)}"]`);
    const { x, y, width, height } = node.getBoundingClientRect();
    const at = new DOMPoint(x + 0.5 * width, y + 0.08 * height).matrixTransform(fromScreen);
    const transform = `translate(${at.x} ${at.y}) scale(${fromScreen.a})`;
    const attributes = { class: "spot-badge", "data-badge": spot, transform };
    const half = 4 * words.length + 3;
    const plate = svg("rect", { x: -half, y: -8, width: 2 * half, height: 16, rx: 8 });
    return svg("g", attributes, plate, svg("text", {}, words));
  });
}
