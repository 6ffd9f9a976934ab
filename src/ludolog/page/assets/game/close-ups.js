// For small and touch screens: the hand, kept in sight, and the words of a tapped piece.

import { fill, html, whenChanged } from "../ui/dom.js";
import { onLongPress } from "../ui/presses.js";
import { button } from "../ui/widgets.js";
import { enlarged, spotName, titleOf } from "./pieces.js";

const TOOLTIP_MARGIN = 6;

function handPiece(piece, board, selection) {
  const { spot } = piece.dataset;
  const name = spot ? spotName(piece) : (titleOf(piece) ?? piece.textContent);
  const picture = enlarged(piece, board.drawing);
  const read = () => board.read(picture);
  picture.prepend(
    ...[...piece.querySelectorAll(":scope > title")].map((one) => one.cloneNode(true)),
  );
  if (!spot) return html("span", { role: "img", "aria-label": name, click: read }, picture);
  function pick(event) {
    board.read(selection.isUsable(spot) ? null : picture);
    selection.click([spot], event.detail > 1);
  }
  const node = button(picture, pick, { "data-piece": spot, title: name });
  onLongPress(node, read);
  return node;
}

/** Copies of the pieces that the drawing marks `data-hand`. */
export function handView(board, selection) {
  const node = html("div", { class: "hand", role: "group", "aria-label": "At hand" });
  function markPieces() {
    const { candidates, chosenSpots } = selection;
    const usable = new Set(candidates.flatMap((choice) => choice.spots));
    for (const piece of node.querySelectorAll("[data-piece]")) {
      piece.setAttribute("aria-pressed", chosenSpots.has(piece.dataset.piece));
      piece.classList.toggle("usable", usable.has(piece.dataset.piece));
    }
  }
  const show = whenChanged(() => {
    const pieces = board.hand.map((piece) => handPiece(piece, board, selection));
    fill(node, pieces).scrollTo(0, 0);
    markPieces();
  });
  // A piece can be measured only on the screen, so this runs again when the hand comes into sight.
  const showIfVisible = () => node.offsetWidth > 0 && show(board.drawing);
  new ResizeObserver(() => requestAnimationFrame(showIfVisible)).observe(node);
  board.watch(showIfVisible);
  selection.watch(markPieces);
  return node;
}

/** A tooltip for fingers. It lies above its piece if there is room, until the next touch. */
export function tappedView(board, signal) {
  const node = html("p", { class: "tapped", "aria-live": "polite" });
  const show = whenChanged((piece) => {
    fill(node, piece && titleOf(piece));
    if (!piece) return;
    const { x, top, bottom, width } = piece.getBoundingClientRect();
    const rightmost = document.documentElement.clientWidth - node.offsetWidth - TOOLTIP_MARGIN;
    const left = Math.min(x + (width - node.offsetWidth) / 2, rightmost);
    const above = top - node.offsetHeight - TOOLTIP_MARGIN;
    node.style.left = `${Math.max(TOOLTIP_MARGIN, left)}px`;
    node.style.top = `${above > 0 ? above : bottom + TOOLTIP_MARGIN}px`;
  });
  board.watch(() => show(board.reading));
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    addEventListener(type, () => board.reading && board.read(null), { signal, capture: true });
  }
  return node;
}
