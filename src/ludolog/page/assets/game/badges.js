// Short words on the spots that would complete a move, such as what a walk there costs.

import { svg } from "../ui/dom.js";

/** `badges` maps spots to words. They keep one size on the screen, however the drawing is scaled. */
export function spotBadges(badges, drawing) {
  if (!badges.size || !drawing.isConnected) return [];
  const fromScreen = drawing.getScreenCTM().inverse();
  return [...badges].map(([spot, words]) => {
    const node = drawing.querySelector(`[data-spot="${CSS.escape(spot)}"]`);
    const { x, y, width, height } = node.getBoundingClientRect();
    const at = new DOMPoint(x + 0.72 * width, y + 0.22 * height).matrixTransform(fromScreen);
    const transform = `translate(${at.x} ${at.y}) scale(${fromScreen.a})`;
    const attributes = { class: "spot-badge", "data-badge": spot, transform };
    return svg("g", attributes, svg("circle", { r: 11 }), svg("text", {}, words));
  });
}
